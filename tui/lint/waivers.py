"""A store's waivers: findings that the learner has accepted, each with a reason."""

import json
from datetime import date
from typing import NamedTuple

from tui.errors import NothingToDo, Refused
from tui.files.disk import File
from tui.files.steps import Plan, put
from tui.markdown.editing import encode
from tui.markdown.frontmatter import CORRUPT, NoteError, read_json
from tui.text import one_line

VERSION = 1
Waivers = dict[str, dict[str, str]]  # By finding id: code, reason and day.


class Waived(NamedTuple):
    status: str
    id: str


def read_waivers(file: File) -> Waivers:
    if not file.exists:
        return {}
    stored = read_json(file)
    known = isinstance(stored, dict) and stored.get("version") == VERSION
    waivers = stored.get("waivers") if known else None
    if not isinstance(waivers, dict) or not all(isinstance(w, dict) for w in waivers.values()):
        raise NoteError(file.path, CORRUPT, f"not a waivers file of version {VERSION}")
    return waivers


def _plan(file: File, waivers: Waivers, status: str, finding_id: str) -> Plan[Waived]:
    text = json.dumps({"version": VERSION, "waivers": waivers}, indent=2, sort_keys=True) + "\n"
    report = Waived(status, finding_id)
    return Plan(put(file, encode(file.path, text)), f"finding {finding_id} {status}", report)


def plan_waive(file: File, finding_id: str, code: str, reason: str, today: date) -> Plan[Waived]:
    if not reason.strip():
        raise Refused("a waiver needs a reason")
    waiver = {"code": code, "reason": one_line(reason), "waived_on": today.isoformat()}
    return _plan(file, read_waivers(file) | {finding_id: waiver}, "waived", finding_id)


def plan_unwaive(file: File, finding_id: str) -> Plan[Waived]:
    waivers = read_waivers(file)
    if waivers.pop(finding_id, None) is None:
        raise NothingToDo(f"finding {finding_id} is not waived")
    return _plan(file, waivers, "reinstated", finding_id)

"""What becomes of each card's history, through the commits of a vault that is kept in git.

    python -m tests.bench.cards.card_edits REPOSITORY [COMMITS] > edits.jsonl

For each of the first COMMITS commits, the notes that it changes are put in an empty workspace
as they were before it, and every card is reviewed. Then the commit is applied. Each card whose
words changed is a line of output, with the card that has its history now, for someone to judge.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import Desk
from tui.cards import log
from tui.cards.store import log_steps
from tui.cards.syntax import obsidian
from tui.cards.syntax.reading import read_cards
from tui.cards.use_cases import lost_cards, reviewing
from tui.core.files.apply import apply
from tui.core.files.disk import File


def _git(repository, *words):
    command = ["git", "-C", repository, "-c", "core.quotepath=off", *words]
    return subprocess.run(command, capture_output=True, check=False).stdout


def _commits(repository):
    """For each, the visible notes that it changed, with their content or None."""
    options = "--first-parent -m --reverse --raw --no-renames --no-abbrev --format=%x00"
    text = _git(repository, "log", *options.split(), "--", "*.md").decode(errors="replace")
    for commit in text.split("\0")[1:]:
        changes = (line.split("\t", 1) for line in commit.splitlines() if line.startswith(":"))
        yield {
            path: None if facts.endswith("D") else _git(repository, "show", facts.split()[3])
            for facts, path in changes
            if "/." not in f"/{path}"
        }


def _outcomes(settings, before, after):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(XDG_CACHE_HOME=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        desk = Desk(Path(tempfile.mkdtemp(dir=scratch)))
        for path, data in {obsidian.SETTINGS_PATH: settings, **before}.items():
            desk.write(path, data)
        old = desk.ask(reviewing.listing())
        grades = [log.new_event("grade", card.id, desk.now, grade=3) for card in old]
        for step in log_steps(desk.workspace, grades, desk.now):
            apply(desk.workspace.disk, step)
        for path, data in after.items():
            (desk.root / path).unlink(missing_ok=True)
            if data is not None:
                desk.write(path, data)
        new = {card.id: card for card in desk.ask(reviewing.listing())}
        offered = {each.id: each.candidates for each in desk.ask(lost_cards.lost())}
    unclaimed = [(card.front, card.back) for card in new.values() if not card.reviews]
    for card in old:
        heir = new.get(card.id)
        if not heir or (heir.front, heir.back) != (card.front, card.back):
            yield {
                "was": (card.front, card.back),
                "now": heir and (heir.front, heir.back),
                "offered": [(each.front, each.back) for each in offered.get(card.id, ())],
                "new_cards": [] if heir else unclaimed,
            }


def replay(repository, most):
    settings = _git(repository, "show", f"HEAD:{obsidian.SETTINGS_PATH}") or b"{}"
    forms, notes, sides = obsidian.read_settings(File("", settings)), {}, {}
    for number, changed in zip(range(most), _commits(repository), strict=False):
        before = {path: notes[path] for path in changed if sides.get(path)}
        old = set().union(*(sides[path] for path in before))
        for path, data in changed.items():
            found = read_cards(File(path, data), forms, False).cards if data else ()
            notes[path], sides[path] = data, {(card.front, card.back) for card in found}
        if old.difference(*(sides[path] for path in changed)):
            for outcome in _outcomes(settings, before, changed):
                print(json.dumps({"commit": number, **outcome}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    replay(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else sys.maxsize)

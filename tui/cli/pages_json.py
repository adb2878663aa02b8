"""Reading pages JSON that a flag names."""

from tui.cli.piped import LABEL, read_piped
from tui.errors import Refused
from tui.files.disk import read_regular
from tui.memory.proposals import PAGES_JSON_LIMIT, Proposal, load_json, read_proposals
from tui.text import size


def read_pages(location: str) -> list[Proposal]:
    if location != "-":
        data = read_regular(location, PAGES_JSON_LIMIT, location).required().data
        return read_proposals(load_json(data, location), location)
    label, data = LABEL, read_piped(PAGES_JSON_LIMIT + 1)
    if len(data) > PAGES_JSON_LIMIT:
        raise Refused(f"{label}: larger than the {size(PAGES_JSON_LIMIT)} limit")
    return read_proposals(load_json(data, label), label)

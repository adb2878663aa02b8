"""Reading pages JSON that a flag names."""

from tui.api import ingesting
from tui.cli.piped import LABEL, read_piped


def read_pages(location: str) -> list[ingesting.Proposal]:
    if location == "-":
        return ingesting.read_pages(LABEL, read_piped(ingesting.PAGES_JSON_LIMIT + 1))
    return ingesting.read_pages(location)

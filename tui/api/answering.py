"""A written answer: the passages that match a question, and what the host makes of them."""

import shlex
from collections.abc import Callable
from typing import NamedTuple

from tui.api.asking import Passage, passages_for
from tui.api.ingesting import required_host
from tui.api.requests import query
from tui.errors import Refused
from tui.memory.distilling import citing, host
from tui.memory.pages.verbatim import absent_quotations
from tui.text import one_line, shorten
from tui.workspace.workspace import Workspace

DEFAULT_PASSAGES = 8
MOST_PASSAGES = 40


class Outgoing(NamedTuple):
    """All that would be sent, and to what."""

    command: str
    passages: list[Passage]
    request: str


class Written(NamedTuple):
    answer: str
    citations: list[Passage]
    warnings: list[str]


@query
def prepare(
    workspace: Workspace, question: str, limit: int = 0, command: str | None = None
) -> Outgoing:
    """`command` names a host in place of the one in the settings. Nothing is sent yet."""
    helper = required_host(workspace, command, "an answer")
    if limit > MOST_PASSAGES:
        raise Refused(f"an answer is written from at most {MOST_PASSAGES} passages")
    passages = passages_for(question, limit or DEFAULT_PASSAGES).answer(workspace)
    request = f"{host.prompt('answer')}\nQuestion: {one_line(question)}\n"
    for passage in passages:
        request += f'\n<passage number="{passage.number}" file="{passage.file}">\n'
        request += f"Title: {passage.title}\n\n{passage.text}\n</passage>\n"
    return Outgoing(shlex.join(helper.command), passages, request)


@query
def answer(
    workspace: Workspace,
    outgoing: Outgoing,
    command: str | None = None,
    cancelled: Callable[[], bool] = lambda: False,
) -> Written:
    """Sends just what was prepared. A refused reply is asked for once more."""
    if not outgoing.passages:
        return Written("Nothing matches, so nothing was sent.", [], [])
    helper = required_host(workspace, command, "an answer")._replace(cancelled=cancelled)
    reply = host.ask_text(helper, outgoing.request, workspace.scanner)
    try:
        return _checked(reply, outgoing.passages)
    except Refused as error:
        again = f"\nYour last reply was refused: {error}. Cite only these passages, by number.\n"
    reply = host.ask_text(helper, outgoing.request + again, workspace.scanner)
    try:
        return _checked(reply, outgoing.passages)
    except Refused as error:
        raise Refused(f"the host's answer was refused: {error}") from None


def _texts(passages: list[Passage]) -> list[str]:
    return [f"{passage.title}\n\n{passage.text}" for passage in passages]


def _checked(reply: str, passages: list[Passage]) -> Written:
    numbers = citing.cited(reply, [passage.file for passage in passages], _texts(passages))
    unnumbered = _relettered(reply, passages, lambda number: "")
    warnings = [
        f'this quotation is in none of the passages: "{shorten(absent.text, 80)}"'
        for absent in absent_quotations(unnumbered, _texts(passages))
    ]
    if not numbers:
        warnings.append("this answer cites no passage")
    return Written(reply, [passages[number - 1] for number in numbers], warnings)


def _relettered(reply: str, passages: list[Passage], shown: Callable[[int], str]) -> str:
    for start, end, numbers in reversed(list(citing.marks(reply, _texts(passages)))):
        reply = reply[:start] + "".join(map(shown, numbers)) + reply[end:]
    return reply


def with_links(reply: str, passages: list[Passage]) -> str:
    """Each citation as a Markdown link whose anchor is its number."""
    return _relettered(reply, passages, lambda number: rf"[\[{number}\]](#{number})")

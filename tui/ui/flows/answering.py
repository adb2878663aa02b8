"""From a question to a written answer, by way of the learner's consent."""

from tui.api import answering
from tui.errors import NothingToDo
from tui.ui.dialogs.answer import Answer, Sending
from tui.ui.dialogs.waiting import slowly
from tui.ui.flows.writing_pages import file_back
from tui.ui.shell import ask, shell


async def answer(question: str) -> str | None:
    """Gives the path of a page that was filed back."""
    api = shell().api
    if not question.strip():
        raise NothingToDo("first type a question")
    outgoing = await api.fetch(answering.prepare(question))
    if not outgoing.passages:
        raise NothingToDo("nothing matches, so there is nothing to answer from")
    if not await ask(Sending(outgoing)):
        return None
    written = await slowly(
        "Writing an answer", lambda watch: api.fetch(answering.answer(outgoing, None, watch))
    )
    return await ask(Answer(question, outgoing.passages, written, file_back))

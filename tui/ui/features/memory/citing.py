"""The source of a page or of a row: choosing it, and correcting its details."""

from tui.api import sources
from tui.api.sources import About, SourceEdited
from tui.ui.dialogs.citation import citation_form
from tui.ui.dialogs.pick import Candidate, Pick
from tui.ui.shell import act, ask


async def one_of(cited: list[About]) -> About | None:
    if len(cited) < 2:
        return next(iter(cited), None)
    rows = [Candidate(each.source_hash, each.details.title, each.details.author) for each in cited]
    picked = await ask(Pick("Which source?", rows))
    return next((each for each in cited if picked and each.source_hash == picked.value), None)


async def correct(cited: list[About]) -> None:
    source = await one_of(cited)
    if source is None:
        return

    async def submit(typed: dict[str, str]) -> SourceEdited | bool:
        return await act(sources.edit(source.source_hash, typed)) if typed else True

    await ask(citation_form(source.details, submit, "Every page that cites this source follows."))

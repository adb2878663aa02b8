"""Repairing and waiving findings. A repair is seen as a diff first."""

from tui.api import repairs
from tui.api.linting import Finding, rule
from tui.errors import NothingToDo
from tui.ui import blocks
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.waiting import slowly
from tui.ui.shell import act, ask, shell


async def repair(found: Finding) -> None:
    offered = repairs.repair_for(found)
    if offered is None:
        raise NothingToDo(f"this one is mended by hand. {rule(found.code).cure}")

    async def preview_and_apply(text: str = "") -> bool | None:
        change = repairs.repair(found, text)
        diff = await slowly(
            "Working out the repair",
            lambda _: shell().api.fetch(repairs.diff(change), whole_store=True),
        )
        options = [Option("y", "Apply it", True), Option("n", "Leave it", False)]
        if await ask(Choose(offered.title, blocks.diff(diff.lines), options, "wide")):
            await act(diff.only(change))
            return True
        return None

    if offered.asks_for:
        field, remark = Field(offered.kind.title()), f"Give {offered.asks_for}."
        await ask(Form(offered.title, [field], preview_and_apply, remark))
    else:
        await preview_and_apply()


async def waive(found: Finding) -> None:
    """Or take the waiver back."""

    async def waived(reason: str | None) -> bool:
        await act(repairs.waive(found, reason), None)
        shell().tell(f"{found.code} is {'no longer waived' if reason is None else 'waived'}")
        return True

    if found.waiver:
        await waived(None)
    else:
        remark = "The waiver follows the content, and the finding is still counted."
        await ask(Form(f"Waive {found.code}", [Field("Reason")], waived, remark))

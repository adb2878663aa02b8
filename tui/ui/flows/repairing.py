"""Repairing and waiving findings. A repair is seen as a diff first."""

from tui.errors import NothingToDo
from tui.files.jobs import Job
from tui.files.steps import Plan
from tui.lint.findings import Finding
from tui.lint.registry import rule
from tui.ui import blocks
from tui.ui.core import Core
from tui.ui.dialogs.choose import Choose, Option
from tui.ui.dialogs.form import Field, Form
from tui.ui.dialogs.waiting import slowly
from tui.workspace import repairs
from tui.workspace.submit import submit


async def repair(core: Core, found: Finding) -> None:
    offered = repairs.repair_for(found)
    if offered is None:
        raise NothingToDo(f"this one is mended by hand. {rule(found.code).cure}")

    def rehearse(job: Job) -> tuple[Plan, list[str]]:
        plan = submit(core.workspace.disk, job, dry_run=True)
        return plan, repairs.diff(core.workspace, plan)

    async def preview_and_apply(text: str = "") -> Plan | None:
        job = repairs.repair_job(core.workspace, found, text)
        plan, lines = await slowly(core, "Working out the repair", lambda _: rehearse(job))
        options = [Option("y", "Apply it", True), Option("n", "Leave it", False)]
        if await core.ask(Choose(offered.title, blocks.diff(core, lines), options, "wide")):
            return await core.act(repairs.as_previewed(job, plan))
        return None

    if offered.asks_for:
        field, remark = Field(offered.kind.title()), f"Give {offered.asks_for}."
        await core.ask(Form(offered.title, [field], preview_and_apply, remark))
    else:
        await preview_and_apply()


async def waive(core: Core, found: Finding) -> None:
    """Or take the waiver back."""

    async def waived(reason: str | None) -> Plan:
        plan = await core.act(repairs.waive_job(core.workspace, found, reason), None)
        core.tell(f"{found.code} is {'no longer ' * (reason is None)}waived")
        return plan

    if found.waiver:
        await waived(None)
    else:
        remark = "The waiver follows the content, and the finding is still counted."
        await core.ask(Form(f"Waive {found.code}", [Field("Reason")], waived, remark))

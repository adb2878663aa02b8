"""Rebuilding the derived views."""

from tui.api.pages import plan_with
from tui.api.requests import Change, Planning, change
from tui.files.steps import Plan
from tui.memory import layout as memory_layout
from tui.memory.plans import changes
from tui.study import layout
from tui.study.plans import views


@change("rebuild sessions", layout.STORE)
def session_views(at: Planning) -> Plan[None]:
    return views.plan_rebuild(at.workspace.study(), at.now)


@change("rebuild memory", memory_layout.STORE)
def memory_views(at: Planning) -> Plan[None]:
    return plan_with(at.workspace, changes.plan_rebuild)


def rebuild() -> list[Change[None]]:
    """For `apply_all`, so that one store's failure does not keep the other's views stale."""
    return [session_views(), memory_views()]

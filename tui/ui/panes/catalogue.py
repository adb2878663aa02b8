"""The panes, in order. Each is imported when it is first shown, so that the app opens sooner."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tui.ui.panes.pane import Pane

PANES = ("desk", "sessions", "memory", "findings", "health", "progress")


def pane_class(name: str) -> "type[Pane]":
    found: type[Pane] = getattr(import_module(f"tui.ui.panes.{name}"), f"{name.title()}Pane")
    return found

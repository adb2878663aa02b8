"""The app's life: opening, following the workspace, and closing without losing a word."""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from textual.app import SystemCommand
from textual.screen import Screen

from tui.errors import cause
from tui.text import count
from tui.ui.blocks import Blocks, words
from tui.ui.core import Core
from tui.ui.dialogs.choose import confirm
from tui.ui.dialogs.dialog import Dialog
from tui.ui.flows import studying
from tui.ui.keys import bind, checked_keymap
from tui.ui.main_screen import MainScreen
from tui.ui.sitter import TICK_SECONDS
from tui.ui.terminal import outliving_the_terminal
from tui.ui.themes import DARK, LIGHT, console_for
from tui.workspace.monitor import SNAPSHOT
from tui.workspace.rescue import rescued
from tui.workspace.settings import bad_setting
from tui.workspace.submit import STOP_SIGNALS
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from textual.command import Provider


def _search_results() -> "type[Provider]":
    from tui.ui.palette import SearchResults

    return SearchResults


class StudydeskApp(Core):
    TITLE = "studydesk"
    CSS_PATH = ["styles/screens.tcss", "styles/dialogs.tcss"]
    COMMANDS = Core.COMMANDS | {_search_results}
    BINDINGS = [
        replace(
            bind("app.palette", "ctrl+p", "Palette", "Commands and search", False),
            action="command_palette",
        )
    ]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.main = MainScreen()
        self.listener, self.go_to = self._heard, self.main.go_to
        self.failure = ""
        self._services = contextlib.AsyncExitStack()
        self._greeted = False
        self._keys = checked_keymap(workspace.settings.keys)
        self._choose_theme(workspace.settings.theme)

    def _choose_theme(self, name: str) -> None:
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        for theme in self.available_themes.values():
            if theme.ansi:  # Inks are blended from colours, which these leave to the terminal.
                self.unregister_theme(theme.name)
        if name not in self.available_themes:
            raise bad_setting("theme", f"must be one of {', '.join(sorted(self.available_themes))}")
        self.theme = name
        self.inks = console_for(self.current_theme)

    def get_default_screen(self) -> MainScreen:
        return self.main

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        from tui.ui.palette import commands

        return commands(self, self.main) if screen is self.main else ()

    def on_mount(self) -> None:
        self.set_keymap(self._keys)
        self.theme_changed_signal.subscribe(self, lambda theme: self._repaint())
        self.call_after_refresh(self._open)  # The first frame does not wait for the data.

    async def _open(self) -> None:
        await self.main.action_go(self.main.active)
        await self._services.enter_async_context(self.monitor.running())
        self.set_interval(TICK_SECONDS, self.sitter.tick)
        self.set_interval(60, self.main.redraw)  # Drafts age, and the day turns.
        for number in () if self.is_headless else STOP_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, self._signalled, number)

    def _repaint(self) -> None:
        self.inks = console_for(self.current_theme)
        self.main.redraw()

    def _heard(self, event: str) -> None:
        if not self.main.is_running:
            return
        if event == SNAPSHOT:
            self.sitter.follow()
        self.main.update(event)
        if event == SNAPSHOT and self.monitor.snapshot and not self._greeted:
            self._greeted = True
            self._greet()

    def _greet(self) -> None:
        if copies := rescued():
            place = copies[0] if len(copies) == 1 else copies[0].parent
            self.tell(f"text that was not saved is in {place}. Delete it when done.", "warning")
        if waiting := len(self.snapshot.study.waiting_drafts):
            where = f"Press {self.key_for('app.sessions')} to recover"
            self.tell(f"{count(waiting, 'draft')} waiting. {where}.")
        if self.snapshot.study.running:
            self.launch(studying.take_up(self))

    @property
    def unsaved(self) -> str:
        """All the typed text that is in no file."""
        in_dialogs = (dialog.unsaved for dialog in self.open_dialogs if isinstance(dialog, Dialog))
        return "\n\n".join(filter(None, (self.sitter.unsaved, *in_dialogs)))

    async def _last_save(self) -> str:
        """Save the notes and a checkpoint. Gives the cause if words remain unsaved."""
        if self.sitter.sitting is None:
            return "its session did not start" * bool(self.sitter.unsaved)
        error = (await self.sitter.save()).error
        return str(error) if self.sitter.unsaved and error else ""

    def _signalled(self, number: int) -> None:
        if not (number == signal.SIGINT and self.in_editor):  # That ctrl+c is for the editor.
            self.launch(self._stop())

    async def _stop(self) -> None:
        self.type_ahead.ready.set()
        await self.type_ahead.drained()
        await self._last_save()
        self.exit()

    async def action_quit(self) -> None:
        self.launch(self._quit())

    async def _quit(self) -> None:
        editing = any(isinstance(d, Dialog) and d.unsaved for d in self.open_dialogs)
        problem = await self._last_save() or "a page is being edited" * editing
        said: Blocks = [words(self, f"Some text is not saved: {problem}.", "bad")]
        if not problem or await self.ask(confirm("Quit?", said, "Quit, and keep a copy", "Stay")):
            self.exit()

    async def on_unmount(self) -> None:
        """However the app ends, the notes are saved and the writer finishes its queue."""
        await self.stop_flows()
        await self._last_save()
        await self._services.aclose()

    def _fatal_error(self) -> None:
        """Textual would print a traceback with every local variable, secrets included."""
        self.failure = f"the app stopped: {cause(self._exception or RuntimeError())}"
        self.exit()


def run_app(workspace: Workspace) -> tuple[str, str]:
    """Gives any text that could not be saved, and why the app stopped if it was not asked to."""
    app = StudydeskApp(workspace)
    gc.freeze()
    gc.set_threshold(10_000, 20, 1000)  # A full collection would hold up a key.
    sys.setswitchinterval(0.0005)  # A key must not wait long for a scan in another thread.
    with outliving_the_terminal():
        app.run()
    return app.unsaved, app.failure

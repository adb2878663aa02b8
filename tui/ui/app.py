"""The app's life: opening, following the workspace, and closing without losing a word."""

import asyncio
import contextlib
import gc
import signal
import sys
from pathlib import Path

from tui.text import count
from tui.ui.blocks import Blocks, words
from tui.ui.core import Core
from tui.ui.dialogs.choose import confirm
from tui.ui.dialogs.dialog import Dialog
from tui.ui.flows import studying
from tui.ui.keys import checked_keymap
from tui.ui.main_screen import MainScreen
from tui.ui.sitter import TICK_SECONDS
from tui.ui.textual_internals import accept_long_key_reports, outliving_the_terminal
from tui.ui.themes import DARK, LIGHT, console_for
from tui.workspace.monitor import SNAPSHOT
from tui.workspace.rescue import NOTES, SafetyCopies, Unsaved, rescued
from tui.workspace.settings import bad_setting
from tui.workspace.submit import STOP_SIGNALS
from tui.workspace.workspace import Workspace


class StudydeskApp(Core):
    TITLE = "studydesk"
    CSS_PATH = ["styles/screens.tcss", "styles/dialogs.tcss"]

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.main = MainScreen()
        self.listener, self.go_to = self._heard, self.main.go_to
        self.copies = SafetyCopies(workspace.disk.root)
        self._services = contextlib.AsyncExitStack()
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

    def on_mount(self) -> None:
        self.set_keymap(self._keys)
        self._copying: asyncio.Future[None] = asyncio.ensure_future(asyncio.sleep(0))
        self.theme_changed_signal.subscribe(self, lambda theme: self._repaint())
        self.launch(self._open())

    async def _open(self) -> None:
        """Keys wait for this, so that they act on what the learner expects to be there."""
        drawn = asyncio.Event()
        self.call_after_refresh(drawn.set)
        await drawn.wait()  # The first frame does not wait for the data.
        await self.main.action_go(self.main.active)
        await self._services.enter_async_context(self.monitor.running())
        self.set_interval(TICK_SECONDS, self._tick)
        self.set_interval(60, self.main.redraw)  # Drafts age, and the day turns.
        for number in () if self.is_headless else STOP_SIGNALS:
            asyncio.get_running_loop().add_signal_handler(number, self._signalled, number)
        await self.monitor.refresh(())
        if self.monitor.snapshot:
            await self._greet()

    def _tick(self) -> None:
        self.sitter.tick()
        texts = self._unsaved(self.sitter.at_risk)
        if texts != self.copies.held and self._copying.done():
            self._copying = asyncio.ensure_future(asyncio.to_thread(self._copy, texts))

    def _copy(self, texts: list[Unsaved]) -> None:
        with contextlib.suppress(
            OSError
        ):  # The text is still on screen; the next tick tries again.
            self.copies.keep(texts, self.workspace.clock())

    def _repaint(self) -> None:
        self.inks = console_for(self.current_theme)
        self.main.redraw()

    def _heard(self, event: str) -> None:
        if not self.main.is_running:
            return
        if event == SNAPSHOT:
            self.sitter.follow()
        self.main.update(event)

    async def _greet(self) -> None:
        if rescued():
            from tui.ui.flows.rescuing import offer_rescued

            await offer_rescued(self)
        if waiting := len(self.snapshot.study.waiting_drafts):
            where = f"Press {self.key_for('app.sessions')} to recover"
            self.tell(f"{count(waiting, 'draft')} waiting. {where}.")
        if self.snapshot.study.running and not self.workspace.is_being_timed:
            await studying.take_up(self)

    def _unsaved(self, notes: str) -> list[Unsaved]:
        texts = [dialog.unsaved for dialog in self.open_dialogs if isinstance(dialog, Dialog)]
        sitting = self.sitter.sitting
        if notes:
            topic_id = sitting.running.topic_id if sitting else ""
            texts.append(Unsaved(notes, self.sitter.last_title, NOTES, topic_id))
        return [unsaved for unsaved in texts if unsaved]

    @property
    def unsaved(self) -> list[Unsaved]:
        """All the typed text that is in no file."""
        return self._unsaved(self.sitter.unsaved)

    async def _last_save(self) -> str:
        """Save the notes and a checkpoint. Gives the cause if words remain unsaved."""
        await self.sitter.settled.wait()
        sitting = self.sitter.sitting
        if sitting is None:
            return "its session did not start" if self.sitter.unsaved else ""
        error = (await self.sitter.save()).error
        if sitting.ended and not error:
            await self.monitor.writer.submit(sitting.ending())  # Failing, it leaves a draft.
        return str(error) if self.sitter.unsaved and error else ""

    def _signalled(self, number: int) -> None:
        if not (number == signal.SIGINT and self.in_editor):  # That ctrl+c is for the editor.
            self.launch(self._stop(), background=True)

    async def _stop(self) -> None:
        await self.type_ahead.drained()
        await self._last_save()
        self.exit()

    async def action_quit(self) -> None:
        self.launch(self._quit())

    async def _quit(self) -> None:
        editing = any(isinstance(d, Dialog) and d.unsaved for d in self.open_dialogs)
        problem = await self._last_save() or ("a page is being edited" if editing else "")
        said: Blocks = [words(self, f"Some text is not saved: {problem}.", "bad")]
        if not problem or await self.ask(confirm("Quit?", said, "Quit, and keep a copy", "Stay")):
            self.exit()

    async def on_unmount(self) -> None:
        """However the app ends, the notes are saved and the writer finishes its queue."""
        self.sitter.settled.set()
        await self._last_save()
        await self._copying
        self.sitter.release()
        await self._services.aclose()


def run_app(workspace: Workspace) -> tuple[str, list[Path], str]:
    """Gives any text that could not be saved, its copies, and why the app stopped unasked."""
    app = StudydeskApp(workspace)
    gc.freeze()
    gc.set_threshold(10_000, 20, 1000)  # A full collection would hold up a key.
    sys.setswitchinterval(0.0005)  # A key must not wait long for a scan in another thread.
    accept_long_key_reports()
    with outliving_the_terminal():
        app.run()
    try:
        copies = app.copies.keep(app.unsaved, workspace.clock())
    except OSError:
        copies = []
    return "\n\n".join(unsaved.text for unsaved in app.unsaved), copies, app.failure

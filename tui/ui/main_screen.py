"""The one screen: a top bar, the pane in view, and the keys that work everywhere."""

from dataclasses import replace

from textual import on
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen

from tui.memory.pages import Page
from tui.study.drafts import Draft
from tui.study.sessions import Session
from tui.study.topics import Topic
from tui.ui import previews
from tui.ui.core import InCore
from tui.ui.dialogs.choose import Choose
from tui.ui.flows import studying
from tui.ui.keys import END, bind
from tui.ui.panes.catalogue import PANES, pane_class
from tui.ui.panes.pane import Pane
from tui.ui.sitter import SITTING
from tui.ui.top_bar import top_lines
from tui.ui.widgets.key_bar import KeyBar
from tui.ui.widgets.line import Lines
from tui.ui.widgets.reader import Reader
from tui.workspace.monitor import SNAPSHOT

_HOMES: dict[type, str] = {Page: "memory", Session: "sessions", Draft: "sessions", Topic: "desk"}


class MainScreen(InCore, Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (100, "roomy")]
    BINDINGS = [
        *(
            replace(bind(f"app.{name}", str(n), name.title(), show=False), action=f"go('{name}')")
            for n, name in enumerate(PANES, 1)
        ),
        END,
        bind("app.palette", "ctrl+p", "Palette", "Commands and search", show=False),
        bind("app.pause", "ctrl+t", "Pause", "Pause the timer"),
        bind("app.unpause", "ctrl+t", "Go on", "Let the timer run again"),
        bind("app.search", "f,ctrl+f", "Find", "Search pages, sessions, drafts and topics"),
        bind("app.back_to_list", "escape", "Back", "Go back to the list", show=False),
        bind("app.help", "question_mark,f1", "Help", "List every key"),
        replace(
            bind("app.quit", "q", "Quit", "Quit; a running session can be resumed"),
            action="app.quit",
        ),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.active = PANES[0]
        self.panes: dict[str, Pane] = {}
        self.top = Lines(lambda width: top_lines(self.core, self.active, width), id="top")
        self._body = Container(id="body")

    def compose(self) -> ComposeResult:
        yield self.top
        yield self._body
        yield KeyBar()

    def update(self, event: str) -> None:
        self.top.update()
        pane = self.panes.get(self.active)
        if pane and pane.is_mounted and self.core.monitor.snapshot and event in pane.FOLLOWS:
            pane.update(event)
        if event in (SNAPSHOT, SITTING):
            self.refresh_bindings()

    def redraw(self) -> None:
        """Bring the pane in view up to date with all that happened while it was hidden."""
        pane = self.panes.get(self.active)
        self.update(pane.FOLLOWS[0] if pane else SNAPSHOT)

    async def action_go(self, name: str) -> None:
        if name not in self.panes:
            self.panes[name] = pane_class(name)()
            await self._body.mount(self.panes[name])
        self.active = name
        for other, pane in self.panes.items():
            pane.display = other == name
        self.redraw()
        self.action_back_to_list()

    async def go_to(self, target: str) -> None:
        """`target` is a pane's name, or a workspace path."""
        if target in PANES:
            await self.action_go(target)
            return
        home = _HOMES.get(type(previews.thing_at(self.core.snapshot, target)))
        if home is None or (home == "desk" and self.core.sitter.sitting):
            await self.core.ask(Choose(target, previews.of_path(self.core, target), size="wide"))
        else:
            await self.action_go(home)
            self.panes[home].reveal(target)

    @on(Reader.Followed)
    def _follow(self, event: Reader.Followed) -> None:
        from tui.ui.flows.navigating import follow

        self.core.launch(follow(self.core, event.target))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        sitting, snapshot = self.core.sitter.sitting, self.core.monitor.snapshot
        applies = {
            "end_session": sitting
            or self.core.sitter.starting
            or (snapshot and (snapshot.study.running or snapshot.study.finished)),
            "pause": sitting and not sitting.ended and not sitting.timer.is_paused,
            "unpause": sitting and not sitting.ended and sitting.timer.is_paused,
            "search": snapshot,
            "back_to_list": not (sitting and self.active == "desk"),
        }
        return bool(applies.get(action, True))

    def action_back_to_list(self) -> None:
        if pane := self.panes.get(self.active):
            self.set_focus(pane.first_focus)

    def action_end_session(self) -> None:
        self.core.launch(studying.end(self.core))

    def action_pause(self) -> None:
        self.core.sitter.toggle_pause()

    action_unpause = action_pause

    def action_search(self) -> None:
        from tui.ui.flows.navigating import search

        self.core.launch(search(self.core))

    def action_palette(self) -> None:
        from tui.ui.palette import open_palette

        self.core.launch(open_palette(self.core))

    def action_help(self) -> None:
        from tui.ui.help import help_dialog

        self.core.launch(self.core.ask(help_dialog(self.core, self.active)))

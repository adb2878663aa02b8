from textual import events
from textual.app import App
from textual.widgets import Input

from tui.ui.editing.editor import MarkdownEditor
from tui.ui.themes import DARK, console_for

NOTES = ["Some note too", "Some note", "Other [/x]"]
KEYS = {
    "⏎": "enter",
    "⇥": "tab",
    "⇤": "shift+tab",
    "↓": "down",
    "←": "left",
    "⎋": "escape",
    "↶": "ctrl+z",
}


class Editing(App):
    BINDINGS = [("escape", "leave")]
    inks = console_for(DARK)
    has_left = False

    def __init__(self):
        super().__init__()
        self.editor = MarkdownEditor(
            complete=lambda typed: [(name, "folder") for name in NOTES if name.startswith(typed)],
            marks=lambda line: (
                [(line.find("::"), line.find("::") + 2, "bad")] if "::" in line else []
            ),
        )

    def compose(self):
        yield self.editor
        yield Input()

    def action_leave(self):
        self.has_left = True

    async def typed(self, pilot, keys):
        """Plain keys go in one burst, as a fast typist's do. Bindings need a turn of their own."""
        for char in keys:
            if char in "←↶":
                await pilot.pause()
                await pilot.press(KEYS[char])
            else:
                key = events.Key(KEYS.get(char, char), None if char in KEYS else char)
                self.editor.post_message(key)
        await pilot.pause()
        return self.editor.words


TYPING = {
    "- a⏎b⏎⏎c": "- a\n- b\n\nc",
    "9) a⏎b": "9) a\n10) b",
    "- [x] a⏎b": "- [x] a\n- [ ] b",
    "> - a⏎b⏎- c": "> - a\n> - b\n> - c",
    "> a⏎>⏎> b": "> a\n>\n> b",
    "- a⏎- b⏎  - c⏎- d": "- a\n- b\n  - c\n- d",
    "1. a⏎2. b⏎- [ ] c⏎- [x] d": "1. a\n2. b\n- [ ] c\n- [x] d",
    "- a⏎-5⏎*b*": "- a\n- -5\n- *b*",
    "1. a⏎⇥b⏎c⏎⇤d": "1. a\n   1. b\n   2. c\n2. d",
    "- a⏎⇥- b": "- a\n  - b",
    "```⏎- a⏎[[S⏎```⏎- b⏎": "```\n- a\n[[S\n```\n- b\n- ",
    "* * *⏎a": "* * *\na",
    "- a⏎bc↶↶": "- a",
    "[[Some note]]⏎a": "[[Some note]]\na",
    "[[So⏎ a": "[[Some note too]] a",
    "- [[So↓⇥⏎": "- [[Some note]]\n- ",
    "[[So⇥↶": "[[So",
    "[[Nothing⏎": "[[Nothing\n",
    "[[S⎋o⏎": "[[So\n",
    "[[So←⏎": "[[S\no",
    "[[]]←←O⏎": "[[O\n]]",
    "[[]]←←So↓⇥.": "[[Some note]].",
    "`[[S⏎": "`[[S\n",
}


async def test_what_typing_gives():
    app, found = Editing(), {}
    async with app.run_test(size=(40, 12)) as pilot:
        for keys in TYPING:
            app.editor.load("")
            found[keys] = await app.typed(pilot, keys)
        assert found == TYPING
        assert not app.has_left


async def test_the_offer_is_drawn_and_other_keys_and_pastes_keep_their_meaning():
    app = Editing()
    async with app.run_test(size=(40, 12)) as pilot:
        editor = app.editor
        await app.typed(pilot, "[[")
        rows = [strip.text for strip in editor.render_lines(editor.outer_size.region)]
        assert "› Some note too  folder" in rows[2]
        assert "Other [/x]" in rows[4]
        await pilot.press("escape", "escape")
        assert app.has_left
        editor.load("")
        app.post_message(events.Paste("- a\n- b\n\nc"))
        await pilot.press("tab")
        assert editor.words == "- a\n- b\n\nc"
        assert isinstance(app.focused, Input)
        editor.load("a\u2028b\r\nc\x1b")
        assert editor.words == "a\u2028b\r\nc\x1b"
        assert editor.get_line(2).plain == "c␛"


async def test_highlighting_follows_edits_to_a_fence():
    app = Editing()

    def inked(row, ink):
        line, style = app.editor.get_line(row), app.inks.get_style(ink)
        return [line.plain[span.start : span.end] for span in line.spans if span.style == style]

    async with app.run_test(size=(40, 12)) as pilot:
        app.editor.load("\n- **a** `**b**` [[c]] #d $*e*$ f::g")
        await pilot.pause()
        expected = {
            "accent": ["- ", "[[c]]", "#d"],
            "bold": ["**a**"],
            "italic": [],
            "good": ["$*e*$"],
            "bad": ["::"],
        }
        assert {ink: sorted(inked(1, ink)) for ink in expected} == {
            ink: sorted(parts) for ink, parts in expected.items()
        }
        app.editor.insert("```")
        assert inked(1, "bold") == []
        app.editor.undo()
        assert inked(1, "bold") == ["**a**"]

from rich.text import Text
from textual.app import App

from tui.ui.reading.cutting import MarkdownBlocks
from tui.ui.reading.inline import Target
from tui.ui.themes import DARK, console_for
from tui.ui.widgets.reader import Reader

PAGE = "[[b#c|Go]][^1]\n\n" + "".join(f"Part {n} {'pad ' * 12}\n\n" for n in range(1, 2000))
PAGE += "[^1]: The end."


class Reading(App):
    inks = console_for(DARK)

    def __init__(self):
        super().__init__()
        self.reader, self.followed = Reader(passages=True), []

    def compose(self):
        yield self.reader

    def on_reader_followed(self, message):
        self.followed.append(message.target)

    def show(self, subject, text=PAGE):
        self.reader.show([Text("Head"), MarkdownBlocks(text, True)], subject)

    @property
    def rows(self):
        return [self.reader.render_line(y).text.strip() for y in range(self.reader.size.height)]


async def test_the_place_is_found_kept_and_dropped():
    app = Reading()
    async with app.run_test(size=(40, 10)) as pilot:
        reader = app.reader
        app.show("a")
        assert app.rows[:2] == ["Head", "▌Go[1]"]
        assert reader.virtual_size.height > 4000
        reader.scroll_to_line(1000)
        await pilot.pause()
        assert app.rows[0].startswith("▌Part 500 ")
        app.show("a")
        await pilot.resize_terminal(70, 10)
        assert (reader.top_line, reader.scroll_y > 0) == (1000, True)
        assert app.rows[0].startswith("▌Part 500 ")
        reader.action_page_up()
        reader.action_page_down()
        assert reader.top_line == 1000
        reader.scroll_to(y=3000, animate=False, immediate=True)
        assert any("Part" in row for row in app.rows)
        reader.action_bottom()
        assert app.rows[-1] == "[1] The end."
        app.show("a", "Short")
        assert app.rows[:2] == ["Head", "▌Short"]
        app.show("b", "")
        assert (reader.top_line, reader.passage) == (0, None)


async def test_the_mark_visits_every_passage_and_clicks_are_followed():
    app = Reading()
    async with app.run_test(size=(40, 10)) as pilot:
        reader, visited = app.reader, []
        app.show("a")
        await pilot.click(Reader, (1, 1))
        await pilot.click(Reader, (4, 1))
        assert app.followed == [Target("wikilink", "b", "c")]
        assert reader.passage.source == "[^1]: The end."
        reader.action_top()
        for move in [reader.action_down] * 30 + [reader.action_up] * 40:
            visited.append(reader.passage.line)
            move()
        furthest = max(visited)
        assert furthest > 20
        assert set(visited) == set(range(0, furthest + 1, 2))
        assert (reader.passage.line, app.rows[0]) == (0, "Head")

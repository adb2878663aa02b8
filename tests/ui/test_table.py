from rich.text import Text

from tests.ui.driver import opened
from tui.ui.widgets.table import Column, RowTable

COLUMNS = [Column("", lambda row: row)]


def lines_of(table, rows, columns=COLUMNS):
    with table.prevent(RowTable.Moved):  # The pane would take these rows for sessions.
        table.show(columns, rows, str, keep_cursor=False)
    table.render_lines(table.size.region)
    return [table.render_line(y) for y in range(len(rows))]


async def test_new_rows_are_drawn_again_only_where_they_would_look_different(desk):
    async with opened(desk.workspace) as app:
        await app.press("2")
        table = app.pane.listing.table
        before = lines_of(table, ["same", "old", ("ink", "good"), Text("base", "good")])
        after = lines_of(table, ["same", "new", ("ink", "bad"), Text("base", "bad")])
        assert [line.text.strip("▌ ") for line in after] == ["same", "new", "ink", "base"]
        assert after[0] is before[0]
        assert all(list(after[y]) != list(before[y]) for y in (1, 2, 3))
        moved = lines_of(table, ["same"], [Column("", lambda row: row, 10, right=True)])
        assert moved[0].text.startswith("▌      same")

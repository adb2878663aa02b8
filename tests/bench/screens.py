"""The real app in a pseudo-terminal, timed from a key to its answer. Reads /proc, so Linux only."""

import contextlib
import os
import shutil
import sys
import time
from pathlib import Path
from statistics import median, quantiles

from tests.terminal import STUDYDESK, Terminal

EMPTY_APP = (
    "from textual.app import App\nfrom textual.widgets import Static\n"
    "class Empty(App):\n    def compose(self): yield Static('Progress')\nEmpty().run()"
)
KEY_GAP_SECONDS = 0.06
IDLE_SECONDS = 10
LONG_PAGE = "fact_a_long.md"


def _first_frame(command):
    began = time.perf_counter()
    with Terminal(command) as terminal:
        terminal.wait_for("Progress")
        return time.perf_counter() - began


def _answer(terminal, keys, shown):
    """Milliseconds until the keys' effect is drawn."""
    terminal.read_for(KEY_GAP_SECONDS)
    began = time.perf_counter()
    terminal.type(keys)
    terminal.wait_for(shown)
    return 1000 * (time.perf_counter() - began)


def _cpu_seconds(terminal):
    fields = Path(f"/proc/{terminal.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _idle_share(terminal):
    busy = 1
    while busy > 0.1:  # Until any lint is over.
        before = _cpu_seconds(terminal)
        terminal.read_for(1)
        busy = _cpu_seconds(terminal) - before
    before = _cpu_seconds(terminal)
    terminal.read_for(IDLE_SECONDS)
    return f"{(_cpu_seconds(terminal) - before) / IDLE_SECONDS:.1%} of a core"


def _peak_memory(terminal):
    status = Path(f"/proc/{terminal.process.pid}/status").read_text()
    return f"{int(status.partition('VmHWM:')[2].split()[0]) * 1024 / 1e6:.0f} MB"


def _row(what, figure, target=""):
    print(f"| {what} | {figure} | {target} |", flush=True)


def _keys(what, times):
    figure = f"{quantiles(times, n=20)[-1]:.0f} ms (median {median(times):.0f}, {len(times)} keys)"
    _row(f"Key, 95th percentile: {what}", figure, "50 ms")


@contextlib.contextmanager
def _long_page(root):
    page = root / ".abcd/memory" / LONG_PAGE
    parts = (f"## Part {n}\n\n{'Some *plain* words. ' * 14}\n\n" for n in range(1020))
    page.write_text("---\nsource:\n  class: work_notes\n---\n# Long\n\n" + "".join(parts))
    yield
    page.unlink()


def _browse(terminal, root):
    newest = sorted((path.stem for path in root.glob(".palee/sessions/S-*.md")), reverse=True)
    below = iter(newest[1:])

    def down(count):
        return [_answer(terminal, "j", next(below)) for _ in range(count)]

    _answer(terminal, "2", newest[0])
    _keys("the history, during the first lint", down(40))
    _row("Idle", _idle_share(terminal), "2%")
    _keys("the history", down(100))
    times = []
    for _ in range(8):
        for view in (".palee/index.md", ".abcd/memory/index.md"):
            (root / view).unlink()
        _answer(terminal, "5r2", "Began")
        times += down(8)
        terminal.read_for(1)
        while not (root / ".abcd/memory/index.md").exists():
            terminal.read_for(0.1)
    _keys("the history, during a rebuild", times)


def _read_long_page(terminal):
    _answer(terminal, "3", LONG_PAGE)
    times = []
    for _ in range(20):
        _answer(terminal, "j", "Cites")
        times.append(_answer(terminal, "k", "Part 1"))
    terminal.type("\r")
    _keys("a 300 KB page", times + [_answer(terminal, "\x1b[6~", "plain") for _ in range(40)])


def _outside_changes(terminal, root):
    files, times = [root / f".palee/sessions/S-empty-{n}.md" for n in range(1, 6)], []
    for number, file in enumerate(files, 1):
        terminal.read_for(2)
        terminal.type("")
        began = time.perf_counter()
        file.touch()
        terminal.wait_for(f" {number} skipped")
        times.append(1000 * (time.perf_counter() - began))
    for file in files:
        file.unlink()
    _row("An outside change shows", f"{median(times):.0f} ms (slowest {max(times):.0f})", "500 ms")


def _study(terminal, root):
    _answer(terminal, "1\r", "Studying")
    letters = [chr(0x3B1 + n % 25) for n in range(100)]
    _keys("typing notes", [_answer(terminal, c + "\r" * (c == "ω"), c) for c in letters])
    waits = []
    for number in range(10):
        terminal.read_for(0.13 * number % 0.4)
        began = time.perf_counter()
        terminal.type(mark := f" mark{number}")
        while not any(mark in d.read_text() for d in root.glob(".palee/sessions/DRAFT-*")):
            terminal.read_for(0.01)
        waits.append(1000 * (time.perf_counter() - began))
    _row("From a key to the disk, slowest of 10", f"{max(waits):.0f} ms", "1 s")
    _row("Idle, with the timer running", _idle_share(terminal), "2%")
    _answer(terminal, "\x05", "Recorded")


def measure_screens(root, cache, runs):
    command = [*STUDYDESK, "-C", root]
    print("| In the app | Measured | Target |\n|---|---|---|")
    pairs = [
        (_first_frame(command), _first_frame([sys.executable, "-c", EMPTY_APP]))
        for _ in range(runs)
    ]
    ours, empty = map(median, zip(*pairs, strict=True))
    _row(
        "First frame, against an empty Textual app's", f"{ours:.2f} s, {ours / empty:.2f}×", "1.75×"
    )
    shutil.rmtree(cache, ignore_errors=True)
    began = time.perf_counter()
    with _long_page(root), Terminal(command) as terminal:
        terminal.wait_for("sessions counted")
        _row("Data shown, with no cache", f"{time.perf_counter() - began:.1f} s")
        _browse(terminal, root)
        _read_long_page(terminal)
        _outside_changes(terminal, root)
        _study(terminal, root)
        _row("Peak memory over all of this", _peak_memory(terminal), "200 MB")

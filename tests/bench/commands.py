"""Whole-process times of commands, each as a ratio to the baseline run in turn with it."""

import shutil
import subprocess
import sys
import time
from statistics import median

from tests.terminal import STUDYDESK

SETTLING_SECONDS = 0.1  # The cache does not trust a file as new as the scan.

# The command, its baseline, the line added to one file, and its targets with and without a cache.
PROSE, QUOTATION = "One more sentence.", "> One more quotation."
WORK = (
    ("session end", "sessions", PROSE, 0.25, 1.5),
    ("memory lint --json", "pages", PROSE, 0.4, 4),
    ("memory lint --json", "pages", QUOTATION, 0.4, 4),
    ("memory ask", "pages", PROSE, 0.27, 4),
    ("status --json", "sessions", PROSE, 0.25, 2.5),
)
# For the floor: the further libraries that a command needs, and the folders that it must look at.
SESSIONS, PAGES = ".palee/sessions", ".abcd/memory"
NEEDS = {
    "session end": ("asyncio yaml", [SESSIONS]),
    "memory lint --json": ("yaml subprocess", [PAGES]),
    "memory ask": ("", [PAGES]),
    "status --json": ("", [SESSIONS, PAGES]),
}


def timed(*command):
    began = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def measure_commands(root, cache, baseline, runs):
    studydesk = (*STUDYDESK, "-C", root)
    edited = {
        "sessions": min(root.glob(".palee/sessions/S-*.md")),
        "pages": min(root.glob(".abcd/memory/*_*_*.md")),
    }
    question = " ".join(edited["pages"].read_text().split()[-3:])
    topic = min(root.glob("Topics/*.md")).relative_to(root)

    def once(work, kind, line, warm):
        if work == "session end":
            timed(*studydesk, "session", "start", "--topic", topic, "--notes", "Some notes.")
        if warm:
            with edited[kind].open("a") as file:
                file.write(f"\n{line}\n")
        else:
            shutil.rmtree(cache, ignore_errors=True)
        time.sleep(SETTLING_SECONDS)
        arguments = [*work.split(), *([question] if work == "memory ask" else [])]
        modules, folders = NEEDS[work]
        return (
            timed(*studydesk, *arguments),
            timed(sys.executable, "-m", "tests.bench.floor", modules, *(root / f for f in folders)),
            timed(sys.executable, baseline, root, kind),
        )

    print("| Command | Baseline | Floor | Warm | Target | No cache | Target |\n" + "|---" * 7 + "|")
    for work, kind, line, warm_target, cold_target in WORK:
        cells = []
        for warm, target in ((False, cold_target), (True, warm_target)):
            times = [once(work, kind, line, warm) for _ in range(runs * 3 if warm else runs)]
            ours, floor, theirs = zip(*times, strict=True)
            cells[:0] = f"{median(ours):.2f} s, {median(ours) / median(theirs):.2f}×", f"{target}×"
        cells.insert(0, f"{median(floor) / median(theirs):.2f}×")
        name = f"`{work}`, after a new quotation" if line == QUOTATION else f"`{work}`"
        print(f"| {name} | {kind}, {median(theirs):.2f} s | {' | '.join(cells)} |", flush=True)

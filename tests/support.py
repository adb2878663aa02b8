"""A workspace as tests handle it."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tui.clock import parse_instant
from tui.files.apply import apply
from tui.files.writer import preview
from tui.workspace.memory_jobs import MemoryJobs
from tui.workspace.settings import Settings
from tui.workspace.study_jobs import StudyJobs
from tui.workspace.submit import submit
from tui.workspace.workspace import Workspace

NOON = parse_instant("2026-12-25T12:00:00Z")


class Desk:
    def __init__(self, root: Path, settings=None, cached=False, now=NOON):
        self.root = root
        self.now = now
        self.clock_error = 0  # How far the system's clock has been set from the real time.
        self.workspace = Workspace(
            root,
            settings or Settings(),
            lambda: self.now + self.clock_error,
            cached,
            lambda: self.now,
        )
        self.study = StudyJobs(self.workspace)
        self.memory = MemoryJobs(self.workspace)

    def run(self, job):
        """Hand a job to the writer, and give the plan that it carried out."""
        with ThreadPoolExecutor(1) as outside_any_loop:
            return outside_any_loop.submit(submit, self.workspace.disk, job).result()

    def plan(self, job):
        return preview(self.workspace.disk, job)

    def crash(self, job, after):
        """Apply only the first steps of a job, as a kill would leave them."""
        for step in self.plan(job).steps[:after]:
            apply(self.workspace.disk, step)

    def write(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return target

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def tree(self):
        return tree(self.root)


def tree(root):
    """Every file's bytes and every folder's name, to compare before and after."""
    return {
        os.path.relpath(path, root): path.read_bytes() if path.is_file() else None
        for path in sorted(Path(root).rglob("*"))
    }


def fake_token(letter="a"):
    """Shaped like a GitHub token. Built here so that none is committed."""
    return "ghp" + "_" + (letter + "Z7") * 12

"""The live workspace follows the files, whoever changes them."""

import asyncio
import contextlib
import os

import pytest

from tests.study.helpers import TOPIC, session, session_text, topic
from tui.files.apply import TEMP_NAME
from tui.study import layout
from tui.workspace import watch
from tui.workspace.monitor import Monitor
from tui.workspace.sitting import Sitting
from tui.workspace.watch import EVERYTHING, stale_parts

HUNG_SECONDS = 20


@contextlib.asynccontextmanager
async def live(desk):
    """A running monitor, and a way to wait until something is true of it."""
    heard = asyncio.Event()
    monitor = Monitor(desk.workspace, lambda what: heard.set())

    async def until(holds):
        while not (monitor.snapshot and holds(monitor.snapshot)):
            heard.clear()
            await heard.wait()

    async with asyncio.timeout(HUNG_SECONDS), monitor.running():
        await monitor.watching.wait()
        await monitor.refresh()
        await monitor.refresh(())  # Queues behind the scan that the watch began with.
        yield monitor, until


def gists(snapshot):
    return [found.gist for found in snapshot.study.history.sessions]


async def test_outside_changes_are_seen_and_watching_writes_nothing(desk):
    async with live(desk) as (monitor, until):
        session(desk)
        await until(gists)
        desk.write(layout.session_path("S-2"), "")
        await until(lambda snapshot: "empty" in [c.reason for c in snapshot.concerns])
        topic(desk)
        before = desk.tree()
        await until(lambda snapshot: snapshot.vault.topics and monitor.report)
    assert (desk.tree(), monitor.failure) == (before, "")


async def test_an_editor_that_renames_the_file_away_leaves_one_row_with_the_new_text(desk):
    path = session(desk)
    async with live(desk) as (monitor, until):
        await monitor.run(desk.study.rebuild())
        path.with_name(".S-1.md.swp").write_text("swap")
        path.rename(path.with_name("S-1.md~"))
        path.write_text(session_text(body="New text."))
        await until(lambda snapshot: gists(snapshot) == ["New text."])
        assert monitor.snapshot.concerns == []


async def test_a_job_returns_with_the_snapshot_showing_it_and_every_result_is_logged(desk):
    topic(desk)
    async with live(desk) as (monitor, _):
        await monitor.run(desk.study.end())
        await monitor.run(desk.study.start(TOPIC))
        assert monitor.snapshot.study.running.topic_id == TOPIC
    log = [(outcome.label, outcome.succeeded) for outcome in monitor.results]
    assert log == [("end session", False), ("start session", True)]


async def test_an_autosave_keeps_the_scanned_history_and_quitting_drains_it(desk):
    topic(desk)
    await asyncio.to_thread(desk.run, desk.study.start(TOPIC, "one"))
    async with live(desk) as (monitor, _):
        history = monitor.snapshot.study.history
        sitting = Sitting(desk.workspace, monitor.snapshot.study)
        sitting.notes = "two"
        await monitor.run(sitting.autosave())
        assert monitor.snapshot.study.open_draft.notes == "two"
        assert monitor.snapshot.study.history is history
        sitting.notes = "three"
        monitor.writer.submit(sitting.autosave())
    assert desk.workspace.study().open_draft.notes == "three"


async def test_a_part_whose_scan_failed_is_read_at_the_next_refresh(desk, monkeypatch):
    monitor = Monitor(desk.workspace, lambda what: None)
    await monitor.refresh()
    topic(desk)
    with monkeypatch.context() as patch:
        patch.setattr(desk.workspace, "vault", None)
        await monitor.refresh([watch.VAULT])
    assert "could not read the workspace" in monitor.failure
    await monitor.refresh([watch.STUDY])
    assert (len(monitor.snapshot.vault.topics), monitor.failure) == (1, "")


async def test_a_folder_of_notes_that_cannot_be_listed_is_a_concern(desk, monkeypatch):
    topic(desk, "Maths/knots")
    really_open = os.open

    def guarded(path, *arguments):
        if str(path).endswith("Maths"):
            raise PermissionError(13, "Permission denied")
        return really_open(path, *arguments)

    monkeypatch.setattr(os, "open", guarded)
    monitor = Monitor(desk.workspace, lambda what: None)
    await monitor.refresh()
    assert [(c.path, c.detail) for c in monitor.snapshot.concerns] == [
        ("Maths", "Permission denied")
    ]


async def test_with_no_watches_to_be_had_the_files_are_polled(desk, monkeypatch):
    def exhausted(*args, **options):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watch, "awatch", exhausted)
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.01)
    async with live(desk) as (monitor, until):
        session(desk)
        await until(lambda snapshot: gists(snapshot) == ["Earlier notes."])
    desk.workspace.progress("sessions", 0, 1)  # The closed monitor no longer cuts scans short.
    assert monitor.failure == ""


@pytest.mark.parametrize(
    ("path", "parts"),
    [
        (".palee/sessions/DRAFT-S-1.md", {"DRAFT-S-1.md"}),
        (".palee/sessions/S-1.md", {"study"}),
        (".palee/sessions", {"study"}),
        (".palee", {"study"}),
        (".abcd/memory/page.md", {"memory"}),
        (".abcd/config/pii.json", set(EVERYTHING)),
        ("Maths/note.md", {"vault"}),
        (f".palee/sessions/{TEMP_NAME}", set()),
        (".palee/sessions/.S-1.md.swp", set()),
        (".git/index", set()),
    ],
)
def test_a_path_makes_only_its_part_stale(path, parts):
    assert stale_parts([path]) == parts


async def test_a_name_that_is_not_utf_8_does_not_end_the_watching(desk, monkeypatch):
    monkeypatch.setattr(watch, "POLL_SECONDS", 0.01)
    async with live(desk) as (_, until):
        desk.write(os.fsdecode(b"caf\xe9.txt"), "")
        await until(lambda snapshot: "watcher-restarted" in [c.reason for c in snapshot.concerns])
        session(desk)
        await until(gists)


async def test_a_link_to_the_memory_does_not_hide_its_changes(desk):
    desk.write(".abcd/memory/README.md", "")
    for name in ("Memory", "zz"):
        (desk.root / name).symlink_to(".abcd/memory")
    async with live(desk) as (_, until):
        desk.write(".abcd/memory/fact_tea_new.md", "# New\n")
        await until(lambda snapshot: snapshot.memory.pages)

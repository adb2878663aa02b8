"""A running session in the app: autosaves, and other programs that write beside it."""

import errno
import os

import pytest

from tests.study.helpers import TOPIC, append, hot, minutes, recorded_text, session, sessions, topic
from tui.clock import HOUR, MINUTE, SECOND, timestamp
from tui.errors import Conflict, IOFailure
from tui.study import layout
from tui.workspace.sitting import RETRY_AFTER, Sitting, words_beyond


@pytest.fixture
def sitting(desk):
    topic(desk)
    session(desk, duration_minutes=0)
    desk.run(desk.study.start(TOPIC))
    return Sitting(desk.workspace, desk.workspace.study())


@pytest.fixture
def save(desk, sitting):
    def run(typed=""):
        desk.now += SECOND
        sitting.notes += typed
        return desk.run(sitting.autosave())

    return run


def drafts(desk):
    return sorted(draft.notes for draft in desk.workspace.study().drafts)


@pytest.mark.parametrize("first", ["one", "\n\n one", "a\r\nb", "Duration: 5 min.\n"])
def test_notes_go_into_one_draft_and_are_there_for_the_next_sitting(desk, sitting, save, first):
    save(first)
    assert not sitting.follow(desk.workspace.study())
    save(" two")
    expected = f"{first} two".replace("\r", "").lstrip("\n")
    assert drafts(desk) == [Sitting(desk.workspace, desk.workspace.study()).notes] == [expected]


def test_a_save_is_due_after_a_keystroke_and_at_least_once_a_minute(desk, sitting, save):
    sitting.notes = "a"
    assert sitting.save_is_due()
    save()
    assert not sitting.save_is_due()
    desk.now += MINUTE - SECOND
    assert sitting.save_is_due()


def test_an_autosave_does_not_rescan_the_history(desk, sitting, save, monkeypatch):
    disk, opened = desk.workspace.disk, set()
    read = disk.read
    monkeypatch.setattr(disk, "read", lambda path, *args: opened.add(path) or read(path, *args))
    monkeypatch.setattr(disk, "tree", None)
    save("one")
    save("two")
    assert opened == {sitting.path}


def test_pauses_and_sleep_reach_the_recorded_minutes(desk, sitting, save):
    for seconds in (1200, 600, 0):
        for _ in range(seconds):
            desk.now += SECOND
            sitting.timer.tick(desk.now)
        sitting.timer.toggle_pause(desk.now)
    sitting.timer.toggle_pause(desk.now)
    desk.now += 8 * HOUR
    save()
    desk.run(desk.study.end())
    assert minutes(desk) == 20


def test_an_outside_edit_beside_unsaved_words_keeps_both_and_says_so(desk, sitting, save):
    save("base")
    append(desk.root / sitting.path, " theirs")
    sitting.notes += " ours"
    assert not sitting.follow(desk.workspace.study())
    assert "both versions are kept" in save().summary
    assert not save(" more").report["forked"]
    desk.run(desk.study.end())
    assert "base theirs\n\nbase ours more\n" in recorded_text(desk)


@pytest.mark.parametrize("checkpoint_first", [False, True])
def test_an_outside_edit_with_nothing_unsaved_is_taken_up(desk, sitting, save, checkpoint_first):
    save("teh base")
    desk.write(sitting.path, desk.read(sitting.path).replace("teh", "the"))
    if checkpoint_first:
        save()
    assert sitting.follow(desk.workspace.study())
    save("!")
    assert drafts(desk) == ["the base!"]


def test_an_editor_that_had_not_seen_the_saved_words_does_not_displace_them(desk, sitting, save):
    save("base")
    loaded = desk.read(sitting.path)
    save(" ours")
    desk.write(sitting.path, loaded + " theirs")
    assert not sitting.follow(desk.workspace.study())
    assert sitting.save_is_due()
    assert save().report["forked"]
    assert (drafts(desk), sitting.unsaved) == (["base ours", "base theirs"], False)


def test_an_outside_edit_is_not_taken_up_while_an_older_text_is_queued(desk, sitting, save):
    save("base")
    first, queued = sitting.autosave(), sitting.autosave()
    desk.run(first)
    append(desk.root / sitting.path, " theirs")
    assert not sitting.follow(desk.workspace.study())
    desk.run(queued)
    assert drafts(desk) == ["base theirs"]


def test_an_outside_edit_of_the_frontmatter_alone_is_kept_in_the_one_draft(desk, sitting, save):
    save("base")
    desk.write(sitting.path, desk.read(sitting.path).replace("status:", "tags: [exam]\nstatus:"))
    save(" ours")
    assert drafts(desk) == ["base ours"]
    assert "tags: [exam]" in desk.read(sitting.path)


@pytest.mark.parametrize("damage", [os.unlink, lambda path: path.write_text("---\n[ theirs")])
def test_words_outlive_a_draft_that_is_removed_or_broken(desk, sitting, save, damage):
    save("base")
    damage(desk.root / sitting.path)
    assert not sitting.follow(desk.workspace.study())
    save()
    assert [draft.notes for draft in desk.workspace.study().own_drafts] == ["base"]


def test_a_draft_begun_on_the_command_line_is_taken_up_but_not_another_sessions(desk, sitting):
    stale = Sitting(desk.workspace, desk.workspace.study())
    desk.run(desk.study.draft(notes="typed"))
    assert (sitting.follow(desk.workspace.study()), sitting.notes) == (True, "typed")
    desk.run(desk.study.end())
    desk.run(desk.study.start(TOPIC, "next"))
    assert (stale.follow(desk.workspace.study()), stale.notes) == (False, "")


@pytest.mark.parametrize("saved", ["", "saved\n"])
def test_late_words_go_into_a_note_of_no_minutes_once(desk, sitting, save, saved):
    if saved:
        save(saved)
    desk.now += 10 * MINUTE
    desk.run(desk.study.end())
    assert save().steps == []
    save("late\n")
    save("later\n")
    assert drafts(desk) == ["late\nlater\n"]
    assert desk.run(sitting.ending()).report["continues"] == sitting.running.id
    words = recorded_text(desk).split()
    assert [words.count(word) for word in ("saved", "late", "later")] == [bool(saved), 1, 1]
    assert (minutes(desk), drafts(desk)) == (10, [])


def test_words_recorded_with_another_programs_addition_are_not_kept_twice(desk, sitting, save):
    save("saved\n")
    desk.run(desk.study.draft(notes="theirs"))
    desk.run(desk.study.end())
    save("late\n")
    desk.run(sitting.ending())
    words = recorded_text(desk).split()
    assert [words.count(word) for word in ("saved", "theirs", "late")] == [1, 1, 1]


def test_words_that_palees_end_threw_away_are_kept(desk, sitting, save):
    save("mine")
    session(desk, sitting.running.id, body=f"Draft checkpoint: {os.path.basename(sitting.path)}")
    for path in (sitting.path, layout.MARKER):
        (desk.root / path).unlink()
    save()
    desk.run(sitting.ending())
    assert [s.gist for s in sessions(desk) if s.continues] == ["mine"]


@pytest.mark.parametrize(("syncs", "on_disk"), [(0, "one"), (1, "one two")])
def test_a_failed_save_keeps_the_text_and_is_tried_again(desk, sitting, save, syncs, on_disk):
    save("one")
    allowed = iter(range(syncs))

    def full(descriptor):
        if next(allowed, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.MonkeyPatch.context() as patch, pytest.raises(IOFailure):
        patch.setattr(os, "fsync", full)
        save(" two")
    assert "No space left" in sitting.failure
    assert (drafts(desk), sitting.unsaved, sitting.save_is_due()) == ([on_disk], True, False)
    desk.now += RETRY_AFTER
    assert sitting.save_is_due()
    save(" three")
    assert (drafts(desk), sitting.failure) == (["one two three"], "")


@pytest.mark.parametrize(
    ("kept", "text", "beyond"),
    [
        ("one two", "one two", ""),
        ("one two", "one tw", ""),
        ("one tw", "one two three", "two three"),
        ("one", "one two", "two"),
        ("one two", "one too", "too"),
        ("", "all", "all"),
    ],
)
def test_late_words_are_whole_words(kept, text, beyond):
    assert words_beyond(kept, text) == beyond


def test_late_words_outlast_a_second_end_elsewhere(desk, sitting, save):
    for word in ("first ", "second ", "third "):
        save(word)
        desk.run(desk.study.end())
    save("fourth")
    desk.run(sitting.ending())
    words = recorded_text(desk).split()
    assert [words.count(word) for word in ("first", "second", "third", "fourth")] == [1] * 4


def watch(desk, sitting, minutes):
    for _ in range(3 * minutes):
        desk.now += 20 * SECOND
        sitting.tick()


@pytest.mark.parametrize("errors", [[-HOUR], [HOUR], [HOUR, 0], [-30 * HOUR], [400 * 24 * HOUR]])
@pytest.mark.parametrize("saved_since", [True, False])
def test_setting_the_clock_changes_no_watched_minute(desk, sitting, save, errors, saved_since):
    watch(desk, sitting, 3)
    for desk.clock_error in errors:
        save()
    if not saved_since:  # And then the app is killed, and the clock set back.
        desk.clock_error -= HOUR
    report = desk.run(desk.study.end()).report
    assert (report["duration_minutes"], report["clamped"], sitting.timer.gap) == (3, False, 0)


def test_a_session_resumed_after_the_clock_was_set_back_keeps_its_minutes(desk, sitting, save):
    watch(desk, sitting, 3)
    save()
    sitting.release()
    desk.clock_error = -HOUR
    desk.run(desk.study.resume())
    resumed = Sitting(desk.workspace, desk.workspace.study())
    watch(desk, resumed, 2)
    desk.run(resumed.autosave())
    assert desk.run(resumed.ending()).report["duration_minutes"] == 5


def test_a_session_that_an_app_is_timing_cannot_be_resumed(desk, sitting, save):
    save("mine")
    with pytest.raises(Conflict, match="another window"):
        desk.run(desk.study.resume())
    sitting.release()
    assert desk.run(desk.study.resume()).report["status"] == "resumed"


@pytest.mark.parametrize("app_is_open", [True, False])
@pytest.mark.parametrize("earlier_draft", [0, 5 * MINUTE])
def test_an_end_by_palee_0_2_is_counted_once(desk, sitting, save, app_is_open, earlier_draft):
    watch(desk, sitting, 30)
    save("mine")
    start, ended = sitting.running.start - earlier_draft, timestamp(desk.now)
    session(desk, "S-palee", start, "Completed.", ended_at=ended)
    hot(desk, active_topic="null", last_session="S-palee")
    (desk.root / sitting.path).unlink()
    assert desk.workspace.study().running is None
    if app_is_open:
        save(" too")
    desk.run(sitting.ending() if app_is_open else desk.study.end())
    assert (minutes(desk), drafts(desk), (desk.root / layout.MARKER).exists()) == (30, [], False)
    assert ("mine too" in recorded_text(desk)) is app_is_open

"""A running session as the app holds it: the timer, the notes, and when to save them."""

from tui.clock import MINUTE, SECOND, Instant
from tui.files.disk import fingerprint
from tui.files.frontmatter import body_of
from tui.files.jobs import Job, Result
from tui.files.steps import Create, Plan, Replace
from tui.study import layout
from tui.study.drafting import Autosave, plan_autosave
from tui.study.drafts import Checkpoint, Draft, as_stored, draft_path, read_draft
from tui.study.notes import last_checkpoint
from tui.study.recording import plan_late_words
from tui.study.sessions import Session, own_words
from tui.study.snapshot import Study
from tui.study.timer import Timer
from tui.workspace.study_jobs import nonce
from tui.workspace.workspace import Workspace

AUTOSAVE = "autosave"
CHECKPOINT_EVERY = MINUTE - 10 * SECOND
RETRY_AFTER = 3 * SECOND


class Sitting:
    def __init__(self, workspace: Workspace, study: Study) -> None:
        assert study.running is not None
        now, start = workspace.clock(), study.running.start
        checkpoint = last_checkpoint(study.own_drafts) or Checkpoint(now)
        self._workspace = workspace
        self.running = study.running
        self.timer = Timer(now if start is None else start, now, checkpoint.paused_by(now))
        self.notes = self._saved_notes = ""
        self.path = draft_path(self.running.id)
        self.failure = ""  # Why the last save failed, until one succeeds.
        self._known: str | None = None  # The draft's fingerprint when it last held our words.
        self._ours = {""}  # Texts that we put in the draft. A failed save may yet have landed.
        self._words_at: Instant = 0  # The first checkpoint that holds the saved words.
        self._displaced = False  # Another program wrote over them, or took their draft away.
        self._ended = False  # The session was recorded, and the saved words with it.
        self._in_flight: Autosave | None = None
        self._tried_at: Instant = now
        if draft := study.open_draft:
            self._adopt(draft)
            self._words_at = draft.checkpoint.at if draft.checkpoint else 0

    @property
    def unsaved(self) -> bool:
        return self._displaced or self.notes != self._saved_notes

    def _adopt(self, draft: Draft) -> None:
        self.path, self._known = draft.file.path, draft.file.fingerprint
        self.notes = self._saved_notes = draft.notes
        self._ours = {draft.notes}

    def _builds_on_ours(self, draft: Draft) -> bool:
        """Whether its writer had seen the saved words. An editor keeps the checkpoint it loaded."""
        seen = draft.checkpoint is not None and draft.checkpoint.at >= self._words_at
        return seen or as_stored(self._saved_notes).strip() in draft.notes

    def follow(self, study: Study) -> bool:
        """Take up another program's edit, unless there are words here that it would displace."""
        self._notice_a_lost_draft()
        if self.unsaved or self._in_flight:
            return False
        begun = study.open_draft if self._known is None and study.running == self.running else None
        # Read again: the snapshot may be older than our own last save.
        draft = read_draft(self._workspace.disk.read(begun.file.path if begun else self.path))
        if draft.note is None or (draft.notes in self._ours and not begun):
            return False
        if not self._builds_on_ours(draft):
            self._displaced = True
            return False
        changed = draft.notes != self.notes
        self._adopt(draft)
        return changed

    def _notice_a_lost_draft(self) -> None:
        is_needed = self._saved_notes.strip() and not self._ended
        if is_needed and not self._workspace.disk.exists(self.path):
            self._displaced = True

    def may_close(self) -> bool:
        """For a session that no longer runs: whether a note or a draft holds all its words."""
        self._notice_a_lost_draft()
        return not self.unsaved

    def save_is_due(self) -> bool:
        waited = abs(self._workspace.clock() - self._tried_at)
        if self.failure:
            return waited >= RETRY_AFTER
        return self.unsaved or waited >= CHECKPOINT_EVERY

    def autosave(self) -> Job:
        self._tried_at = self._workspace.clock()
        self.timer.tick(self._tried_at)
        request, unique = Autosave(self.running, self.notes, self.timer.checkpoint), nonce()
        self._in_flight = request

        def plan() -> Plan:
            disk = self._workspace.disk
            late = disk.exists(layout.session_path(self.running.id)) and self._plan_late(request)
            return late or self._plan_save(request, unique)

        def settle(result: Result) -> None:
            if self._in_flight is request:  # A later one may be queued.
                self._in_flight = None
            self._settle(request, result)

        return Job(AUTOSAVE, layout.STORE, plan, f"{AUTOSAVE} {self.running.id}", settle)

    def _plan_save(self, request: Autosave, unique: str) -> Plan:
        file = self._workspace.disk.read(self.path)
        draft, ours = read_draft(file), self._ours | {as_stored(request.notes)}
        nothing_new = request.notes == self._saved_notes
        if nothing_new and draft.note and draft.notes not in ours and self._builds_on_ours(draft):
            # Only the time is ours to save. `follow` takes up the text.
            return plan_autosave(request._replace(notes=draft.notes), file, {draft.notes}, unique)
        return plan_autosave(request, file, ours, unique)

    def _settle(self, request: Autosave, result: Result) -> None:
        self.failure = str(result.error or "")
        if result.error:
            self._ours = self._ours | {as_stored(request.notes)}
            return
        if result.done().report.get("ended"):
            self._ended = True
        for step in result.applied:
            is_draft = layout.is_draft_name(step.path.rpartition("/")[2])
            if is_draft and isinstance(step, Create | Replace):
                self.path, self._known = step.path, fingerprint(step.data)
        if request.notes != self._saved_notes:
            self._words_at = request.checkpoint.at
        self._saved_notes, self._ours = request.notes, {as_stored(request.notes)}
        self._displaced = False

    def _plan_late(self, request: Autosave) -> Plan | None:
        """The session was ended elsewhere. Keep the words that its note lacks."""
        study = self._workspace.study()
        parent = study.history.by_id.get(self.running.id)
        if parent is None:
            return None
        words = request.notes
        if self._ended or self._holds_saved_words(parent):
            if words == self._saved_notes:
                words = ""
            elif words.startswith(self._saved_notes):
                words = words[self._saved_notes.rfind("\n") + 1 :]
        if not words.strip():
            return Plan([], "notes saved", {"ended": True})
        plan = plan_late_words(study, self._workspace.clock(), parent, words)
        return plan._replace(report={**plan.report, "ended": True, "late": True})

    def _holds_saved_words(self, parent: Session) -> bool:
        """Another program may have added to the draft before it ended the session."""
        taken = (self.path.rpartition("/")[2], self._known) in parent.taken
        recorded = own_words(body_of(self._workspace.disk.read(parent.path)))
        return taken or f"\n{as_stored(self._saved_notes).strip()}\n" in f"\n{recorded}"

"""A running session as the app holds it: the timer, the notes, and when to save them."""

from tui.clock import MINUTE, SECOND, Instant
from tui.files.disk import fingerprint
from tui.files.jobs import Job, Result
from tui.files.steps import Create, Plan, Replace
from tui.study import layout
from tui.study.drafting import Autosave, plan_autosave
from tui.study.drafts import Checkpoint, Draft, draft_path, read_draft
from tui.study.notes import last_checkpoint
from tui.study.recording import plan_late_words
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
        self._known: str | None = None
        self._in_flight = False
        self._tried_at: Instant = now
        if study.open_draft:
            self._adopt(study.open_draft)

    @property
    def unsaved(self) -> bool:
        return self.notes != self._saved_notes

    def _adopt(self, draft: Draft) -> None:
        self.path, self._known = draft.file.path, draft.file.fingerprint
        self.notes = self._saved_notes = draft.notes

    def follow(self, study: Study) -> bool:
        """Take up another program's edit, unless there are words here that it would displace."""
        draft = study.open_draft if self._known is None else None
        if self.unsaved or self._in_flight:
            return False
        # Read again: the snapshot may be older than our own last save.
        draft = read_draft(self._workspace.disk.read(draft.file.path if draft else self.path))
        if draft.note is None or draft.file.fingerprint == self._known:
            return False
        changed = draft.notes != self.notes
        self._adopt(draft)
        return changed

    def save_is_due(self) -> bool:
        waited = abs(self._workspace.clock() - self._tried_at)
        if self.failure:
            return waited >= RETRY_AFTER
        return self.unsaved or waited >= CHECKPOINT_EVERY

    def autosave(self) -> Job:
        self._tried_at = self._workspace.clock()
        self.timer.tick(self._tried_at)
        self._in_flight = True
        request, unique = Autosave(self.running, self.notes, self.timer.checkpoint), nonce()

        def plan() -> Plan:
            disk = self._workspace.disk
            late = disk.exists(layout.session_path(self.running.id)) and self._plan_late(request)
            return late or plan_autosave(request, disk.read(self.path), self._known, unique)

        def settle(result: Result) -> None:
            self._in_flight = False
            self.failure = str(result.error or "")
            for step in result.applied:
                is_draft = layout.is_draft_name(step.path.rpartition("/")[2])
                if is_draft and isinstance(step, Create | Replace):
                    self.path, self._known = step.path, fingerprint(step.data)
            if result.error is None:
                self._saved_notes = request.notes

        return Job(AUTOSAVE, layout.STORE, plan, f"{AUTOSAVE} {self.running.id}", settle)

    def _plan_late(self, request: Autosave) -> Plan | None:
        """The session was ended elsewhere. Keep the words that its note lacks."""
        study = self._workspace.study()
        parent = study.history.by_id.get(self.running.id)
        if parent is None:
            return None
        words = request.notes
        if (self.path.rpartition("/")[2], self._known) in parent.taken:
            if words == self._saved_notes:
                words = ""
            elif words.startswith(self._saved_notes):
                words = words[self._saved_notes.rfind("\n") + 1 :]
        if not words.strip():
            return Plan([], "notes saved")
        plan = plan_late_words(study, self._workspace.clock(), parent, words)
        return plan._replace(report={**plan.report, "late": True})

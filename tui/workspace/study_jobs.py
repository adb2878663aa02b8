"""The writer's jobs for the study store. Each reads afresh, under the lock, and plans."""

import os
from collections.abc import Callable, Mapping, Sequence

from tui.errors import Conflict, NothingToDo, Refused
from tui.files.disk import File
from tui.files.jobs import Job
from tui.files.steps import Plan, latest_trashed
from tui.study import correcting, drafting, layout, rebuild, recording, starting, topic_edits
from tui.study.notes import Ending
from tui.study.snapshot import Study
from tui.study.topics import is_visible
from tui.workspace.workspace import Workspace


def nonce() -> str:
    return os.urandom(8).hex()


class StudyJobs:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._now = workspace.clock
        self._study = workspace.study

    @staticmethod
    def _job(label: str, plan: Callable[[], Plan]) -> Job:
        return Job(label, layout.STORE, plan)

    def _topic_id(self, query: str, study: Study | None = None) -> str:
        """With `study`, an id that only the running session or a draft has is accepted too."""
        query = query.strip()
        in_use = [study.running, study.finished, *study.drafts] if study else []
        if query.lower() in ("", "(none)"):
            return ""
        if any(item and item.topic_id == query for item in in_use):
            return query
        return self._workspace.vault().find(query).id

    def _topic_file(self, query: str) -> File:
        vault = self._workspace.vault()
        return self._workspace.disk.read(vault.sole_note(vault.find(query)).path)

    def start(self, topic: str, notes: str = "") -> Job:
        unique = nonce()

        def plan() -> Plan:
            topic_id = self._topic_id(topic)
            if not topic_id:
                raise NothingToDo("name a topic with --topic; `studydesk next` suggests some")
            return starting.plan_start(self._study(), self._now(), topic_id, unique, notes)

        return self._job("start session", plan)

    def draft(self, topic: str = "", notes: str = "") -> Job:
        unique = nonce()

        def plan() -> Plan:
            study = self._study()
            return drafting.plan_draft(
                study, self._now(), self._topic_id(topic, study), notes, unique
            )

        return self._job("save draft", plan)

    def end(self, topic: str = "", ending: Ending = recording.AS_IT_STANDS) -> Job:
        def plan() -> Plan:
            study = self._study()
            return recording.plan_end(study, self._now(), self._topic_id(topic, study), ending)

        return self._job("end session", plan)

    def save(self, draft: str, topic: str = "", ending: Ending = recording.AS_IT_STANDS) -> Job:
        def plan() -> Plan:
            study = self._study()
            return recording.plan_save(
                study, self._now(), draft, self._topic_id(topic, study), ending
            )

        return self._job("save draft as session", plan)

    def resume(self, draft: str = "", keep_gap: bool = False) -> Job:
        def plan() -> Plan:
            planned = starting.plan_resume(self._study(), self._now(), draft, keep_gap)
            if planned.report["status"] == "resumed" and self._workspace.is_being_timed:
                raise Conflict("the session is being timed in another window; go on there")
            return planned

        return self._job("resume", plan)

    def discard(self, draft: str) -> Job:
        return self._job("discard draft", lambda: drafting.plan_discard(self._study(), draft))

    def restore(self, draft: str) -> Job:
        name = draft.removesuffix(".md") + ".md"

        def plan() -> Plan:
            study = self._study()
            trashed = latest_trashed(study.trash, name)
            if trashed is None or not layout.is_draft_name(name):
                raise NothingToDo(f"there is no draft {draft} in the trash")
            return drafting.plan_restore(study, name, self._workspace.disk.read(trashed.path))

        return self._job("restore draft", plan)

    def correct(self, session: str, topic: str = "", minutes: int | None = None) -> Job:
        def plan() -> Plan:
            study = self._study()
            file = self._workspace.disk.read(study.session(session).path)
            return correcting.plan_correction(
                study, self._now(), file, self._topic_id(topic), minutes
            )

        return self._job("correct session", plan)

    def rebuild(self) -> Job:
        return self._job(
            "rebuild sessions", lambda: rebuild.plan_rebuild(self._study(), self._now())
        )

    def add_topic(
        self, title: str, difficulty: str = "intermediate", depends_on: Sequence[str] = ()
    ) -> Job:
        unique = nonce()

        def plan() -> Plan:
            vault = self._workspace.vault()
            needs = list(dict.fromkeys(vault.find(query).id for query in depends_on))
            return topic_edits.plan_add(vault, self._now(), unique, title, difficulty, needs)

        return self._job("add topic", plan)

    def adopt(self, path: str) -> Job:
        """`path` is relative to the workspace, or absolute."""
        disk, unique = self._workspace.disk, nonce()

        def plan() -> Plan:
            relative = os.path.relpath(os.path.realpath(disk.root / path), disk.root)
            if not relative.lower().endswith(".md") or not all(
                map(is_visible, relative.split("/"))
            ):
                raise Refused(f"{path} is not a visible Markdown note inside the workspace")
            return topic_edits.plan_adopt(disk.read(relative), self._now(), unique)

        return self._job("adopt note", plan)

    def review(self, topic: str, grade: int) -> Job:
        return self._job(
            "review", lambda: topic_edits.plan_review(self._topic_file(topic), self._now(), grade)
        )

    def score(self, topic: str, scores: Mapping[str, float]) -> Job:
        return self._job(
            "set scores",
            lambda: topic_edits.plan_scores(self._topic_file(topic), self._now(), scores),
        )

"""The damaged files of the study store and among the notes. Skipped sessions are not here."""

from collections import Counter

from tui.files.damage import Damage, conflict_line, damage_from, file_damage, view_damage
from tui.files.disk import UNREADABLE
from tui.study.snapshot import Study
from tui.study.topics import Vault


def study_damage(study: Study) -> list[Damage]:
    history = study.history
    found = [Damage(path, UNREADABLE, why) for path, why in history.faults]
    found += file_damage(study.marker.file, "marker-invalid", study.marker.problem)
    for draft in study.drafts:
        found += file_damage(draft.file, "draft-invalid", draft.problem)
    found += view_damage(history.index.file)
    if study.hot.file.fault or not conflict_line(history.latest_body):  # hot.md repeats that.
        found += view_damage(study.hot.file)
    return [*found, *study.other_damage]


def vault_damage(vault: Vault) -> list[Damage]:
    found = [Damage(path, UNREADABLE, why) for path, why in vault.faults]
    for note in vault.others:
        if note.problem:
            found += damage_from(note.path, "note-invalid", note.problem, note.conflict)
    uses = Counter(topic.id for topic in vault.topics)
    for topic in vault.topics:
        if topic.conflict or uses[topic.id] > 1:
            shared = f"{uses[topic.id]} notes have the id {topic.id}"
            found += damage_from(topic.path, "duplicate-id", shared, topic.conflict)
    return found

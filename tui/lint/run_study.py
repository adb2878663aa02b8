"""Running the rules over the study store and the topic notes."""

from collections.abc import Iterator

from tui.clock import Instant
from tui.files.cache import Cache
from tui.files.damage import Damage
from tui.files.disk import LEDGER_LIMIT, TOO_LARGE, File
from tui.lint.findings import Finding, inspect_files
from tui.lint.run import finished, scanned_with
from tui.lint.secret_rules import secrets_in
from tui.lint.session_rules import inspect_session, study_findings, unreadable
from tui.lint.store_rules import conflict_copies
from tui.lint.sync_rules import with_causes
from tui.lint.topic_rules import inspect_note, vault_findings
from tui.secrets.scanner import Scanner
from tui.study import layout
from tui.study.damage import study_damage, vault_damage
from tui.study.snapshot import Study
from tui.study.topics import Vault


def lint_study(
    study: Study, vault: Vault, cache: Cache, scanner: Scanner, now: Instant
) -> list[Finding]:
    def inspect(name: str, file: File) -> Iterator[Finding]:
        yield from secrets_in(name, file, scanner)
        if layout.is_session_name(name):
            yield from inspect_session(name, file)

    def inspect_other(name: str, file: File) -> Iterator[Finding]:
        yield from secrets_in(name, file, scanner)
        if file.fault and name.startswith("trash/"):
            yield unreadable(file.path, file.detail)

    def whole(file: File) -> File:
        return cache.disk.read(file.path, LEDGER_LIMIT) if file.fault == TOO_LARGE else file

    history = study.history
    sessions = {name: sig for name, sig in history.files.items() if not layout.is_draft_name(name)}
    others = cache.disk.tree(layout.FOLDER, descend=lambda name: name == "trash").files
    managed = [topic.path for topic in vault.topics]
    managed += [note.path for note in vault.others if note.mentions_palee]
    notes = {path: vault.files[path] for path in managed}
    skipped = {item.path for item in history.skipped}
    inspected = inspect_files(
        cache, "session files", layout.SESSIONS, scanned_with(scanner, sessions), inspect
    )
    found = [
        *(item for item in inspected if item.path not in skipped or item.code.startswith("MR")),
        *inspect_files(
            cache, "study files", layout.FOLDER, scanned_with(scanner, others), inspect_other
        ),
        *(
            item
            for draft in study.drafts
            for item in secrets_in(draft.name, whole(draft.file), scanner)
        ),
        *inspect_files(cache, "topic notes", "", notes, inspect_note),
        *study_findings(study, vault, now),
        *vault_findings(vault),
        *conflict_copies(layout.FOLDER, (name for name in others if "/" not in name)),
        *conflict_copies(layout.SESSIONS, (draft.name for draft in study.drafts)),
        *conflict_copies("", (topic.path for topic in vault.topics if "onflict" in topic.path)),
    ]
    damage = [*map(Damage._make, history.skipped), *study_damage(study), *vault_damage(vault)]
    return finished(with_causes(found, damage), cache.disk.read(layout.WAIVERS), scanner)

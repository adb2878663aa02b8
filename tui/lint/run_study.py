"""Running the rules over the study store and the topic notes."""

from tui.clock import Instant
from tui.files.disk import LEDGER_LIMIT, Disk
from tui.index.findings import file_findings
from tui.index.index import Index
from tui.index.parts import NOTES, STUDY
from tui.lint.findings import Finding, revived
from tui.lint.run import finished
from tui.lint.secret_rules import secrets_in
from tui.lint.session_rules import draft_findings, study_findings
from tui.lint.store_rules import conflict_copies
from tui.lint.sync_rules import with_causes
from tui.lint.topic_rules import vault_findings
from tui.markdown.damage import Damage
from tui.secrets.scanner import Scanner
from tui.study import layout
from tui.study.damage import draft_damage, study_damage, vault_damage
from tui.study.snapshot import Current, Study
from tui.study.topics.topic import Vault


def lint_study(
    study: Study, vault: Vault, index: Index, scanner: Scanner, now: Instant
) -> list[Finding]:
    """All but the drafts, which change every second and so have a run of their own."""
    skipped = {item.path for item in study.history.skipped}
    in_store = revived(file_findings(index, STUDY))
    beside = index.disk.tree(layout.FOLDER).files
    found = [
        *(item for item in in_store if item.path not in skipped or item.code.startswith("MR")),
        *revived(file_findings(index, NOTES)),
        *study_findings(study, vault, now),
        *vault_findings(vault),
        *conflict_copies(layout.FOLDER, beside),
        *conflict_copies("", (topic.path for topic in vault.topics if "onflict" in topic.path)),
    ]
    damage = [*map(Damage._make, study.history.skipped), *study_damage(study), *vault_damage(vault)]
    return finished(with_causes(found, damage), index.disk.read(layout.WAIVERS), scanner)


def lint_drafts(current: Current, vault: Vault, disk: Disk, scanner: Scanner) -> list[Finding]:
    found = [
        *draft_findings(current, vault),
        *conflict_copies(layout.SESSIONS, (draft.name for draft in current.drafts)),
    ]
    for draft in current.drafts:
        file = disk.read(draft.file.path, LEDGER_LIMIT) if draft.file.fault else draft.file
        found += secrets_in(draft.name, file, scanner)
    return finished(with_causes(found, draft_damage(current)), disk.read(layout.WAIVERS), scanner)

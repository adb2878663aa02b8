"""The files that need attention. Health lists these, and so do `status` and `cards`."""

from typing import TYPE_CHECKING, NamedTuple

from tui.files.placeholders import NOT_DOWNLOADED
from tui.index.extraction import CARDS
from tui.index.parts import FOLDERS, MEMORY, REVIEWS, STUDY
from tui.study.damage import draft_damage, study_damage, vault_damage
from tui.study.drift import find_drift
from tui.study.snapshot import Current, Study
from tui.study.topics.topic import Vault
from tui.workspace.workspace import Workspace

if TYPE_CHECKING:
    from tui.memory.snapshot import Memory

SKIPPED, DRIFTED, DAMAGED = "skipped", "drifted", "damaged"
NOTICE = "notice"  # About the app itself, and no file.


class Concern(NamedTuple):
    state: str
    path: str
    reason: str
    detail: str
    line: int = 0


def study_concerns(study: Study) -> list[Concern]:
    damage = study_damage(study)
    absent = {item.path for item in damage if item.reason == NOT_DOWNLOADED}  # No rebuild helps.
    return [
        *(Concern(SKIPPED, *skipped) for skipped in study.history.skipped),
        *(Concern(DRIFTED, *drift) for drift in find_drift(study) if drift.path not in absent),
        *(Concern(DAMAGED, *item) for item in damage),
    ]


def vault_concerns(vault: Vault) -> list[Concern]:
    return [Concern(DAMAGED, *item) for item in vault_damage(vault)]


def memory_concerns(memory: "Memory") -> list[Concern]:
    from tui.memory.damage import memory_damage

    concerns = [Concern(DRIFTED, path, "view-stale", why) for path, why in memory.drift.items()]
    return concerns + [Concern(DAMAGED, *item) for item in memory_damage(memory)]


def draft_concerns(current: Current) -> list[Concern]:
    return [Concern(DAMAGED, *item) for item in draft_damage(current)]


def card_concerns(workspace: Workspace) -> list[Concern]:
    from tui.index.card_queries import log_problems
    from tui.workspace.cards import card_rules

    lines = [
        Concern(DAMAGED, path, "bad-review-log", f"line {line}: {why}" if line else why, line)
        for path, line, why in log_problems(workspace.index)
    ]
    unused = card_rules(workspace).problems
    return lines + [Concern(DAMAGED, path, "bad-card-settings", why) for path, _, why in unused]


def review_concerns(workspace: Workspace) -> list[Concern]:
    """For a command, which loads nothing about cards until there is a log."""
    if not workspace.disk.exists(FOLDERS[REVIEWS].rstrip("/")):
        return []
    workspace.refresh(REVIEWS, layers=CARDS)
    return card_concerns(workspace)


def concerns_in(workspace: Workspace, area: str) -> list[Concern]:
    """For the app, which has the skipped sessions and the drafts at hand already."""
    if area == MEMORY:
        return memory_concerns(workspace.memory())
    if area != STUDY:
        return card_concerns(workspace)
    found = [*study_concerns(workspace.study()), *vault_concerns(workspace.vault())]
    return [concern for concern in found if concern.state != SKIPPED]

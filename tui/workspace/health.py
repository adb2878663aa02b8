"""The state of both stores: as `status` reports it, and as rows that need attention."""

from typing import Any, NamedTuple

from tui.files.placeholders import NOT_DOWNLOADED
from tui.memory.budget import headroom_lines
from tui.memory.damage import memory_damage
from tui.memory.snapshot import Memory, contradiction_rows
from tui.study.damage import study_damage, vault_damage
from tui.study.drafts import Draft
from tui.study.drift import find_drift
from tui.study.snapshot import Study
from tui.study.topics import Vault
from tui.text import count

SKIPPED, DRIFTED, DAMAGED = "skipped", "drifted", "damaged"


class Concern(NamedTuple):
    state: str
    path: str
    reason: str
    detail: str
    line: int = 0


def all_concerns(
    study: Study | None = None, vault: Vault | None = None, memory: Memory | None = None
) -> list[Concern]:
    """All that needs attention in the parts given. `status` and Health list exactly these."""
    return [
        *(study_concerns(study) if study else ()),
        *(vault_concerns(vault) if vault else ()),
        *(memory_concerns(memory) if memory else ()),
    ]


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


def memory_concerns(memory: Memory) -> list[Concern]:
    concerns = [Concern(DRIFTED, path, "view-stale", why) for path, why in memory.drift.items()]
    return concerns + [Concern(DAMAGED, *item) for item in memory_damage(memory)]


def counted_line(confirmed: int, seen: int) -> str:
    return f"{confirmed:,} of {count(seen, 'session')} counted"


def _in_state(concerns: list[Concern], state: str) -> list[dict[str, str]]:
    return [
        {"file": concern.path, "reason": concern.reason, "detail": concern.detail}
        for concern in concerns
        if concern.state == state
    ]


def _draft_status(study: Study, draft: Draft) -> dict[str, Any]:
    return {
        "file": draft.file.path,
        "draft_id": draft.id,
        "topic_id": draft.topic_id or None,
        "started_at": draft.started_at or None,
        "running": draft in study.own_drafts,
    }


def sessions_status(study: Study, vault: Vault | None = None) -> dict[str, Any]:
    running, concerns = study.running, all_concerns(study, vault)
    return {
        "seen": study.history.seen,
        "confirmed": len(study.history.sessions),
        "running": running
        and {
            "session_id": running.id,
            "topic_id": running.topic_id,
            "started_at": running.started_at,
        },
        "drafts": [_draft_status(study, draft) for draft in study.drafts],
        **{state: _in_state(concerns, state) for state in (SKIPPED, DRIFTED, DAMAGED)},
    }


def memory_status(memory: Memory) -> dict[str, Any]:
    return {
        "store_present": memory.present,
        "pages": len(memory.listed),
        "by_class": [{"class": name, "count": number} for name, number in memory.by_class()],
        "last_ingest": memory.registry.last_ingest,
        "contradictions": contradiction_rows(memory.pages.values()),
        "drift": list(memory.drift.values()),
        "headroom": headroom_lines(memory.coverage, memory.budget),
        DAMAGED: _in_state(all_concerns(memory=memory), DAMAGED),
    }

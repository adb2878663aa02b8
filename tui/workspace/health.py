"""The state of both stores: as `status` reports it, and as rows that need attention."""

from typing import Any, NamedTuple

from tui.memory import layout as memory_layout
from tui.memory.budget import headroom_lines
from tui.memory.snapshot import Memory, contradiction_rows
from tui.study import layout
from tui.study.drafts import Draft
from tui.study.drift import find_drift
from tui.study.snapshot import Study
from tui.text import count

SKIPPED, DRIFTED, DAMAGED = "skipped", "drifted", "damaged"


class Concern(NamedTuple):
    state: str
    path: str
    reason: str
    detail: str
    line: int = 0


def study_concerns(study: Study) -> list[Concern]:
    history = study.history
    concerns = [Concern(SKIPPED, *skipped) for skipped in history.skipped]
    concerns += [Concern(DRIFTED, *drift) for drift in find_drift(study)]
    concerns += [Concern(DAMAGED, path, "unreadable", why) for path, why in history.faults]
    if study.marker.file.exists and study.marker.problem:
        concerns.append(Concern(DAMAGED, layout.MARKER, "marker-invalid", study.marker.problem))
    damaged = (draft for draft in study.drafts if draft.problem)
    return concerns + [Concern(DAMAGED, d.file.path, "draft-invalid", d.problem) for d in damaged]


def memory_concerns(memory: Memory) -> list[Concern]:
    concerns = [Concern(DRIFTED, path, "view-stale", why) for path, why in memory.drift.items()]
    concerns += [Concern(DAMAGED, path, "unreadable", why) for path, why in memory.faults]
    if damage := memory.registry.damage:
        line = memory.registry.line
        concerns.append(Concern(DAMAGED, memory_layout.REGISTRY, "registry-invalid", damage, line))
    damaged = (page for page in memory.pages.values() if page.problem)
    return concerns + [Concern(DAMAGED, p.path, "page-invalid", p.problem) for p in damaged]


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


def sessions_status(study: Study) -> dict[str, Any]:
    running, concerns = study.running, study_concerns(study)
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
        DAMAGED: _in_state(memory_concerns(memory), DAMAGED),
    }

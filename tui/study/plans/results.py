"""What the study store's plans report. The fields are the released JSON keys."""

from typing import NamedTuple


class Started(NamedTuple):
    status: str
    active_topic: str
    last_session: str | None
    updated_at: str
    ai_provider_configured: bool
    working_memory: str
    warnings: list[str]
    session_id: str
    started_at: str
    draft_path: str | None


class Drafted(NamedTuple):
    draft_id: str
    topic_id: str
    started_at: str
    draft_path: str
    status: str = "drafted"


class Discarded(NamedTuple):
    draft_id: str
    trash_path: str
    status: str = "discarded"


class DraftRestored(NamedTuple):
    draft_id: str
    draft_path: str
    status: str = "restored"


class Recorded(NamedTuple):
    session_id: str
    topic_id: str
    started_at: str
    ended_at: str
    duration_minutes: int
    session_path: str
    consumed_drafts: list[str]
    warnings: list[str]
    clamped: bool
    continues: str | None
    draft_cleanup_failures: tuple[str, ...] = ()
    status: str = "recorded"


class AlreadyRecorded(NamedTuple):
    session_id: str
    topic_id: str
    session_path: str
    message: str
    status: str = "already_recorded"


Ended = Recorded | AlreadyRecorded


class Corrected(NamedTuple):
    session_id: str
    topic_id: str
    duration_minutes: int
    status: str = "corrected"


class TopicNote(NamedTuple):
    status: str
    topic_id: str
    title: str
    path: str


class Reviewed(NamedTuple):
    topic_id: str
    title: str
    topic_mastery: float
    warnings: list[str]
    ease_factor: float
    interval_days: int
    repetition: int
    lapses: int
    last_quality: int
    last_reviewed_at: str
    due_at: str
    status: str = "reviewed"


class Scored(NamedTuple):
    topic_id: str
    conceptual: float
    practical: float
    debug: float
    feynman: float
    topic_mastery: float
    assessed_at: str
    status: str = "scored"


class Cancelled(NamedTuple):
    topic_id: str
    drafts: list[str]  # Now in the trash.
    status: str = "cancelled"


class Moved(NamedTuple):
    status: str
    session_id: str
    path: str  # Where it is now.


class AdoptedNote(NamedTuple):
    path: str
    topic_id: str
    title: str


class SkippedNote(NamedTuple):
    path: str
    reason: str


class Adoption(NamedTuple):
    """The last three fields are set when one note was named."""

    status: str
    adopted: list[AdoptedNote]
    skipped: list[SkippedNote]
    topic_id: str | None = None
    title: str | None = None
    path: str | None = None


class Imported(NamedTuple):
    created: list[str]
    updated: list[str]
    warnings: list[str]
    status: str = "imported"

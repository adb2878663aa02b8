"""The recorded sessions, and what can be asked of them."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from tui.clock import DAY, Instant, utc
from tui.files.disk import Listing, digest
from tui.study.drafts import Draft
from tui.study.sessions import Session, Skipped
from tui.study.timing import CLOCK_SKEW, StartKey
from tui.study.views import View


def derive_id(at: Instant | None, *seed: object) -> str:
    return f"S-{utc(at or 0):%Y%m%dT%H%M%S}-{digest(*seed)[:8]}"


def sitting_id(topic_id: str, start: StartKey) -> str:
    """The id of a session that has no marker to give it one."""
    return derive_id(start if isinstance(start, int) else None, topic_id, start)


@dataclass(frozen=True, eq=False)
class History:
    sessions: tuple[Session, ...]  # Newest first.
    skipped: tuple[Skipped, ...]
    index: View
    latest_body: str
    files: Listing  # Every Markdown file in the sessions folder.
    faults: tuple[tuple[str, str], ...]

    @property
    def seen(self) -> int:
        return len(self.sessions) + len(self.skipped)

    @property
    def latest(self) -> Session | None:
        return self.sessions[0] if self.sessions else None

    @cached_property
    def last_ended(self) -> Session | None:
        return max(self.sessions, key=lambda session: session.end or 0, default=None)

    @cached_property
    def by_id(self) -> dict[str, Session]:
        declared = {s.declared_id: s for s in self.sessions if s.declared_id}
        return declared | {s.id: s for s in self.sessions}

    @cached_property
    def _takers(self) -> dict[tuple[str, str | None], Session]:
        takers: dict[tuple[str, str | None], Session] = {}
        for session in self.sessions:
            for name, sha256 in session.taken:
                takers[name, sha256] = takers[name, None] = session
        return takers

    def took(self, name_and_hash: tuple[str, str | None]) -> bool:
        return name_and_hash[1] is not None and name_and_hash in self._takers

    def recording_of(self, draft: Draft) -> Session | None:
        """The note that holds exactly this draft."""
        if draft.file.fault:
            return None
        return self._takers.get((draft.name, draft.file.fingerprint))

    def origin_of(self, draft: Draft) -> Session | None:
        """The note that was written for this draft's session, with or without its last words."""
        return self._takers.get((draft.name, None)) or self.by_id.get(draft.for_session)

    def of_sitting(self, topic_id: str, start: StartKey) -> Session | None:
        """The last note that counted minutes from this topic and stored start."""
        notes = [s for s in self.sessions if s.stored_start == start and s.topic_id == topic_id]
        counted = (s for s in notes if not s.continues and start != "")
        return max(counted, key=lambda s: s.end or 0, default=None)

    def ended_by_palee(self, topic_id: str, start: Instant) -> Session | None:
        """A note by PALEE that counts the time from this start, as far as its clamp allows."""
        for session in self.sessions:
            if session.by_palee and session.topic_id == topic_id and session.start and session.end:
                counted_from = max(start, session.end - DAY)
                if session.start - CLOCK_SKEW <= counted_from < session.end:
                    return session
        return None

    def usable_id(self, wanted: str) -> str:
        """`wanted`, or a stand-in when a file that is no confirmed session has that name."""
        return next(i for i in _ids_from(wanted) if i in self.by_id or f"{i}.md" not in self.files)

    def free_id(self, wanted: str) -> str:
        taken = (self.by_id, {os.path.splitext(name)[0] for name in self.files})
        return next(i for i in _ids_from(wanted) if not any(i in names for names in taken))


def _ids_from(wanted: str) -> Iterator[str]:
    yield wanted
    for attempt in count(1):
        yield f"{wanted.rpartition('-')[0]}-{digest(wanted, attempt)[:8]}"

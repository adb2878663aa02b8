"""Ranking by words, with FTS5."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from tui.index.index import Index
from tui.index.tokens import MARK_END, MARK_START, as_written, normal
from tui.search.query import Attempt, parse_query
from tui.text import folded, one_line

PAGE, SESSION, NOTE = KINDS = ("page", "session", "note")
TOPIC = "topic"  # A note that is a topic is found among the notes, and given this kind.

_TABLES = {PAGE: "page_text", SESSION: "session_text", NOTE: "note_text"}
_WEIGHTS = "6.0, 4.0, 1.0"
_NAMED_LEAD = 1000  # Puts a note above all others when its name or alias is what was typed.


class Match(NamedTuple):
    kind: str
    path: str
    score: float
    snippet: str  # The matched words lie between MARK_START and MARK_END.

    @property
    def plain_snippet(self) -> str:
        return self.snippet.replace(MARK_START, "").replace(MARK_END, "")


def search(
    index: Index, text: str, kinds: Sequence[str], limit: int, *, question: bool = False
) -> list[Match]:
    query = parse_query(text)
    if not query.terms and not query.filters:
        return []
    kinds = [kind for kind in kinds if kind == PAGE or not query.filters]
    attempts = [Attempt("")]
    if query.terms:
        attempts = query.any_term() if question else query.all_terms()
    name = folded(one_line(normal(text)))
    found: dict[int, Match] = {}
    for attempt in attempts:  # Each adds weaker matches below those of the one before.
        if len(found) >= limit:
            break
        ranked = [
            (score, path, kind, row)
            for kind in kinds
            for row, path, score in _rank(index, kind, attempt, query.filters, name, limit)
            if row not in found
        ]
        for score, path, kind, row in heapq.nsmallest(limit - len(found), ranked):
            snippet = _snippet(index, _TABLES[kind], row, attempt.expression)
            topic = "SELECT id IS NOT NULL AND NOT is_dropped FROM topics WHERE file = ?"
            is_topic = index.db.value(topic, row)
            found[row] = Match(TOPIC if is_topic else kind, index.real(path), abs(score), snippet)
    return list(found.values())


def _rank(
    index: Index, kind: str, attempt: Attempt, filters: dict[str, str], name: str, limit: int
) -> list[tuple[int, str, float]]:
    table, conditions = _TABLES[kind], ["true"]
    if attempt.expression:
        conditions.append(f"{table} MATCH :expression")
    if attempt.containing:
        conditions.append("title || ' ' || recall || ' ' || body LIKE '%' || :containing || '%'")
    if "class" in filters:
        conditions.append("instr(classes, ' ' || :class || ' ')")
    if "domain" in filters:
        conditions.append("domain = :domain")
    score = f"bm25({table}, {_WEIGHTS})" if attempt.expression else "0.0"
    if kind == NOTE:
        score += f" - iif(id IN (SELECT file FROM called WHERE words = :name), {_NAMED_LEAD}, 0)"
    sql = (
        f"SELECT id, path, {score} FROM {table} CROSS JOIN files ON id = {table}.rowid "
        f"WHERE {' AND '.join(conditions)} ORDER BY 3, 2 LIMIT :limit"
    )
    values = {**filters, **attempt._asdict(), "name": name, "limit": min(limit, 1 << 62)}
    return index.db.connection.execute(sql, values).fetchall()


def _snippet(index: Index, table: str, row: int, expression: str) -> str:
    if expression:
        sql = f"SELECT snippet({table}, 2, ?, ?, '…', 24) FROM {table}(?) WHERE rowid = ?"
        found = index.db.value(sql, MARK_START, MARK_END, expression, row)
    else:
        found = index.db.value(f"SELECT substr(body, 1, 160) FROM {table} WHERE rowid = ?", row)
    return one_line(as_written(found or "")).lstrip("# ")

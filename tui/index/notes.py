"""Notes by name, folder and tag. Only the rows that are asked for leave the database."""

import json
import re
from array import array
from typing import NamedTuple

from tui.index.index import Index
from tui.index.parts import storable
from tui.text import folded, one_line

_LONGEST_QUERY = 80


class Named(NamedTuple):
    path: str
    name: str  # The file's name, or the alias that matched.
    is_alias: bool
    is_unique: bool  # No other file has this file's name.


def named(index: Index, typed: str, limit: int) -> list[Named]:
    """The very name first, then those that begin with it, hold it, or hold its letters in order."""
    wanted = folded(one_line(storable(typed, index.scanner)))[:_LONGEST_QUERY].removesuffix(".md")
    letters = (re.sub(r"[%_\\]", r"\\\g<0>", letter) for letter in wanted.replace(" ", ""))
    words = wanted.split()
    in_path = " AND ".join(["true", *(f"instr(place, ?{n})" for n in range(4, 4 + len(words)))])
    sql = f"""
        SELECT path, name, is_alias,
            (SELECT count(*) FROM files AS alike WHERE alike.key = files.key) = 1
        FROM (
            SELECT file, name, is_alias, length(words) AS size, words, CASE
                WHEN place LIKE '.abcd/%' AND ?1 = '' THEN 4
                WHEN instr(words, ?1) = 1 THEN 0 WHEN instr(words, ?1) THEN 1
                WHEN {in_path} THEN 2 ELSE 3 END AS closeness
            FROM called WHERE words LIKE ?2 ESCAPE '\\' OR ({in_path})
            ORDER BY closeness, size, words LIMIT ?3
        ) JOIN files ON id = file ORDER BY closeness, size, words, is_alias, path
    """
    rows = index.db.rows(sql, wanted, f"%{'%'.join(letters)}%", limit, *words)
    best: dict[str, Named] = {}
    for path, name, is_alias, is_unique in rows:
        best.setdefault(path, Named(index.real(path), name, bool(is_alias), bool(is_unique)))
    return list(best.values())


def branches(index: Index, by_tag: bool) -> dict[str, int]:
    """Each folder or tag, and how many notes are directly under it."""
    sql = "SELECT branch, count(*) FROM shelved WHERE is_tag = ? GROUP BY branch"
    return dict(index.db.rows(sql, by_tag))


def under(index: Index, by_tag: bool, branch: str) -> "array[int]":
    sql = (
        "SELECT json_group_array(file) FROM "
        "(SELECT file FROM shelved WHERE is_tag = ? AND branch = ? ORDER BY rank)"
    )
    return array("q", json.loads(index.db.value(sql, by_tag, branch)))

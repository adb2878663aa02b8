"""What was worked out from all the files of one part, kept until any of them changes."""

import pickle
from typing import Any

from tui.files.disk import digest
from tui.index.database import packed, unpacked
from tui.index.index import Index


def signature_of(index: Index, part: str) -> str | None:
    """For a part that has just been swept. None if a change to it could go unseen."""
    sql = (
        "SELECT group_concat(path || '/' || signature), count(*) = count(signature) "
        "FROM files WHERE part = ?"
    )
    ((files, all_trusted),) = index.db.rows(sql, part)
    return digest(files) if files and all_trusted and not index.faults(part) else None


def kept(index: Index, part: str, signature: str | None) -> Any:
    sql = "SELECT summary FROM summaries WHERE part = ? AND signature = ?"
    summary = index.db.value(sql, part, signature)
    return summary and pickle.loads(unpacked(summary))


def keep(index: Index, part: str, signature: str, redacted_summary: object) -> None:
    summary = packed(pickle.dumps(redacted_summary))
    index.db.rows("REPLACE INTO summaries VALUES (?, ?, ?)", part, signature, summary)

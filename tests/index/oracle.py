"""What a plain scan of every file says, to hold the index against."""

from tui.files.disk import Disk
from tui.index import stores
from tui.index.memory_store import read_memory
from tui.index.passages import NUMBER_BITS
from tui.markdown.source import source_links
from tui.memory import layout as memory_layout
from tui.memory.pages.page import read_page
from tui.notes.paths import list_notes
from tui.study import layout
from tui.study.sessions.confirmed import CONFLICT_COPY, Session, newest_first, read_session
from tui.study.topics.topic import Topic, read_topic


def scanned(root):
    disk = Disk(root)
    files = {
        name: disk.read(f"{layout.SESSIONS}/{name}") for name in layout.list_sessions(disk).files
    }
    read = [
        read_session(name, file) for name, file in files.items() if layout.is_session_name(name)
    ]
    skipped = {found.path: found.reason for found in read if not isinstance(found, Session)}
    sessions = [found for found in read if isinstance(found, Session)]
    counted = {session.id: session for session in sessions if not session.declared_id}
    for session in sorted(sessions, key=lambda session: (len(session.id), session.id)):
        if session.declared_id in counted:
            skipped[session.path] = CONFLICT_COPY
        else:
            counted[session.id] = session
    notes = {path: disk.read(path) for path in list_notes(disk).files}
    topics = sorted(read_topic(path, file) for path, file in notes.items())
    pages = {
        name: disk.read(memory_layout.store_path(name))
        for name in sorted(memory_layout.list_store(disk).files)
        if memory_layout.is_page(name)
    }
    linking = [*notes.values(), *files.values(), *pages.values()]
    return {
        "sessions": newest_first(counted.values()),
        "skipped": skipped,
        "drafts": sorted(filter(layout.is_draft_name, files)),
        "topics": tuple(found for found in topics if isinstance(found, Topic)),
        "damaged notes": [f.path for f in topics if not isinstance(f, Topic) and f.problem],
        "pages": {name: read_page(name, file) for name, file in pages.items()},
        "links": sorted((f.path, link.target) for f in linking for link in source_links(f.text)),
        "searchable": sorted(file.path for file in linking),
    }


def indexed(index):
    """The same, from the index alone."""
    current, vault = stores.read_current(index), stores.read_vault(index)
    texts = " UNION ALL ".join(
        f"SELECT DISTINCT rowid >> {NUMBER_BITS} AS file FROM {kind}_text"
        for kind in ("page", "session", "note")
    )
    return {
        "sessions": current.history.sessions,
        "skipped": {item.path: item.reason for item in current.history.skipped},
        "drafts": [draft.name for draft in current.drafts],
        "topics": vault.topics,
        "damaged notes": [note.path for note in vault.others],
        "pages": read_memory(index).pages,
        "links": sorted(
            index.db.rows("SELECT path, target FROM links LEFT JOIN files ON id = file")
        ),
        "searchable": sorted(
            index.db.column(f"SELECT path FROM ({texts}) AS t LEFT JOIN files ON id = t.file")
        ),
    }

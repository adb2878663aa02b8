"""Files that notes link to and that are not notes: where they are, and which may be opened."""

import posixpath

from tui.files.disk import Disk
from tui.notes.links import name_key, resolve
from tui.notes.paths import is_note_folder

# What a viewer shows and never runs. Anything else could be a program.
_VIEWABLE = {
    *("png", "jpg", "jpeg", "gif", "svg", "webp", "bmp", "avif", "heic", "tif", "tiff"),
    *("mp3", "wav", "m4a", "ogg", "opus", "flac", "mp4", "webm", "ogv", "mov", "mkv"),
    *("pdf", "epub", "djvu", "txt", "csv", "docx", "xlsx", "pptx", "odt", "ods", "odp"),
}


def is_viewable(path: str) -> bool:
    return posixpath.splitext(path)[1][1:].lower() in _VIEWABLE


def find_attachment(disk: Disk, target: str, source: str, markdown: bool) -> str | None:
    """The index lists only notes, so this walks the folders."""
    key = name_key(target)
    files = disk.tree("", is_note_folder, lambda name: name_key(name) == key).files
    return resolve(target, source, files, markdown=markdown)

"""EPUB and DOCX, which are both ZIP archives of XML."""

import io
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree
from w3lib.encoding import html_to_unicode

from tui.errors import Refused, StudydeskError
from tui.markdown.lines import first_line
from tui.memory.sources.details import Document, Progress, chosen_numbers, read_details
from tui.memory.sources.formats import PACKED_LIMIT, check_text_length
from tui.memory.sources.marks import mark
from tui.memory.sources.markup import as_markdown
from tui.text import size

_ENCRYPTED = 1  # A ZIP member's flag.
_NUMBERED = re.compile(r"(?i)(?:chapter\s+)?([0-9]{1,3})\b")


@contextmanager
def _opened(data: bytes, kind: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > 2 * PACKED_LIMIT:
                raise Refused(f"it unpacks to more than the {size(2 * PACKED_LIMIT)} limit")
            if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
                raise Refused("it has a password; save a copy without one")
            yield archive
    except (StudydeskError, ImportError):
        raise
    except Exception:  # A damaged archive can fail anywhere in its parsers.
        raise Refused(f"it is damaged or cut short, or is not {kind}") from None


def _xml(archive: ZipFile, name: str) -> Any:
    return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))


def _dublin_core(metadata: Any) -> Iterator[tuple[str, str]]:
    for node in metadata.iter(etree.Element):
        name = (node.get("property") or etree.QName(node).localname).rpartition(":")[2]
        if not any(value == "modification" for value in node.attrib.values()):
            yield "date" if name == "created" else f"dc.{name}", node.text or node.get("href")


def read_epub(data: bytes, ranges: str, progress: Progress) -> Document:
    with _opened(data, "an EPUB book") as archive:
        path = _xml(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package, locked = _xml(archive, path), set()
        if "META-INF/encryption.xml" in archive.namelist():
            references = _xml(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
            locked = {unquote(reference.get("URI")) for reference in references}
        files = {item.get("id"): unquote(item.get("href")) for item in package.iter("{*}item")}
        spine = [files[item.get("idref")] for item in package.iter("{*}itemref")]
        chapters, length = [], 0
        for done, name in enumerate(spine, 1):
            member = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            if member in locked:
                raise Refused("the book is locked with DRM")
            check_text_length(archive.getinfo(member).file_size)
            if text := as_markdown(html_to_unicode(None, archive.read(member))[1]):
                chapters.append(text)
            length += len(text)
            check_text_length(length)
            progress("reading chapters", done, len(spine))
        details = read_details(_dublin_core(package.find("{*}metadata")))
    named = list(zip(_chapter_names(chapters), chapters, strict=True))
    if ranges:
        last = max((int(name) for name, _ in named if name.isdecimal()), default=0)
        chosen = set(map(str, chosen_numbers(ranges, last, "chapter")))
        named = [(name, text) for name, text in named if name in chosen]
    return Document(
        "\n".join(f"{mark(f'ch. {name}')}\n\n{text}\n" for name, text in named), details
    )


def _chapter_names(chapters: list[str]) -> Iterator[str]:
    """The book's own numbers, and titles for what it leaves unnumbered; else places in order."""
    titles = [first_line(text) if text.startswith("#") else "" for text in chapters]
    numbers = [int(found[1]) if (found := _NUMBERED.match(title)) else 0 for title in titles]
    if 1 not in numbers or 2 not in numbers:
        yield from map(str, range(1, len(chapters) + 1))
        return
    last, name = 0, "front"
    for title, number in zip(titles, numbers, strict=True):
        if number in (last + 1, last + 2) or (number == last > 0 and name.isdecimal()):
            last, name = number, str(number)
        else:  # A file with no heading goes on with the one before.
            name = " ".join(re.findall(r"[^\W\d]+", title)[:5])[:40].strip() or name
        yield name


def read_docx(data: bytes) -> Document:
    import mammoth

    with _opened(data, "a Word document") as archive:
        has_core = "docProps/core.xml" in archive.namelist()
        stated = list(_dublin_core(_xml(archive, "docProps/core.xml"))) if has_core else []
        converted = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map="p[style-name='Title'] => h1:fresh",
            convert_image=lambda image: [],
        )
        check_text_length(len(converted.value))
        return Document(as_markdown(converted.value) + "\n", read_details(stated))

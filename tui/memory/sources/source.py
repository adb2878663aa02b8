"""Turning a file's bytes into a source: its text, hash, licence and citation."""

import io
import logging
import os
import re
import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from tui.errors import Refused
from tui.files.disk import MIB, read_regular
from tui.memory.pages import schema
from tui.memory.pages.hashing import source_hash
from tui.memory.sources.licences import UNKNOWN, declared_licence
from tui.text import one_line, size, unix_newlines

TEXT_LIMIT = 10 * MIB
PDF_LIMIT = 100 * MIB
WEB_EXTRA = 'needs the web extra: run `pip install ".[web]"` in the studydesk checkout'


@dataclass(frozen=True)
class Source:
    text: str  # Before redaction.
    origin: str
    title: str
    source_class: str = "external_article"
    licence: str = UNKNOWN
    author: str = UNKNOWN
    extension: str = ".txt"
    keep_original: bool = False
    session: str = ""  # The study session that the text is the notes of.
    guessed_encoding: str = ""

    @cached_property
    def hash(self) -> str:
        return source_hash(self.text)

    def entry(self, day: str) -> schema.Entry:
        citation = {
            "type": "knowledge",
            "origin": self.origin,
            "title": self.title,
            "author": self.author,
            "year": int(day[:4]),
            "ingested_at": day,
            "ingested_by": "studydesk memory ingest",
            **({"session": self.session} if self.session else {}),
        }
        return {
            "class": self.source_class,
            "citation": citation,
            "licence": self.licence,
            "source_hash": self.hash,
            "ingested_at": day,
        }


def file_source(location: str, root: Path, encoding: str = "") -> Source:
    real = os.path.realpath(os.path.expanduser(location))
    name, suffix = os.path.basename(real), os.path.splitext(real)[1].lower()
    data = (
        read_regular(real, PDF_LIMIT if suffix == ".pdf" else TEXT_LIMIT, location).required().data
    )
    origin, name = (
        os.fsencode(p).decode(errors="replace") for p in (os.path.relpath(real, root), name)
    )
    kind = {".pdf": "pdf", ".html": "html", ".htm": "html", ".xhtml": "html"}.get(suffix, "text")
    extension = suffix if re.fullmatch(r"\.[a-z0-9]{1,10}", suffix) else ".txt"
    return extract(data, kind, Source("", origin, name, extension=extension), encoding)


def extract(data: bytes, kind: str, blank: Source, encoding: str = "") -> Source:
    """Fill in a source from its bytes. `kind` is "pdf", "html" or "text"."""
    label = blank.origin
    if kind == "pdf" or data.startswith(b"%PDF-"):
        raw = text = _pdf_text(data, label)
        blank = replace(blank, source_class="external_pdf", extension=".txt")
    else:
        raw, guessed = _decode(data, label, encoding)
        text, blank = raw, replace(blank, guessed_encoding=guessed)
        if kind == "html":
            text, title = _html_text(raw, label)
            blank = replace(blank, title=title or blank.title, extension=".md")
    if not text.strip():
        raise Refused(f"{label}: it holds no text")
    text = text.encode("utf-8", "replace").decode()
    return replace(blank, text=text, licence=declared_licence(unix_newlines(raw)) or blank.licence)


def _decode(data: bytes, label: str, encoding: str) -> tuple[str, str]:
    """The text, and its encoding if that had to be guessed."""
    guessed = "" if encoding or _is_utf8(data) else _guess(data)
    try:
        text = data.decode(encoding or guessed or "utf-8")
    except LookupError:
        raise Refused(f'"{encoding}" is not a known text encoding') from None
    except UnicodeError:
        if encoding:
            raise Refused(f"{label}: it is not valid {encoding}") from None
        raise Refused(f"{label}: it is a binary file; if it is text, give --encoding") from None
    if "\0" in text:
        raise Refused(f"{label}: it holds NUL characters, so it is taken for a binary file")
    return text.removeprefix("\ufeff"), guessed


def _is_utf8(data: bytes) -> bool:
    """UTF-8 is never guessed at: a guess misreads some, such as a note that mentions a charset."""
    return b"\0" not in data and data.decode(errors="ignore").encode() == data


def _guess(data: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    return best.encoding if best else ""


def _html_text(markup: str, label: str) -> tuple[str, str]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About its own downloader, which is unused.
            import trafilatura
    except ImportError:
        raise Refused(f"{label}: reading HTML {WEB_EXTRA}") from None
    if not re.search(r"(?i)<html\b", markup):  # The tag is optional, but not to trafilatura.
        markup = f"<html>{markup}</html>"
    text = trafilatura.extract(markup, output_format="markdown", include_comments=False)
    return text or "", one_line(trafilatura.extract_metadata(markup).title or "")


def _pdf_text(data: bytes, label: str) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    pages, length = [], 0
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            pages.append(page.extract_text().replace("\0", ""))
            length += len(pages[-1])
            if length > TEXT_LIMIT:
                break
    except (pypdf.errors.FileNotDecryptedError, pypdf.errors.DependencyError):
        raise Refused(f"{label}: the PDF is encrypted; save a copy without a password") from None
    except Exception:  # A damaged PDF can fail anywhere in the parser.
        raise Refused(f"{label}: the PDF is damaged, or is not a PDF") from None
    if length > TEXT_LIMIT:
        raise Refused(f"{label}: its text is larger than the {size(TEXT_LIMIT)} limit")
    if not any(page.strip() for page in pages):
        raise Refused(
            f"{label}: the PDF has no text layer, as a scan has none; run OCR on it first"
        )
    return "\n\n".join(pages) + "\n"

"""A PDF's text layer, page by page, with its bookmarks and metadata."""

import contextlib
import io
import logging
import re
from collections.abc import Iterator
from typing import Any

import pypdf

from tui.errors import Refused, StudydeskError
from tui.memory.pages.hashing import source_hash
from tui.memory.sources.details import Document, Progress, chosen_numbers, read_details
from tui.memory.sources.formats import check_text_length
from tui.memory.sources.marks import mark
from tui.text import one_line

_SPACE_WIDTH = 100  # For fonts with no space, as TeX's. At the default, words run together.
_XMP_NAMES = ("doi", "url", "license", "WebStatement")


def read_pdf(data: bytes, ranges: str, progress: Progress) -> Document:
    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    pages: dict[int, str] = {}
    hashed: list[str] = []  # The text as pypdf gives it by default, by which stores know a PDF.
    try:
        reader, length = pypdf.PdfReader(io.BytesIO(data)), 0
        numbers = chosen_numbers(ranges, len(reader.pages), "page")
        for number in numbers:
            page = reader.pages[number - 1]
            pages[number] = page.extract_text(space_width=_SPACE_WIDTH).replace("\0", "")
            hashed.append(page.extract_text().replace("\0", ""))
            length += len(pages[number])
            check_text_length(length)
            progress("reading pages", len(pages), len(numbers))
    except pypdf.errors.FileNotDecryptedError:
        raise Refused("the PDF is encrypted; save a copy without a password") from None
    except pypdf.errors.DependencyError:
        raise ImportError from None
    except StudydeskError:
        raise
    except Exception:  # A damaged PDF can fail anywhere in the parser.
        raise Refused("the PDF is damaged, or is not a PDF") from None
    blank = [number for number, text in pages.items() if not text.strip()]
    if len(blank) == len(pages):
        raise Refused("the PDF has no text layer, as a scan has none; run OCR on it first")
    # Damage in what follows costs a detail, and not the text.
    labels = dict(enumerate(_salvaged(_labels(reader)), 1))
    scanned = sum(any(_salvaged(_drawings(reader, number))) for number in blank)
    unread = len(blank) if scanned or 2 * len(blank) > len(pages) else 0
    warning = f"{unread} of {len(pages)} pages have no text layer; if they are scans, run OCR first"
    return Document(
        "\n".join(f"{mark(f'p. {labels.get(n, n)}')}\n{text}\n" for n, text in pages.items()),
        read_details([*_salvaged(_xmp(reader)), *_salvaged(_info(reader))]),
        tuple(_salvaged(_bookmarks(reader, set(pages)))),
        source_hash("\n\n".join(hashed) + "\n"),
        (warning,) if unread else (),
    )


def _salvaged(items: Iterator[Any]) -> list[Any]:
    found: list[Any] = []
    with contextlib.suppress(Exception):
        found.extend(items)
    return found


def _labels(reader: pypdf.PdfReader) -> Iterator[str]:
    """The numbers that are printed on the pages, which a citation gives."""
    for number, label in enumerate(reader.page_labels, 1):
        yield label if re.fullmatch(r"[\w.-]{1,20}", label) else str(number)


def _drawings(reader: pypdf.PdfReader, number: int) -> Iterator[bool]:
    """A page that was left blank on purpose holds no picture."""
    yield len(reader.pages[number - 1].images) > 0


def _bookmarks(reader: pypdf.PdfReader, numbers: set[int]) -> Iterator[str]:
    """Those of the highest level that has several on the chosen pages."""
    level: list[Any] = reader.outline
    titles: list[str] = []
    while level and len(titles) < 2:
        entries = [item for item in level if not isinstance(item, list)]
        places = ((item.title, reader.get_destination_page_number(item)) for item in entries)
        titles += [one_line(title) for title, at in places if at is not None and at + 1 in numbers]
        level = [inner for item in level if isinstance(item, list) for inner in item]
    yield from titles


def _xmp(reader: pypdf.PdfReader) -> Iterator[tuple[str, Any]]:
    if xmp := reader.xmp_metadata:
        yield "dc.title", list((xmp.dc_title or {}).values())
        yield "dc.creator", xmp.dc_creator
        yield "dc.identifier", xmp.dc_identifier
        yield "dc.rights", list((xmp.dc_rights or {}).values())
        for name in _XMP_NAMES:
            for node in xmp.rdf_root.getElementsByTagNameNS("*", name):
                text = getattr(node.firstChild, "data", "") or node.getAttribute("rdf:resource")
                yield "rights" if name == "WebStatement" else name, text
        yield "dc.date", [str(date) for date in xmp.dc_date or ()]


def _info(reader: pypdf.PdfReader) -> Iterator[tuple[str, Any]]:
    if info := reader.metadata:
        for key in info:
            if isinstance(value := info[key], str):
                yield key.removeprefix("/"), str(value)
        yield "doi", info.subject  # Where many journals put it.
        yield "date", str(info.creation_date or "")

"""How large a source may be."""

from tui.errors import Refused
from tui.files.disk import MIB
from tui.text import size

TEXT_LIMIT = 10 * MIB
PDF_LIMIT = 100 * MIB  # And EPUB and DOCX, which hold pictures too.


def check_text_length(length: int) -> None:
    if length > TEXT_LIMIT:
        raise Refused(f"its text is larger than the {size(TEXT_LIMIT)} limit")

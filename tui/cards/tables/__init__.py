"""Cards, the review log and each card's schedule in the index."""

from tui.core.index.database import Database
from tui.core.index.tables import CARDS, Derived, Extractor, Tables
from tui.core.layout import parts

_WORKED_OUT = ("stale_cards", "card_states", "card_pasts", "card_ids", "card_matches")

TABLES = Tables(
    __name__,
    [
        Extractor(f"{__name__}.rows", CARDS, (parts.NOTE, parts.SESSION, parts.DRAFT)),
        Extractor(f"{__name__}.log_rows", CARDS, (parts.LOG,)),
    ],
    Derived(
        (f"{__name__}.states", f"{__name__}.log_rows"),
        "".join(f"DELETE FROM {table};" for table in _WORKED_OUT)
        + "DELETE FROM card_stamps WHERE name != 'plugin'",
    ),
)


def has_cards(db: Database) -> bool:
    """It is here, and not with the queries, so that asking loads no scheduler."""
    return bool(db.value("SELECT 1 FROM cards"))

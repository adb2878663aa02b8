"""The `[cards]` table of the user's settings."""

from functools import lru_cache
from typing import NamedTuple

from tui.errors import NothingToDo
from tui.files.disk import NOTE_LIMIT, File, read_regular
from tui.workspace.settings import bad_setting, settings_path


class CardSettings(NamedTuple):
    desired_retention: float = 0.9
    new_per_day: int = 20
    reviews_per_day: int = 200
    daily_goal: int = 20  # Minutes of sessions and reviews. 0 for none.


def load_card_settings() -> CardSettings:
    return _parsed(read_regular(settings_path(), NOTE_LIMIT, str(settings_path())))


@lru_cache(maxsize=1)
def _parsed(file: File) -> CardSettings:
    if b"cards" not in file.data:
        return CardSettings()
    import tomllib

    try:
        table = tomllib.loads(file.text).get("cards", {})
    except (ValueError, RecursionError) as error:
        raise NothingToDo(f"{file.path}: not valid TOML: {error}") from None
    if not isinstance(table, dict):
        raise bad_setting("cards", "must be a table")
    for key, value in table.items():
        if key not in CardSettings._fields:
            why = f"is not a setting; those are {', '.join(CardSettings._fields)}"
            raise bad_setting(f"cards.{key}", why)
        if isinstance(value, str):
            raise bad_setting(f"cards.{key}", "must be a number, without quotes")
        if key == "desired_retention":
            if not (isinstance(value, float) and 0.7 <= value <= 0.99):
                raise bad_setting(f"cards.{key}", "must be a number from 0.7 to 0.99")
        elif type(value) is not int or value < 0:
            raise bad_setting(f"cards.{key}", "must be a whole number, 0 or more")
    return CardSettings(**table)

"""The user's settings. Commands to run come from here or from flags, never from a workspace."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from tui.core.errors import NothingToDo
from tui.core.files.disk import NOTE_LIMIT, read_regular
from tui.core.files.state import replace_whole
from tui.core.frontmatter.reading import BOM, NoteError, decode
from tui.core.frontmatter.yaml_core import is_number
from tui.core.system import commands
from tui.core.system.places import config_folder


class Settings(NamedTuple):
    """A field's first word is its table in the file: `host_timeout` is `host.timeout`."""

    theme: str = "desk-dark"
    editor: tuple[str, ...] = ()
    keys: Mapping[str, str] = MappingProxyType({})
    host_command: tuple[str, ...] = ()
    host_timeout: float = 300
    secrets_strict: bool = False
    # This and the next three apply only where the workspace has no value of its own.
    topics_new_per_day: int = 3
    cards_desired_retention: float = 0.9
    cards_new_per_day: int = 20
    cards_reviews_per_day: int = 200
    cards_daily_goal: int = 20  # Minutes of sessions and reviews. 0 for none.
    cards_autoplay: bool = True
    cards_typed_decks: tuple[str, ...] = ()
    search_model: str = ""
    sync_collection: str = ""
    sync_server: str = ""
    sync_user: str = ""
    sync_allow_http: bool = False

    def editor_command(self) -> tuple[str, ...]:
        named = os.environ.get("VISUAL") or os.environ.get("EDITOR") or commands.USUAL_EDITOR
        return self.editor or command_words(named, "$EDITOR")

    def in_force(self) -> dict[str, Any]:
        """Every value, by its key in the file."""
        values = dict(zip(_KEYS, self._replace(editor=self.editor_command()), strict=True))
        del values["keys"]
        return values | _flattened(self.keys, "keys.")


_KEYS = [field.replace("_", ".", 1) for field in Settings._fields]
_COUNTS = ("topics.new_per_day", "cards.new_per_day", "cards.reviews_per_day", "cards.daily_goal")


def settings_path() -> Path:
    given = os.environ.get("STUDYDESK_SETTINGS")
    return Path(given) if given else config_folder() / "settings.toml"


def bad_setting(key: str, why: str) -> NothingToDo:
    return NothingToDo(f"{settings_path()}: {key} {why}")


def command_words(value: Any, name: str) -> tuple[str, ...]:
    """A command as a list, or as one line split like a shell's. No shell runs it."""
    try:
        words = commands.split(value) if isinstance(value, str) else value
    except ValueError:
        raise NothingToDo(f"{name} has a quote that is never closed") from None
    if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
        raise NothingToDo(f"{name} must be a command line, or a list of words")
    return (os.path.expanduser(words[0]), *words[1:]) if words else ()


def load_settings() -> Settings:
    return Settings(**{key.replace(".", "_"): value for key, value in written_settings().items()})


def written_settings() -> dict[str, Any]:
    """The values that the user's file gives, by their keys in it."""
    file = read_regular(settings_path(), NOTE_LIMIT, str(settings_path()))
    if not file.exists:
        return {}
    import tomllib  # Spared when there is no settings file.

    try:
        table = tomllib.loads(decode(file).removeprefix(BOM))
    except NoteError as error:
        raise NothingToDo(str(error)) from None
    except (ValueError, RecursionError) as error:
        raise NothingToDo(f"{file.path}: not valid TOML: {error}") from None
    keys = table.pop("keys", {})
    values = _flattened(table) | {"keys": keys}
    return {key: _checked(key, value) for key, value in values.items()}


def save_settings(table: str, values: Mapping[str, Any]) -> None:
    """Set keys of one table, and remove those with empty values. Comments and the rest stay."""
    import tomlkit  # It comes with the extras that remember a choice.

    path = settings_path().resolve()  # It may be a link into the user's dotfiles.
    file = read_regular(path, NOTE_LIMIT, str(path))
    before = decode(file).removeprefix(BOM) if file.exists else ""
    document = tomlkit.parse(before)
    section = document.setdefault(table, tomlkit.table())
    for key, value in values.items():
        if not value:
            section.pop(key, None)
        elif section.get(key) != value:
            section[key] = value
    if (after := tomlkit.dumps(document)) != before:
        replace_whole(path, after.encode())


def _flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, dict)
        flat |= _flattened(value, f"{prefix}{key}.") if nested else {prefix + key: value}
    return flat


def fault_in(key: str, value: Any) -> str:
    """What is wrong with a retention or a count, if anything."""
    if key == "cards.desired_retention" and not (is_number(value) and 0.7 <= value <= 0.99):
        return "must be a number from 0.7 to 0.99"
    if key in _COUNTS and (type(value) is not int or value < 0):
        return "must be a whole number, 0 or more"
    return ""


def _checked(key: str, value: Any) -> Any:
    match key:
        case "editor" | "host.command":
            return command_words(value, f"{settings_path()}: {key}")
        case "theme" if not isinstance(value, str):
            raise bad_setting(key, "must be a theme's name, in quotes")
        case "host.timeout" if not (is_number(value) and 0 < value < math.inf):
            raise bad_setting(key, "must be a number of seconds above 0")
        case "secrets.strict" | "cards.autoplay" | "sync.allow_http" if not isinstance(value, bool):
            raise bad_setting(key, "must be true or false")
        case _ if why := fault_in(key, value):
            raise bad_setting(key, f"{why}, without quotes")
        case "search.model" if not isinstance(value, str):
            raise bad_setting(key, "must be a Hugging Face name or a folder, in quotes")
        case "sync.collection" | "sync.server" | "sync.user" if not isinstance(value, str):
            raise bad_setting(key, "must be text, in quotes")
        case "cards.typed_decks":
            if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
                raise bad_setting(key, 'must be a list of decks, such as ["Spanish"]')
            return tuple(value)
        case "keys":
            if not isinstance(value, dict):
                raise bad_setting(key, "must be a table of binding ids")
            keymap = _flattened(value)
            for binding, chosen in keymap.items():
                if not isinstance(chosen, str) or not all(map(str.strip, chosen.split(","))):
                    raise bad_setting(f"keys.{binding}", 'must be a key in quotes, such as "f2"')
            return keymap
    if key not in _KEYS:
        raise bad_setting(key, f"is not a setting; those are {', '.join(_KEYS)}")
    return value

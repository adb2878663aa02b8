"""Bringing cards in from a file."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tui.cards.anki.choices import SAMPLES, Choices, Progress, Sides, Template
from tui.cards.anki.converting import block_id_of, convert
from tui.cards.anki.package import AnkiNote, read_package
from tui.cards.anki.receipts import Receipts
from tui.cards.model import EVERYTHING
from tui.cards.plans.importing import DEFAULT_FOLDER, Brought, Existing, Opened, plan_import
from tui.cards.plans.media import in_any_case
from tui.cards.store import fresh_cards, in_scope, without_secrets
from tui.cards.syntax.reading import find_cards
from tui.cards.tables.events import all_events
from tui.cards.tables.identity import descriptions
from tui.cards.tables.queries import all_keys, homes_of
from tui.cards.use_cases.origins import origins_of
from tui.cards.word_lists.options import ListOptions, is_word_list
from tui.cards.word_lists.reading import read_word_list
from tui.core.context import Context
from tui.core.errors import NothingToDo, Refused
from tui.core.files.steps import Plan
from tui.core.layout.study_paths import STORE
from tui.core.layout.typed_paths import in_workspace
from tui.core.requests import Planning, change, query

_NOTES_IN_A_REPORT = 100  # Of progress.


class Preview(NamedTuple):
    opened: Opened
    templates: list[Template]
    summary: str
    outcome: Brought


@query
def open_package(
    context: Context,
    location: str,
    options: ListOptions | None = None,
    choices: Choices | None = None,
) -> Opened:
    """Read a package or a word list. In `choices`, "" names a package's only template."""
    path = Path(os.path.expanduser(location))
    if not path.is_file():
        raise Refused(f"{location}: no such file")
    if is_word_list(path.name) and choices:
        hint = "use --columns"
        raise NothingToDo(f"{path.name}: a word list has columns, not fields", command_hint=hint)
    if not is_word_list(path.name) and options and options != ListOptions():
        raise NothingToDo(f"{path.name}: only a word list has a separator, columns or an encoding")

    def progress(done: int, total: int) -> None:
        if done % _NOTES_IN_A_REPORT == 0 and total > _NOTES_IN_A_REPORT:
            context.progress("notes", done, total)

    try:
        if is_word_list(path.name):
            return _open_list(context, path, options or ListOptions(), progress)
        return _open_anki(context, path, choices or {}, progress)
    finally:
        context.progress("", 1, 1)


def _open_list(context: Context, path: Path, options: ListOptions, progress: Progress) -> Opened:
    here = [card for card, _ in in_scope(fresh_cards(context), EVERYTHING)]
    origins = origins_of(context, [card.id for card in here])
    converted, already_here, doubt = read_word_list(path, options, here, progress, origins)
    first = find_cards("", {}, "\n\n".join(e.text for e in converted.entries[:SAMPLES])).cards
    samples = [(card.front, card.back) for card in first[:SAMPLES]]
    cards = sum(len(entry.ids) for entry in converted.entries)
    whole = [Template(path.name, (), Sides((), ()), cards, samples, doubt)] if cards else []
    return Opened(converted._replace(templates=whole), already_here)


def _open_anki(context: Context, path: Path, choices: Choices, progress: Progress) -> Opened:
    """Fields chosen at an earlier import still apply. A choice with no fields cancels one."""
    package = read_package(path, path.name, progress=context.progress)
    notes = {note.guid: _without_reviews(note) for note in package.notes}
    earlier = Receipts.on(context.disk).choices_for(map(block_id_of, notes))
    if choices:
        alike = {(id(n.type), *(card.ordinal for card in n.cards)): n for n in notes.values()}
        choices = _checked(choices, convert(package._replace(notes=[*alike.values()])).templates)
    chosen = {name: sides for name, sides in {**earlier, **choices}.items() if any(sides)}
    return Opened(convert(package, chosen, progress), 0, notes, chosen)


def _without_reviews(note: AnkiNote) -> AnkiNote:
    """Drop the reviews, which become events, so that they are not copied between processes."""
    if not any(card.reviews for card in note.cards):
        return note
    return note._replace(cards=[card._replace(reviews=[]) for card in note.cards])


def _checked(choices: Choices, templates: list[Template]) -> Choices:
    by_name = {template.name: template for template in templates}
    checked = {}
    for name, sides in choices.items():
        template = templates[0] if not name and len(templates) == 1 else by_name.get(name)
        if template is None:
            problem = f'there is no template "{name}"' if name else "name a template"
            raise Refused(f"{problem}; this package has {_quoted(by_name)}")
        for wanted in (*sides.front, *sides.back):
            if wanted not in template.fields:
                raise Refused(f'{template.name} has no "{wanted}", only {_quoted(template.fields)}')
        if any(sides) and not all(sides):
            raise Refused(f"{template.name}: choose at least one field for each side")
        checked[template.name] = sides
    return checked


def _quoted(names: Mapping[str, object] | tuple[str, ...]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _plan(context: Context, opened: Opened, folder: str, restore: bool) -> Plan[Brought]:
    folder = in_workspace(context.disk, folder or DEFAULT_FOLDER)
    if context.scanner.holds_secret(folder):
        raise Refused("the folder's name holds a secret")
    index = fresh_cards(context)
    homes = homes_of(index, (name for entry in opened.converted.entries for name in entry.ids))
    disk, db = context.disk, index.db
    read = in_any_case(disk, disk.read)
    describe = partial(descriptions, db)
    existing = Existing(read, Receipts.on(disk), all_keys(db), all_events(db), homes, describe)
    return plan_import(opened, folder, existing, restore, partial(without_secrets, context))


@change("import cards", STORE)
def bring_in(at: Planning, opened: Opened, folder: str, restore: bool = False) -> Plan[Brought]:
    """With `restore`, cards that were deleted after an earlier import come back."""
    return _plan(at.context, opened, folder, restore)


@query
def templates_of(context: Context, opened: Opened) -> list[Template]:
    """Pass the templates through a query, which masks any secret in their samples."""
    return opened.converted.templates


@query
def preview(
    context: Context,
    location: str,
    folder: str,
    options: ListOptions | None,
    choices: Choices,
    restore: bool,
) -> Preview:
    opened = open_package(location, options, choices).answer(context)
    plan = _plan(context, opened, folder, restore)
    return Preview(opened, opened.converted.templates, plan.summary, plan.result)

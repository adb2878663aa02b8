"""Repairs that a learner can pick for a finding. Each is planned like any other write."""

import os
from copy import deepcopy
from typing import Any

from tui.errors import NothingToDo, Refused
from tui.files.disk import File, fingerprint
from tui.files.steps import Plan
from tui.markdown.frontmatter import NoteError, read_json, read_note
from tui.memory import layout
from tui.memory.pages import schema
from tui.memory.pages.document import read_document, with_frontmatter, with_keys
from tui.memory.plans.changes import Changes
from tui.memory.plans.curation import rename
from tui.memory.plans.results import Repaired
from tui.memory.registry import read_registry, render_json
from tui.memory.sources.licences import normal_licence
from tui.secrets.scanner import Chooser, Hit
from tui.text import count as counted, numbered, one_line, slugify


def _repaired(changes: Changes, summary: str) -> Plan[Repaired]:
    return changes.plan(summary, Repaired(summary))


def _set_in_source(changes: Changes, name: str, position: int | None, key: str, text: str) -> None:
    changes.memory.scanner.require_sound()
    if not text.strip():
        raise Refused(f"the {key} cannot be blank")
    document = changes.document(name)
    source = deepcopy(schema.source_of(document.fields))
    entries = [source] if position is None else schema.listed_entries(source)[position:]
    if not entries or not source:
        raise NothingToDo(f"{name} no longer has that source")
    if schema.is_text(entries[0].get(key)):
        raise NothingToDo(f"{name} has been given that {key} meanwhile")
    entries[0][key] = changes.memory.scanner.redact(one_line(text))
    changes.write(document.file.path, with_keys(document, {"source": source}))


def plan_licence(changes: Changes, name: str, position: int | None, licence: str) -> Plan[Repaired]:
    _set_in_source(changes, name, position, "licence", normal_licence(licence))
    return _repaired(changes, f"licence set in {name}")


def plan_weighting_note(changes: Changes, name: str, note: str) -> Plan[Repaired]:
    _set_in_source(changes, name, None, "weighting_note", note)
    return _repaired(changes, f"weighting note added to {name}")


def plan_registration(changes: Changes, name: str) -> Plan[Repaired]:
    page = changes.checked().memory.page(name)
    if changes.memory.scanner.holds_secret(name):
        raise Refused("this page's name holds a secret; redact that first")
    changes.save_registry(changes.registry.listing(name, page.hashes))
    return _repaired(changes, f"{name} is listed under its source again")


def plan_rewrite(changes: Changes, name: str) -> Plan[Repaired]:
    """Write the frontmatter again so that abcd and YAML read it alike."""
    document = changes.checked().document(name)
    try:
        fields = read_note(document.file).fields
    except NoteError:
        fields = document.fields
    # Once abcd can read the page, it deletes it unless a source lists it.
    changes.save_registry(changes.registry.listing(name, schema.hashes(schema.source_of(fields))))
    changes.write(document.file.path, with_frontmatter(document, fields))
    return _repaired(changes, f"frontmatter of {name} rewritten in abcd's subset")


def plan_redaction(changes: Changes, found_in: str, secret_hash: str) -> Plan[Repaired]:
    """Take one secret out of every file of the store that it has spread to."""
    memory, scanner = changes.memory, changes.memory.scanner
    # The views as they are on disk: `changes` has already reconciled them.
    origin = memory.views.get(found_in) or changes.file(found_in)
    texts = (os.fsencode(found_in.removeprefix(f"{layout.FOLDER}/")), origin.data)
    essences = (hit.essence for text in texts for hit in scanner.hits(text))
    secret = next((essence for essence in essences if fingerprint(essence) == secret_hash), None)
    if secret is None:
        if origin.exists and origin.fault:
            raise Refused(f"{scanner.redact(found_in)}: {origin.detail}; edit it yourself")
        raise NothingToDo("that secret is no longer there")

    def chosen(hit: Hit) -> bool:
        return hit.essence in secret or secret in hit.essence

    unread = 0
    # The file it was found in goes last, so that a repair cut short can be picked again.
    names = sorted(memory.files, key=lambda name: (layout.store_path(name) == found_in, name))
    for name in names:
        if scanner.redact(name, chosen) != name:
            _redact_name(changes, name, chosen)
    if not changes.registry.damage:
        for name in list(changes.registry.sources_listing):
            if scanner.redact(name, chosen) != name:  # Its page has been renamed, or is gone.
                changes.save_registry(changes.registry.not_listing(name))
    for name in [*(n for n in changes.pages if n not in memory.files), *names]:
        file = changes.file(layout.store_path(name))
        unread += file.exists and bool(file.fault) and name != ".git"
        if not file.fault and scanner.redact_bytes(file.data, chosen) != file.data:
            changes.write(file.path, _redacted(changes, file, chosen))
    changes.reconcile()
    touched = counted(len({step.path for step in changes.steps}), "file")
    left = f"; {counted(unread, 'file')} could not be read" if unread else ""
    revoke = "Revoke it too: it may live on in backups, git history and synced copies."
    return _repaired(changes, f"secret redacted, {touched} changed{left}. {revoke}")


def _redact_name(changes: Changes, name: str, chosen: Chooser) -> None:
    cleaned = changes.memory.scanner.redact(name, chosen)
    if name in changes.pages:
        kind, domain, slug = [*cleaned.removesuffix(".md").split("_", 2), "", ""][:3]
        stem = (
            f"{slugify(kind) or 'page'}_{slugify(domain) or 'inbox'}_{slugify(slug) or 'redacted'}"
        )
        taken = {other.lower() for other in (*changes.pages, *changes.memory.files)}
        names = (f"{free}.md" for free in numbered(stem, "-"))
        changes.registry.require_sound(layout.REGISTRY)
        rename(changes, name, next(new for new in names if new not in taken))
    else:
        path, target = layout.store_path(name), layout.store_path(cleaned)
        changes.write(path, _redacted(changes, changes.file(path), chosen))
        changes.move(path, target)


def _redacted(changes: Changes, file: File, chosen: Chooser) -> bytes:
    """A placeholder's brackets mean something in YAML, so values are redacted as values."""
    scanner = changes.memory.scanner
    data, name = file.data, file.path.removeprefix(f"{layout.FOLDER}/")
    is_page = layout.is_page(name) or name.endswith(".trashed")
    try:
        if file.path == layout.REGISTRY:
            data = render_json(file.path, scanner.redact_value(read_json(file), chosen))
            changes.registry = read_registry(File(file.path, data))
        elif is_page and (document := read_document(file)).block:
            cleaned: dict[str, Any] = scanner.redact_value(document.fields, chosen)
            changed = {
                key: value for key, value in cleaned.items() if value != document.fields[key]
            }
            data = with_keys(document, changed)
    except Refused:  # It does not parse, or a key holds the secret: plain text is all there is.
        data = file.data
    return scanner.redact_bytes(data, chosen)

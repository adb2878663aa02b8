"""Promotion: ingest, file-back and new pages.

The order is registry, original, pages, views, log. A back-link exists before its page, because
abcd deletes a page that lacks one.
"""

from collections.abc import Sequence
from typing import Any

from tui.clock import Instant, utc
from tui.errors import NothingToDo, Refused
from tui.files.disk import LEDGER_LIMIT
from tui.files.editing import encode
from tui.files.steps import Plan
from tui.files.yaml_core import as_text
from tui.memory import layout, schema
from tui.memory.changes import Changes
from tui.memory.document import with_keys
from tui.memory.hashing import TOKEN_COUNT_VERSION, count_foreign_words, count_tokens
from tui.memory.placement import Placed, place, with_back_links, write_pages
from tui.memory.proposals import Proposal
from tui.memory.snapshot import Memory
from tui.memory.sources import Source
from tui.text import count

OWN_WORDS: schema.Entry = {"class": "work_notes"}


def is_intact(memory: Memory, source_hash: str) -> bool:
    """Whether the source has pages, and each one that it lists is there and cites it."""
    pages = [memory.pages.get(name) for name in memory.registry.back_links(source_hash)]
    return bool(pages) and all(page and source_hash in page.hashes for page in pages)


def earlier_versions(memory: Memory, source: Source) -> list[str]:
    """Sources with pages that came from the same place, when it held other text."""
    origin, registry = memory.scanner.redact(source.origin), memory.registry
    return [
        key
        for key in registry.entries
        if key != source.hash
        and registry.entry(key).get("origin") == origin
        and registry.back_links(key)
    ]


def plan_ingest(
    changes: Changes, now: Instant, source: Source, proposals: Sequence[Proposal], update: bool
) -> Plan:
    memory, day = changes.checked().memory, utc(now).date().isoformat()
    for position, proposal in enumerate(proposals, 1):
        if proposal.source and source.hash not in schema.hashes(proposal.source):
            raise Refused(f"page {position}: its source does not cite the ingested {source.hash}")
    known = memory.registry.entry(source.hash)
    cited = memory.scanner.redact_value(source.entry(day))
    if cited["licence"] == "unknown":
        cited["licence"] = as_text(known.get("licence")) or "unknown"
    earlier = earlier_versions(memory, source)
    retired = _retire(changes, earlier) if update else []

    placed = place(changes, proposals, cited)
    consumer = {"class": cited["class"], "citation": cited["citation"]}
    facts = _registry_facts(source, cited)
    registry = with_back_links(
        changes.registry.with_ingest(source.hash, day, facts, consumer), placed
    )
    planned = {item.page.name for item in placed}
    valid = [n for n in registry.back_links(source.hash) if n in planned or n in changes.pages]
    changes.save_registry(registry.with_back_links(source.hash, valid))
    original = _keep_original(changes, source)
    _drop_contradictions(changes, placed, retired)
    written = write_pages(changes, placed, valid, now)

    wrote = written["write_report"]["wrote_pages"]
    if is_intact(memory, source.hash):
        status = "ingested" if wrote else "registry_only"
    else:
        status = "repaired" if memory.registry.back_links(source.hash) else "ingested"
    report = {
        "status": status,
        "content_hash": source.hash,
        "licence": cited["licence"],
        "source_token_count": count_tokens(source.text),
        "citation": cited["citation"],
        "kept_original": original,
        **written,
        "pages": written["pages"] or valid,
        "earlier_versions": [] if update else earlier,
        "retired": retired,
    }
    outcome = f"{count(len(wrote), 'page')} written" if wrote else "already in the memory"
    return Plan(changes.steps, f"{cited['citation']['title']}: {outcome}", report)


def _registry_facts(source: Source, cited: schema.Entry) -> dict[str, Any]:
    tokens, foreign = count_tokens(source.text), count_foreign_words(source.text)
    return {
        "origin": cited["citation"]["origin"],
        "licence": cited["licence"],
        "source_token_count": tokens or None,
        "token_count_version": TOKEN_COUNT_VERSION,
        **({"source_word_count": tokens + foreign} if foreign else {}),
    }


def _retire(changes: Changes, earlier: list[str]) -> list[str]:
    """Trash the pages that rest only on earlier versions, which frees their names."""
    retired, registry = [], changes.registry
    for name in dict.fromkeys(n for key in earlier for n in registry.back_links(key)):
        page = changes.pages.get(name)
        if page is None or (page.hashes and set(page.hashes) <= set(earlier)):
            if page:
                changes.trash(name)
            retired.append(name)
            registry = registry.without_link(name)
    changes.save_registry(registry)
    return retired


def _drop_contradictions(changes: Changes, placed: list[Placed], retired: list[str]) -> None:
    """A page ingested beside its earlier version no longer contradicts it once that is gone."""
    for item in placed:
        kept = [t for t in item.page.contradicts if layout.page_name(t) not in retired]
        if item.data is None and len(kept) < len(item.page.contradicts):
            edited = with_keys(changes.document(item.page.name), {"contradicts": kept or None})
            changes.write(item.page.path, edited)


def _keep_original(changes: Changes, source: Source) -> str:
    if not source.keep_original:
        return ""
    if kept := changes.memory.originals.get(source.hash):
        return layout.store_path(kept)
    path = f"{layout.ORIGINALS}/{source.hash}{source.extension}"
    changes.write_clean(
        path, encode(path, changes.memory.scanner.redact(source.text), LEDGER_LIMIT)
    )
    return path


def plan_page(changes: Changes, now: Instant, proposal: Proposal, source: schema.Entry) -> Plan:
    """Write one page that cites what is already known, or nothing. No ingest is counted."""
    placed = place(changes.checked(), [proposal], source)
    changes.save_registry(with_back_links(changes.registry, placed))
    written = write_pages(changes, placed, (), now)
    name, is_new = placed[0].page.name, placed[0].data is not None
    report = {"status": "written" if is_new else "linked", **written}
    return Plan(changes.steps, f"{name} {'written' if is_new else 'already says this'}", report)


def plan_file_back(
    changes: Changes, now: Instant, proposal: Proposal, cited: Sequence[str]
) -> Plan:
    """Store an answer that cites the sources of the pages named in `cited`."""
    if not cited:
        raise NothingToDo("nothing matched, so an answer would have nothing to cite")
    entries: dict[str, schema.Entry] = {}
    for name in cited:
        document = changes.document(changes.memory.page(name).name)
        for entry in schema.entries(schema.source_of(document.fields)):
            cloned = {key: entry.get(key) for key in schema.ENTRY_KEYS}
            if None not in cloned.values() and not any(schema.source_faults(cloned)):
                entries.setdefault(as_text(cloned["source_hash"]), cloned)
    if not entries and proposal.source is None:
        raise Refused("none of those pages has a complete citation to carry over")
    note = f"filed back by studydesk on {utc(now).date()}; sources are in order of relevance"
    return plan_page(changes, now, proposal, schema.combine(list(entries.values()), note))

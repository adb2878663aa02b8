"""The memory store at one moment, and the scan that reads it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from tui.errors import NothingToDo
from tui.files.cache import Cache
from tui.files.damage import Damage, conflict_in, damage_from
from tui.files.disk import LEDGER_LIMIT, UNREADABLE, File, Listing, Signature
from tui.files.placeholders import NOT_DOWNLOADED
from tui.files.steps import Trashed, trashed_files
from tui.memory import layout, views
from tui.memory.budget import Budget, Coverage, coverage, read_budget
from tui.memory.pages import Page, read_page, revive
from tui.memory.registry import Registry, read_registry
from tui.secrets.scanner import Scanner

_STALE = {layout.INDEX: "index", layout.CONTRADICTIONS: "contradictions register"}


@dataclass(frozen=True, eq=False)
class Memory:
    present: bool
    pages: dict[str, Page]  # In name order.
    files: Listing  # Every file of the store, relative to it.
    faults: tuple[tuple[str, str], ...]
    registry_file: File
    config_file: File
    views: dict[str, File]
    scanner: Scanner
    other_damage: tuple[Damage, ...] = ()  # In files other than pages, views and the registry.

    @cached_property
    def registry(self) -> Registry:
        return read_registry(self.registry_file)

    @cached_property
    def budget(self) -> Budget:
        return read_budget(self.config_file)[0]

    @cached_property
    def coverage(self) -> list[Coverage]:
        return coverage(self.pages.values(), self.registry)

    @cached_property
    def trash(self) -> tuple[Trashed, ...]:
        names = (name.removeprefix(".trash/") for name in self.files if name.startswith(".trash/"))
        return trashed_files(layout.TRASH, names)

    @cached_property
    def originals(self) -> dict[str, str]:
        """The store-relative name of each kept original, by source hash."""
        kept = (name for name in self.files if name.startswith("sources/"))
        return {name.removeprefix("sources/").partition(".")[0]: name for name in sorted(kept)}

    @cached_property
    def by_link(self) -> dict[str, Page]:
        return {layout.link_key(name): page for name, page in reversed(self.pages.items())}

    @cached_property
    def linking_to(self) -> dict[str, list[Page]]:
        linking: dict[str, list[Page]] = {}
        for page in self.pages.values():
            for key in {layout.link_key(target) for target, _ in page.links}:
                linking.setdefault(key, []).append(page)
        return linking

    def linked(self, target: str) -> Page | None:
        exact = self.pages.get(layout.page_name(target))
        return exact or self.by_link.get(layout.link_key(target))

    def page(self, reference: str) -> Page:
        page = self.pages.get(layout.page_name(reference))
        if page is None:
            raise NothingToDo(f"there is no page {reference}")
        return page

    def contradictions(self, page: Page) -> list[tuple[Page, str]]:
        """Each record that involves the page: the page that holds it, and its target."""
        return [
            (holder, target)
            for holder in self.pages.values()
            for target in holder.contradicts
            if page.name in (holder.name, layout.page_name(target))
        ]

    @cached_property
    def listed(self) -> list[Page]:
        return [page for page in self.pages.values() if page.index_row]

    def by_class(self) -> list[tuple[str, int]]:
        counts = Counter(name for p in self.listed for name in p.classes or ("(unclassified)",))
        return sorted(counts.items(), key=lambda item: (-item[1], item[0]))

    @cached_property
    def drift(self) -> dict[str, str]:
        """A message for each stale view, by path."""
        if not self.present or not (self.pages or any(f.exists for f in self.views.values())):
            return {}
        return {
            path: f"{_STALE[path]} stale; run an ingest or a rebuild"
            for path, data in render_views(self.pages.values()).items()
            if self.views[path].fault != NOT_DOWNLOADED
            and self.views[path].data != data
            and self.views[path].data != self.scanner.redact_bytes(data)
        }


def contradiction_rows(pages: Iterable[Page]) -> list[str]:
    return [
        views.contradiction_row(page.name, target)
        for page in pages
        if page.contradicts and page.index_row and page.abcd_reads
        for target in sorted(page.contradicts)
    ]


def render_views(pages: Iterable[Page]) -> dict[str, bytes]:
    ordered = sorted(pages, key=lambda page: page.name)
    index = views.render_index(page.index_row for page in ordered if page.index_row)
    register = views.render_contradictions(contradiction_rows(ordered))
    return {layout.INDEX: index.encode(), layout.CONTRADICTIONS: register.encode()}


class _Condition(NamedTuple):
    problem: str
    conflict: int


def _condition(name: str, file: File) -> _Condition:
    return _Condition(file.detail, conflict_in(file))


def _is_checked(name: str, signature: Signature) -> bool:
    """The log, the README, links and placeholders. Originals are large, so only lint opens them."""
    path = layout.store_path(name)
    if path in (layout.LOG, layout.README):
        return True
    if signature or layout.is_page(name) or layout.is_another_tools(name):
        return False
    return path not in (layout.REGISTRY, *_STALE)


def _other_damage(cache: Cache, files: Listing, pages: Listing) -> tuple[Damage, ...]:
    listing = {n: files[n] for n in files.keys() - pages.keys() if _is_checked(n, files[n])}
    conditions = cache.facts(
        "store files", layout.FOLDER, listing, _condition, _Condition._make, LEDGER_LIMIT
    )
    return tuple(
        damage
        for name, (problem, conflict) in sorted(conditions.items())
        for damage in damage_from(layout.store_path(name), UNREADABLE, problem, conflict)
    )


def scan_memory(cache: Cache, scanner: Scanner) -> Memory:
    disk = cache.disk
    files, faults = layout.list_store(disk)
    listing = {name: signature for name, signature in files.items() if layout.is_page(name)}
    pages = cache.facts("pages", layout.FOLDER, listing, read_page, revive)
    for name, signature in listing.items():
        if not signature and disk.is_link(path := layout.store_path(name)):
            pages[name] = read_page(name, File(path, b"", UNREADABLE, "a link, which abcd ignores"))
    return Memory(
        present=disk.exists(layout.FOLDER),
        pages={name: pages[name] for name in sorted(pages)},
        files=files,
        faults=faults,
        registry_file=disk.read(layout.REGISTRY, LEDGER_LIMIT),
        config_file=disk.read(layout.CONFIG),
        views={path: disk.read(path, LEDGER_LIMIT) for path in _STALE},
        scanner=scanner,
        other_damage=_other_damage(cache, files, listing),
    )

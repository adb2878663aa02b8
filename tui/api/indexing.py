"""How current the index is, and bringing it up to date."""

import math
from functools import partial
from typing import NamedTuple

from tui.api.requests import query
from tui.errors import ModelProblem
from tui.index.extraction import EVERY_LAYER, FACTS, TEXT
from tui.index.parts import PARTS
from tui.text import count
from tui.workspace import meaning
from tui.workspace.workspace import Workspace


class IndexState(NamedTuple):
    files: int  # Those that search looks in.
    passages: int
    pending: int  # Passages that the model has yet to embed.
    model: str | None
    problem: str | None  # Why the model cannot be used.


def _state(workspace: Workspace) -> IndexState:
    index, model = workspace.index, workspace.settings.search_model
    ((files, passages),) = index.db.rows("SELECT count(DISTINCT file), count(*) FROM passages")
    if not model:
        return IndexState(files, passages, 0, None, None)
    try:
        with meaning.vectors(model, workspace.vectors_stem) as vectors:
            return IndexState(files, passages, len(vectors.pending(index)), model, None)
    except ModelProblem as problem:
        return IndexState(files, passages, passages, model, str(problem))


@query
def state(workspace: Workspace) -> IndexState:
    workspace.refresh(*PARTS, layers=FACTS | TEXT)
    return _state(workspace)


@query
def update(workspace: Workspace) -> IndexState:
    """Downloads the model if it must. Only the cache is written, so this is no change."""
    index = workspace.refresh(*PARTS, layers=EVERY_LAYER)
    if model := workspace.settings.search_model:
        meaning.download(model)
        with meaning.vectors(model, workspace.vectors_stem) as vectors:
            vectors.fill(index, math.inf, partial(workspace.progress, meaning.EMBEDDING))
    return _state(workspace)


@query
def shortfall(workspace: Workspace) -> str:
    """What kept the search just made from going by meaning too, if anything did."""
    found = _state(workspace)
    if found.problem:
        return f"searched by words only: {found.problem}"
    if found.pending:
        waiting = count(found.pending, "passage")
        return f"{waiting} searched by words only, until `studydesk index update` has run"
    return ""

"""Study totals."""

from tui.api.requests import query
from tui.clock import local_day
from tui.study.progress import Progress, Total as Total, measure_progress, monday as monday
from tui.workspace.workspace import Workspace


@query
def progress(workspace: Workspace) -> Progress:
    today = local_day(workspace.clock())
    return measure_progress(workspace.study().history, workspace.vault(), today)

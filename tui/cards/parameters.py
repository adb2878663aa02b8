"""What scheduling depends on, and the workspace's file of fitted weights."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tui.errors import Refused
from tui.files.disk import File
from tui.files.steps import Step, put
from tui.markdown.frontmatter import read_json

if TYPE_CHECKING:
    from fsrs import Scheduler

WEIGHTS_PATH = ".palee/fsrs.json"
LONGEST_INTERVAL = 36500


class Parameters(NamedTuple):
    weights: tuple[float, ...] = ()  # Empty for FSRS-6's defaults.
    retention: float = 0.9


@lru_cache(maxsize=8)
def scheduler(parameters: Parameters) -> "Scheduler":
    """With the library's learning steps, but not its fuzz, which draws on the global `random`."""
    from fsrs import Scheduler

    weights, retention = parameters.weights or Scheduler().parameters, parameters.retention
    return Scheduler(weights, retention, maximum_interval=LONGEST_INTERVAL, enable_fuzzing=False)


def read_weights(file: File) -> tuple[float, ...]:
    if not file.exists:
        return ()
    match read_json(file):
        case {"algorithm": "FSRS-6", "weights": [_, *_] as weights}:
            try:
                return scheduler(Parameters(tuple(map(float, weights)))).parameters
            except (TypeError, ValueError, OverflowError):
                pass
    raise Refused(f"{file.path}: not 21 FSRS-6 weights in range; remove it to use the defaults")


def save_weights(file: File, weights: Sequence[float]) -> list[Step]:
    document = {"algorithm": "FSRS-6", "weights": list(weights)}
    return put(file, json.dumps(document).encode() + b"\n")

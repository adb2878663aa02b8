"""A last place for text that the workspace did not take before the app closed."""

import os
import tempfile
from pathlib import Path

import platformdirs

from tui.clock import Instant, local


def rescue_folder() -> Path:
    """Outside the workspace, which may be what failed."""
    return platformdirs.user_state_path("studydesk") / "unsaved"


def rescue(text: str, now: Instant) -> Path:
    """Write the text to a new file that only its owner can read."""
    folder = rescue_folder()
    folder.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(".md", f"{local(now):%Y-%m-%d-%H%M}-", folder)
    with open(descriptor, "w", encoding="utf-8", errors="backslashreplace") as file:
        file.write(text)
        file.flush()
        os.fsync(descriptor)
    return Path(name)


def rescued() -> list[Path]:
    return sorted(rescue_folder().glob("*.md"))

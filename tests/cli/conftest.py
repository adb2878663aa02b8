import io
import sys

import pytest

from tests.cli.examples import furnish
from tests.cli.helpers import Said
from tui.cli.main import execute


@pytest.fixture
def cli(desk, monkeypatch, capsys):
    """Call with a command line's words, to run it in this process from the workspace's folder."""
    monkeypatch.chdir(desk.root)

    def run(*words, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        code = execute([str(word) for word in words], lambda: desk.now)
        return Said(code, *capsys.readouterr())

    return run


@pytest.fixture
def furnished(desk):
    furnish(desk)
    return desk

import os

import pytest

from tests.faults.launcher import Launcher


@pytest.fixture
def torture():
    """Whether this is the long run."""
    return os.environ.get("STUDYDESK_TORTURE") == "1"


@pytest.fixture(scope="session")
def launcher():
    with Launcher() as running:
        yield running

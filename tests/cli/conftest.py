import pytest

from tests.cli.examples import furnish


@pytest.fixture
def furnished(desk):
    furnish(desk)
    return desk

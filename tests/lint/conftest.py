import pytest

from tests.lint.stores import healthy


@pytest.fixture
def store(desk):
    return healthy(desk)

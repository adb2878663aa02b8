import pytest

from tui.workspace.demo import make_demo


@pytest.fixture
def demo(desk):
    make_demo(lambda: desk.now, desk.root)
    return desk

import pytest

from tui.cards.titles import title


@pytest.mark.parametrize(
    ("front", "shown"),
    [
        ("---\nWhy is the sky blue?", "Why is the sky blue?"),
        ("### Why is the sky blue?", "Why is the sky blue?"),
        ("***\n## Optics\nWhy?", "Optics\nWhy?"),
        ("#include means what?", "#include means what?"),
        ("--- in a diff", "--- in a diff"),
        ("---", "---"),
        ("#", "#"),
    ],
)
def test_a_title_begins_with_the_questions_words(front, shown):
    assert title(front) == shown

import json
import re

import pytest
from hypothesis import given, strategies as st

from tests.cards.helpers import cards, sides, tagged
from tui.cards.days import as_date
from tui.cards.model import clashes, in_deck
from tui.cards.syntax import marks
from tui.cards.syntax.obsidian import DEFAULTS, read_settings
from tui.cards.syntax.parser import reads_plugin_forms
from tui.cards.syntax.reading import find_cards
from tui.core.errors import Refused
from tui.core.files.disk import MISSING, File
from tui.core.frontmatter.reading import body_of


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("water::H<sub>2</sub>O", [("water", "H<sub>2</sub>O")]),
        ("front::back", [("front", "back")]),
        ("#1 cause of death::the heart", [("#1 cause of death", "the heart")]),
        ("Its rank\n?\n#1", [("Its rank", "#1")]),
        ("犬:::dog", [("犬", "dog"), ("dog", "犬")]),
        ("intro\na::b\nc :: d::e", [("a", "b"), ("c", "d::e")]),
        ("# Head\none\n?\ntwo\n?\n---\n\nafter", [("# Head\none", "two\n?\n---")]),
        ("a\n??\nb", [("a", "b"), ("b", "a")]),
        ("a\n?\n```\nx::y\n\nz\n```", [("a", "```\nx::y\n\nz\n```")]),
        ("a\n?\nb\nc::d", [("a", "b"), ("c", "d")]),
        ("What is `a::b`?::A path", [("What is `a::b`?", "A path")]),
        ("What is std::vector?::An array", [("What is std::vector?", "An array")]),
        ("==a== or ==b;;hint==", [("[...] or b", "**a** or b"), ("a or [hint]", "a or **b**")]),
        ("==3;;a== ==b== ==3;;c==", [("[...] b [...]", "**a** b **c**")]),
        ("==as;;x== ==ha;;y==", [("[...] …", "**x** …"), ("x [...]", "x **y**")]),
        ("It is ==$x^2$==.", [("It is [...].", "It is **$x^2$**.")]),
        ("<!-- note -->\na::b\n<!--\nx::y\n-->\nc::d", [("a", "b"), ("c", "d")]),
        ("Q: a::b\nA: ==c==\n\nd::e", [("a::b", "==c=="), ("d", "e")]),
        ("Q: a\nA: b\n\nc::d ^id", [("a", "b"), ("c", "d")]),
        ("C: [a]\n\nc::d\n\nprose ^id", [("[...]", "**a**"), ("c", "d")]),
        ("Q: a\nA: b\n\n==c== ^id\n\nd::e", [("a", "b\n\n==c=="), ("d", "e")]),
        ("Q: a\nA: b\n\nc::d ^anki-0123456789ab", [("a", "b\n\nc::d")]),
    ],
)
def test_the_plugins_forms(text, expected):
    assert sides(tagged(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "status:: done\n- due:: today\nI rate it [rating:: 9].",
        "Prefer std::vector, Foo::bar() and a::b::c.",
        "if a == b and c == d, or a==b and c==d",
        "$a::b$ and `==x==` %% a::b %%\n\n$$\nx::y\n$$",
        "- item\n  ```\n  a::b\n  ```",
        "a\n> ?\nb",
        "```\nQ: a\nA: b\n```",
        "Title\n=====",
        "C:\\Windows\n\nA: one\nB: two\nC: three",
    ],
)
def test_false_cards_are_not_read(text):
    found = find_cards("Note.md", {"tags": "flashcards"}, text)
    assert (list(found.cards), list(found.problems)) == ([], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Q: a\n\nb\nA: c\n\nd\n---\nprose", [("a\n\nb", "c\n\nd")]),
        ("Q: Which issue?\nA: This one:\n#12", [("Which issue?", "This one:\n#12")]),
        ("Q: a\nA: b\n\n## Next\nprose", [("a", "b")]),
        ("Q: a\nA: b ^id\n\nprose", [("a", "b")]),
        ("Q: a\nA: ```\nQ: x\n```\nQ: c\nA: d", [("a", "```\nQ: x\n```"), ("c", "d")]),
        ("Q: What is `?\nA: Unlike ', ` quotes", [("What is `?", "Unlike ', ` quotes")]),
        ("Q: a\nA: b\n\n<!-- later -->\n", [("a", "b")]),
        (
            r"C: [a] \[b\] [[c]] [d](e) ![f](g) `[h]`",
            [
                (
                    r"[...] \[b\] [[c]] [d](e) ![f](g) `[h]`",
                    r"**a** \[b\] [[c]] [d](e) ![f](g) `[h]`",
                )
            ],
        ),
        ("C: [a] [2;;b]", [("a [...]", "a **b**"), ("[...] b", "**a** b")]),
        ("C: x [a;;hint]\nA: more", [("x [hint]", "x **a**\n\nmore")]),
    ],
)
def test_hashcards_forms(text, expected):
    assert sides(cards(text)) == expected


def test_the_plugins_forms_need_its_tag_or_a_session():
    assert cards("a::b") == cards("`#flashcards`\n\na::b") == cards("#flashcardsx\n\na::b") == []
    assert [card.deck for card in cards("a::b", is_session=True)] == ["Sessions"]
    assert reads_plugin_forms({}, "#flashcards/a", DEFAULTS, False)
    assert not reads_plugin_forms({}, "`#flashcards`", DEFAULTS, False)


def test_a_note_without_cards_is_not_parsed(monkeypatch):
    monkeypatch.setattr(marks, "parse", None)
    assert cards("# Title\n\nstd::vector and ==this==") == []
    assert cards("Why?\n\nBecause.", is_session=True) == []


def test_decks():
    text = "a::1\n\n#flashcards/x #flashcards/y\nb::2\n\n#own c::3\nd::4"
    both = ("flashcards/x", "flashcards/y")
    assert [c.decks for c in tagged(text)] == [("flashcards",), both, ("own",), both]
    assert tagged(text)[2].front == "c"
    assert cards("Q: a\nA: b")[0].deck == "Note"
    assert cards('---\nname = "Lin Alg"\n---\nQ: a\nA: b')[0].deck == "Lin Alg"
    assert in_deck(["flashcards/X/y"], "x") and not in_deck(["flashcards/xy"], "x")


def test_a_malformed_card_costs_no_other():
    text = "Q: lost\n\nQ: a\nA: b\nA: stray\n\nC: none\n---\nno answer::\n\n{{c1::x}\n\nc::d"
    found = find_cards("Note.md", {"tags": "flashcards"}, text, first_line=4)
    assert [(card.line, card.front) for card in found.cards] == [(6, "a"), (16, "c")]
    assert [problem.line for problem in found.problems] == [4, 8, 10, 12, 14]


def test_a_blank_line_above_the_question_mark_is_named_as_the_cause():
    [problem] = find_cards("Note.md", {"tags": "flashcards"}, "Why?\n\n?\n\nBecause.").problems
    assert problem.line == 3 and problem.message.endswith('above the "?", with no blank line')


def test_identity_survives_moves_mended_answers_and_new_deletions():
    assert tagged("Why  so?::x")[0].id == cards("\n\nQ: Why\nso?\nA: y")[0].id
    assert [c.id for c in tagged("a:::b")] == [c.id for c in tagged("a:::c")]
    assert tagged("a ==b==")[0].id == tagged("==a== ==b==")[1].id
    assert [(c.id, c.family) for c in tagged("a:::b ^k")] == [("k", "k"), ("k-2", "k")]
    assert [problem.line for problem in clashes(tagged("a::b\na::b\na::c"))] == [3]


@pytest.mark.parametrize(
    "text",
    [
        "a:::b ^k\n<!--SR:!2026-03-01,4,270!2000-01-01,1,250-->\nc::d",
        "a:::b <!--SR:2026-03-01,4,270--> ^k\nc::d",
        "a\n??\nb ^k\n> [!sr|card-metadata]\n> <!--SR:!2026-03-01,4,270-->\n\nc::d",
        "a:::b ^k\n<!--SR:!fsrs,2026-03-01T09:30:00.000Z,4,3.9,5,2,3,0,0,--->\nc::d",
    ],
)
def test_a_schedule_comment_seeds_its_sibling(text):
    first, second, other = tagged(text)
    assert (first.id, first.front, first.back) == ("k", "a", "b")
    assert (str(as_date(first.seed.due_day)), first.seed.interval) == ("2026-03-01", 4)
    assert second.seed is other.seed is None


def test_a_damaged_schedule_is_reported_and_the_card_stays():
    found = find_cards("Note.md", {}, "a::b\n<!--SR:!2026-02-30,4,270-->", is_session=True)
    assert (len(found.cards), [problem.line for problem in found.problems]) == (1, [1])


def test_the_plugins_settings():
    stored = {
        "convertFoldersToDecks": True,
        "singleLineCardSeparator": "=>",
        "multilineCardEndMarker": "+++",
        "clozePatterns": ["{{[123;;]answer[;;hint]}}", "answer"],
    }
    settings = read_settings(File("data.json", json.dumps({"settings": stored}).encode()))
    text = "a=>b\n\nq\n?\none\n\ntwo\n+++\nx {{y}} ==z=="
    found = find_cards("Bio/Cells/Note.md", {}, text, 1, settings).cards
    assert sides(found) == [("a", "b"), ("q", "one\n\ntwo"), ("x [...] ==z==", "x **y** ==z==")]
    assert {card.deck for card in found} == {"Bio/Cells"}
    assert read_settings(File("data.json", fault=MISSING)) == DEFAULTS
    with pytest.raises(Refused, match="flashcardTags"):
        read_settings(File("data.json", b'{"settings": {"flashcardTags": [1]}}'))


BITS = [
    "Q: ",
    "A: ",
    "C: ",
    "B:",
    "\n",
    "\n\n",
    "::",
    "?",
    "==",
    "[",
    "]",
    ";;",
    "a",
    "1",
    "`",
    "```",
    "$",
    "%%",
    "<!--",
    "-->",
    " ^k",
    "#t",
    "---",
    "# ",
    " ",
]


@given(st.lists(st.sampled_from(BITS), max_size=40).map("".join))
def test_every_card_has_two_sides_and_knows_its_lines(text):
    for card in tagged(text):
        assert card.front and card.back
        assert "\n".join(text.split("\n")[card.line - 1 :]).startswith(card.source)


def read_all(folder):
    files = [File(path.name, path.read_bytes()) for path in sorted(folder.glob("*.md"))]
    found = [find_cards(file.path, {}, body_of(file)) for file in files]
    assert [problem for each in found for problem in each.problems] == []
    return [card for each in found for card in each.cards]


def test_a_real_vault_gives_the_plugins_cards(samples):
    expected = json.loads((samples / "cards/plugin-vault.expected.json").read_text())
    assert sorted(sides(read_all(samples / "cards/plugin-vault"))) == sorted(map(tuple, expected))


def test_real_decks_give_hashcards_cards_less_brackets_in_code_and_maths(samples):
    found = read_all(samples / "cards/hashcards")
    clozes = [card for card in found if card.form == "cloze"]
    literal = re.findall(r"`[^`]*`|\$[^$]*\$", "\n".join({card.source for card in clozes}))
    assert (len(found) - len(clozes), len(clozes), "".join(literal).count("[")) == (139, 63, 7)
    for card in found:
        if card.form == "question":
            written = re.sub(r"(?s)<!--.*?-->", "", card.source).removeprefix("Q:").split("\nA:")
            assert [card.front, card.back] == [side.strip() for side in written]

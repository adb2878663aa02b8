"""No false card, no card lost without a word, and no notes swallowed into an answer."""

import json

import pytest

from tests.cards.helpers import cards, sides, tagged
from tui.cards.syntax.reading import find_cards
from tui.cards.use_cases import reviewing, writing
from tui.core.errors import Refused


def read(text):
    found = find_cards("Note.md", {"tags": "flashcards"}, text)
    return sides(found.cards), [problem.line for problem in found.problems]


@pytest.mark.parametrize(
    "text",
    [
        "Due date:: 2026-01-01",
        "**Status**:: in progress\n**Last Edited:: today\n- Next review:: [[2026-01-01]]",
        "状态:: done",
        "https://example.org/?a=eA==&b=eQ==",
        "See https://example.org/pod/Foo::Bar and [this](b.md?a=eA==&b=eQ==).",
        '<img src="data:a,eA==" alt="b==">',
        "See [[Note|the `a::b` call]] and [[Foo::Bar]].",
        "See [Vec::new](https://example.org/vec) and ![a::b](x.png).",
        r"A tick, \`, and then `a::b`",
        r"A tick, `\``, and then `a::b` here",
        r"not a\::card, nor \==this==",
        "Q: <% tp.file.cursor(0) %>\nA: <% tp.file.cursor(1) %>",
    ],
)
def test_these_are_no_cards_and_no_problems(text):
    assert read(text) == ([], [])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("苹果:: apple", [("苹果", "apple")]),
        ("Capital of Peru:: Lima", [("Capital of Peru", "Lima")]),
        ("Data type:: a set of values", [("Data type", "a set of values")]),
        ("dog :: Hund", [("dog", "Hund")]),
        ("dog:: Hund ^dog", [("dog", "Hund")]),
        ("time:: Zeit\n<!--SR:!2026-03-01,4,270-->", [("time", "Zeit")]),
        ("Due date:: 2026-01-01\ndog::Hund", [("dog", "Hund")]),
        ("[[Peru]]::https://example.org/a", [("[[Peru]]", "https://example.org/a")]),
        ("At ==https://example.org==", [("At [...]", "At **https://example.org**")]),
        ("[Vec::new](a.md)::makes one", [("[Vec::new](a.md)", "makes one")]),
        ("Q:: x\nA:: y", [("x", "y")]),
        ("Q:: x\n\nA::\ny", [("x", "y")]),
        ("Q::Quebec\nR::Romeo\nA::Alpha", [("Q", "Quebec"), ("R", "Romeo"), ("A", "Alpha")]),
        ("C: The {{c1::heart}} pumps.", [("The [...] pumps.", "The **heart** pumps.")]),
        ("C: [Osmosis]: water", [(r"[...]\: water", "**Osmosis**: water")]),
        ("Take ==f==(x): it", [(r"Take [...]\(x): it", "Take **f**(x): it")]),
        ("{{c2::a::hint}} [b] {{c2::$x^{y}$}}", [("[hint] [b] [...]", "**a** [b] **$x^{y}$**")]),
    ],
)
def test_these_are_cards(text, expected):
    assert read(text) == (expected, [])


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("dog:: Hund", [1]),
        ("dog:: Hund\ntime:: Zeit", [1, 2]),
        ("Battle of Hastings:: 1066-10-14", [1]),
        ("C: {{c1::a {{c2::b}} c}}", [1]),
        ("C: {{c1,2::a}} and {{c1::b}}", [1]),
    ],
)
def test_what_cannot_be_told_is_reported(text, lines):
    assert read(text) == ([], lines)


@pytest.mark.parametrize(
    ("text", "back"),
    [
        ("Prose.\n\nQ: a\nA: b\n\nMore notes.", "b"),
        ("# Title\n\nQ: a\nA: b\n\n- More notes.", "b"),
        ("Q: a\nA: b\n\nMore notes.\n\n## Next\n\nProse.", "b"),
        ("Prose.\n\nC: [b]\n\nMore notes.", "**b**"),
        ("Prose.\n\nQ: a\nA: b\n\nc\n\n---\n\nMore notes.", "b\n\nc"),
        ("Prose.\n\nQ: a\nA: b\n\nc ^id\n\nMore notes.", "b\n\nc"),
        ("Prose.\n\nQ: a\nA: Thus:\n\n```\nb\n```\n\nMore notes.", "Thus:\n\n```\nb\n```"),
        ("Prose.\n\nQ: a\nA:\n\n- b\n\n  c\n\nMore notes.", "- b\n\n  c"),
        ("Q: a\nA: b\n\nc", "b\n\nc"),
        ('---\nname = "Deck"\n---\n<!-- x -->\nQ: a\nA: b\n\nc\n\nQ: half typed', "b\n\nc"),
        ("# Deck\n\nQ: a\nA: b\n\nc\n\n## Part\n\nQ: d\nA: e", "b\n\nc"),
    ],
)
def test_an_answer_ends_at_a_blank_line_among_prose(text, back):
    assert cards(text)[0].back == back


def test_in_a_session_the_notes_after_a_card_stay_notes():
    text = "Q: a\nA: b\n\nThen I read ==this==.\n\nQ: c\nA: d\n\nAnd more."
    assert [card.back for card in cards(text, is_session=True)] == [
        "b",
        "Then I read **this**.",
        "d",
    ]
    assert sides(tagged("Prose.\n\nQ: a\nA: b\n\nNotes.\n\nc::d")) == [("a", "b"), ("c", "d")]


def test_a_card_with_paragraphs_is_whole_wherever_it_is_added_or_edited(desk):
    desk.write("Note.md", "Prose.\n")
    desk.run(writing.add("Note", "Q: a\nA: one\n\ntwo\n\nQ: b\nA: three"))
    first, second = desk.ask(reviewing.listing())
    assert (first.back, second.back) == ("one\n\ntwo", "three")
    desk.run(writing.edit("Note.md", second.id, "Q: b\nA: three", "Q: b\nA: three\n\nfour"))
    desk.run(writing.edit("Note.md", first.id, "Q: a\nA: one\n\ntwo", "Q: a\nA: 1\n\n2"))
    assert [card.back for card in desk.ask(reviewing.listing())] == ["1\n\n2", "three\n\nfour"]
    assert desk.read("Note.md").count("---") == 2


@pytest.mark.parametrize(
    ("path", "fields"),
    [("Plan.excalidraw.md", {}), ("Plan.md", {"excalidraw-plugin": "parsed"})],
)
def test_an_excalidraw_drawing_has_no_cards(path, fields):
    text = "==Open this as a drawing.==\n\n# Text Elements\nin::out ^6mD6PKNA"
    assert not find_cards(path, {"tags": "flashcards", **fields}, text).cards


def test_templates_and_what_obsidian_excludes_are_not_asked(desk):
    left_out = ["Forms/a", "Meta/T/a", "archive/a", "a.old", "Later/a", "b.wip", "_templates/a"]
    asked = ["Formsheet", "C++/Templates/a", "Notes/Archive/a"]
    for name in left_out + asked:
        desk.write(f"{name}.md", f"Q: In {name}, what is `{{{{x}}}}`?\nA: b\n\nQ: half typed\n")
    desk.write("_templates/a.md", "# {{title}}\n\nQ: Which?\nA: This\n")
    assert len(desk.ask(reviewing.listing())) == len(left_out + asked) - 1

    settings = {
        "app.json": {"userIgnoreFilters": ["Archive/", r"/\.old\./"]},
        "templates.json": {"folder": "Forms"},
        "plugins/templater-obsidian/data.json": {"templates_folder": "Meta/T/"},
        "plugins/obsidian-spaced-repetition/data.json": {
            "settings": {"noteFoldersToIgnore": ["Later", "**/*.wip.md"]}
        },
    }
    for name, stored in settings.items():
        desk.write(f".obsidian/{name}", json.dumps(stored))
    files = {f"{name}.md" for name in asked}
    assert {card.file for card in desk.ask(reviewing.listing())} == files
    assert {problem.file for problem in desk.ask(reviewing.counts()).problems} == files
    with pytest.raises(Refused, match="Obsidian excludes it"):
        desk.run(writing.add("Forms/b", "Q: a\nA: b"))


def test_a_bad_pattern_of_excluded_files_is_named(desk):
    desk.write(".obsidian/app.json", json.dumps({"userIgnoreFilters": ["/(/"]}))
    (problem,) = desk.ask(reviewing.counts()).problems
    assert problem.file == ".obsidian/app.json" and "pattern" in problem.message

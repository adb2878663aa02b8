"""What a card written here plays, and what is typed for it."""

import pytest

from tests.support import fake_token
from tui.cards.model import Cue
from tui.cards.prompts.comparing import compare
from tui.cards.prompts.prompt import Recording, Speech, Wanted, prompt_of
from tui.cards.syntax.cues import as_comment
from tui.cards.syntax.reading import find_cards
from tui.cards.use_cases import browsing, reviewing


def cards(text, **fields):
    found = find_cards("Spanish.md", {"tags": ["flashcards"], **fields}, text)
    assert found.cards and not found.problems
    return found.cards


def typed(text, **fields):
    return [(each := prompt_of(card).wanted) and each.text for card in cards(text, **fields)]


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("Q: dog\nA: perro", [None]),
        ("Q: dog %%type answer%%\nA: el **perro** ![[perro.mp3]]", ["el perro"]),
        ("Q: dog\nA: perro\n<!-- type answer -->\n#animals", ["perro"]),
        ("Q: dog\nA: el perro, m. %%type answer: perro%% ^dog", ["perro"]),
        ("Q: dog %%type answer%%\nA: perro\n> [!hint] p\nSource: [[Book#Pets]]", ["perro"]),
        ("Q: dog %%type answer%%\nA: <ruby>犬<rt>いぬ</rt></ruby>", ["犬"]),
        (
            "Q: list %%type answer%%\nA: `ls -a *` or\n$x^2$ & H<sub>2</sub>O",
            ["ls -a * or x^2 & H2O"],
        ),
        ("Q: flag %%type answer%%\nA: ![Peru](peru.png)", [None]),
        ("dog:::el perro %%type answer: perro%%", ["perro", "dog"]),
        ("dog::perro #animals\n%%type answer%%", ["perro"]),
        ("C: [Lima] is in [Peru;;where] %%type answer%%\nA: extra", ["Lima", "Peru"]),
        ("C: [1;;a b] and [1;;c], [2;;d] or [2;;d] %%type answer%%", ["a b, c", "d"]),
        ("Q: dog %% type: noun %%\nA: `%%type answer%%`", [None]),
    ],
)
def test_what_is_typed(text, answers):
    assert typed(text) == answers


def test_a_note_or_a_deck_can_be_typed():
    assert typed("a::b\n\nC: [c] d", **{"type-answers": True}) == ["b", "c"]
    assert typed("a::b", **{"type-answers": False}) == [None]
    (card,) = cards("a::é", **{"type-answers": "no-accents"})
    assert prompt_of(card).wanted == Wanted("é", ignores_accents=True)
    (card,) = cards("a::b", deck="Spanish/Verbs")
    assert [prompt_of(card, [deck]).wanted for deck in ("spanish", "Verbs")] == [Wanted("b"), None]


@pytest.mark.parametrize(
    "text", ["Q: dog{}\nA: perro{}", "dog{}:::perro{}", "C: [a] b [c]{}\nA: d{}", "a{}\n?\nb{} ^id"]
)
def test_a_cue_changes_nothing_else_of_its_card(text):
    def facts(*cues):
        return [card._replace(source="", cues=()) for card in cards(text.format(*cues))]

    assert facts(" %%type answer%%", " %%speak es: a::b [c]%%") == facts("", "")


def test_sounds_are_in_their_order_on_their_side():
    front = "![](a.mp3) %%speak en: one%% ![](p.png) ![[b c.ogg]] `![](no.mp3)` ![](http://x/y.mp3)"
    (card,) = cards(f"Q: {front}\nA: dos %%speak es speed=0.8%%\n> [!hint]\n> ![](h.wav)")
    assert prompt_of(card)[:3] == (
        (Recording("a.mp3", True), Speech("one", "en"), Recording("b c.ogg", False)),
        (Recording("h.wav", True),),
        (Speech("dos", "es", 0.8),),
    )


def test_speech_stays_with_its_words_in_both_directions():
    forward, backward = map(prompt_of, cards("dog:::perro %%speak es%%"))
    assert forward.back == backward.front == (Speech("perro", "es"),)
    assert forward.front == backward.back == ()


def test_a_cloze_keeps_its_gap_quiet_and_does_not_repeat_its_sounds():
    (card,) = cards("C: ![](a.mp3) It is [Lima] %%speak en%%\nA: more ![](b.mp3)")
    assert prompt_of(card).front == (Recording("a.mp3", True), Speech("It is blank", "en"))
    assert prompt_of(card).back == (Speech("It is Lima", "en"), Recording("b.mp3", True))


@pytest.mark.parametrize("text", ["50%", "a %% b --> `c $d &amp; \\", "<!-- x", "A: b ^c"])
def test_any_words_survive_in_a_comment(text):
    (card,) = cards(f"Q: q `x` $y$ {as_comment(Cue(text=text))}\nA: a")
    assert (card.front, prompt_of(card).wanted.text) == ("q `x` $y$", text)


def test_a_secret_is_neither_spoken_nor_asked_for(desk):
    desk.write("a.md", f"Q: q %%speak en: {fake_token()}%%\nA: a %%type answer: {fake_token()}%%")
    (card,) = desk.ask(reviewing.listing())
    asked = desk.ask(browsing.prompt(card.id))
    assert asked.front and asked.wanted and fake_token() not in repr(asked)


@pytest.mark.parametrize(
    ("said", "right", "grade"),
    [
        (" cafe\u0301  noir ", "café noir", "good"),
        ("cafe", "café", "hard"),
        ("que tal", "¿Qué tal?", "hard"),
        ("habla", "hablo", "again"),
        ("5", "-5", "again"),
        ("5", ".5", "again"),
        ("は", "ば", "again"),
        ("", "?", "again"),
    ],
)
def test_the_suggested_grade(said, right, grade):
    assert compare(said, right).grade == grade


def test_the_difference_is_by_character():
    columns = compare("Lyma!", "Lima").columns
    assert [column[:2] for column in columns if not column.is_same] == [("y", "i"), ("!", "")]

"""Speech and typed answers come from Anki, and go back, as its own library understands them."""

import html
import re

import pytest

from tests.cards.anki import test_export_in_anki as in_real_anki
from tests.cards.anki.decks import add, anki, bring_in, exported
from tests.cards.anki.test_anki_rendering import BACK, CLOZE_BACK, GAPS, built, cards_of
from tui.cards.anki.converting import convert
from tui.cards.anki.package import read_package
from tui.cards.anki.rendering.cues import TemplateCues
from tui.cards.prompts.comparing import compare
from tui.cards.prompts.prompt import Speech, prompt_of
from tui.cards.use_cases import browsing, reviewing

collection, send, zone = in_real_anki.collection, in_real_anki.send, in_real_anki.zone  # Fixtures.

WORDS = ["le <b>chien</b>", "the&nbsp;dog<br>50%", "[sound:a.mp3]"]


def in_anki(card):
    """What is heard on each side, and what is typed."""

    def heard(tags):
        return [
            (" ".join(tag.field_text.split()), tag.lang[:2], round(tag.speed, 3))
            if hasattr(tag, "lang")
            else "sound"
            for tag in tags
            if getattr(tag, "field_text", "sound").strip()
        ]

    answer = None
    if box := re.search(r"\[\[type:(cloze:)?(nc:)?(.+?)\]\]", card.question()):
        text = card.note()[box[3]]
        if box[1]:
            text = card.col.extract_cloze_for_typing(text, card.ord + 1)
        shown = re.sub("<[^<>]*>", "", card.col.compare_answer(text, ""))
        answer = (html_text(shown), bool(box[2])) if text else None
    return heard(card.question_av_tags()), heard(card.answer_av_tags()), answer


def html_text(source):
    return " ".join(html.unescape(source).split())


def here(asked):
    def heard(sounds):
        return [
            (s.text, s.language[:2], s.speed) if isinstance(s, Speech) else "sound" for s in sounds
        ]

    return heard(asked.front), heard(asked.back), asked.wanted and tuple(asked.wanted)


@pytest.mark.parametrize(
    ("question", "answer", "fields"),
    [
        ("{{F}}{{type:B}}", "{{FrontSide}}", WORDS),
        ("{{F}}{{type:B}}", BACK + "{{X}}", ["dog", "perro", "extra"]),
        ("{{F}}{{type:nc:B}}", "{{F}}<hr id=answer>{{type:nc:B}}", ["coffee", "café", ""]),
        ("{{F}}{{type:X}}", BACK, ["a", "b", ""]),
        ("{{F}}{{type:B}}", BACK, ["<pre>a\nA: b</pre>", "<pre>x = `y` &lt; $z</pre>", ""]),
        ("{{F}}{{type:B}}", BACK, ["<table><tr><td>a<td>b</table>", "<ul><li>c <li>d</ul>", ""]),
        ("{{tts fr_FR:F}}{{X}}{{F}}", BACK + "{{tts en_US speed=0.8 voices=A,B:B}}", WORDS),
        ("{{X}}{{tts fr_FR:F}}{{type:F}}", "{{FrontSide}}{{tts fr_FR:F}}", WORDS),
        ("{{tts fr_FR:F}}", BACK, ["chien", "dog", ""]),
        (
            "{{F}}[anki:tts lang=en_US]Say {{F}}[/anki:tts]",
            BACK + "{{tts en_US:X}}",
            ["a", "b", ""],
        ),
        ("{{F}}", BACK, ["a[anki:tts lang=de_DE]Hund[/anki:tts]", "b", ""]),
        ("{{kanji:F}}", BACK + "{{tts ja_JP:kana:F}}", ["日本[にほん]", "Japan", ""]),
        ("{{cloze:F}}{{type:cloze:F}}", CLOZE_BACK + "{{type:cloze:F}}", GAPS),
        ("{{cloze:F}}{{type:B}}", CLOZE_BACK, GAPS),
        ("{{cloze:F}}{{tts en_US:cloze:F}}", CLOZE_BACK + "{{tts en_US:cloze:F}}", GAPS),
        ("{{cloze:F}}", "{{cloze:F}}{{tts en_US:cloze-only:F}}", GAPS),
        ("{{cloze:F}}{{type:cloze:F}}", CLOZE_BACK, ["{{c1::a {{c2::b}} c}}", "", ""]),
    ],
)
def test_an_import_is_heard_and_typed_as_in_anki(tmp_path, question, answer, fields):
    path = built(tmp_path, question, answer, fields)
    ours = [here(prompt_of(card)) for card in cards_of(convert(read_package(path, "a.apkg")))]
    maker = anki.Collection(str(tmp_path / "maker.anki2"))
    theirs = [in_anki(maker.get_card(number)) for number in maker.find_cards("", "c.ord")]
    maker.close()
    assert ours == theirs


NOTE = """\
#flashcards

Q: dog %%type answer%% %%speak en%%
A: el **perro** & {{co}}::x
> [!hint] p

cat:::gato %%speak es_ES speed=0.8%% %%type answer no-accents%%

C: [1;;Lima] or [1;;Cusco] is in [2;;Peru] %%type answer%% %%speak en_GB%%

Q: plain
A: card
"""


def test_an_export_is_heard_and_typed_in_anki_and_comes_back(desk, collection, send, tmp_path):
    desk.write("a.md", NOTE)

    def asked():
        cards = desk.ask(reviewing.listing())
        return sorted((here(desk.ask(browsing.prompt(card.id))) for card in cards), key=repr)

    before = asked()
    send()
    theirs = [in_anki(collection.get_card(number)) for number in collection.find_cards("")]
    assert sorted(theirs, key=repr) == before
    package = exported(collection, tmp_path / "back.apkg")
    again = cards_of(convert(read_package(package, "back.apkg")))
    assert sorted((here(prompt_of(card)) for card in again), key=repr) == before


def test_importing_again_adds_the_cues_and_keeps_the_history(
    desk, collection, tmp_path, monkeypatch
):
    add(collection, "dog", "perro", kind="Basic (type in the answer)")
    package = exported(collection, tmp_path / "a.apkg")
    with monkeypatch.context() as before_cues:
        before_cues.setattr(TemplateCues, "apply_to", lambda *_: False)
        bring_in(desk, package)
    (card,) = desk.ask(reviewing.listing())
    assert desk.ask(browsing.prompt(card.id)).wanted is None
    desk.run(reviewing.grade(card.id, "good"))
    graded = desk.ask(reviewing.listing())
    bring_in(desk, package)
    assert desk.ask(reviewing.listing()) == graded
    assert desk.ask(browsing.prompt(card.id)).wanted.text == "perro"


@pytest.mark.parametrize("ignores_accents", [False, True])
def test_anki_agrees_on_what_is_right(collection, ignores_accents):
    pairs = [("cafe\u0301", "café"), ("cafe", "café"), ("Lima", "lima"), ("は", "ば"), ("ｱ", "ア")]
    for said, right in [*pairs, ("שנון", "שִׁנּוּן"), ("스다", "쓰다"), ("o", "ø")]:
        is_right = "typearrow" not in collection.compare_answer(right, said, not ignores_accents)
        assert (compare(said, right, ignores_accents).grade == "good") == is_right, said

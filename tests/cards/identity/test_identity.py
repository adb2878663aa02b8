"""A card keeps its own history through edits, and never gets another's."""

import json
import random
import string

import pytest

from tests.support import Desk, fake_token
from tui.cards import log
from tui.cards.identity import likeness, matching
from tui.cards.use_cases import browsing, lost_cards, reviewing, writing
from tui.core.clock import MINUTE
from tui.core.errors import NothingToDo
from tui.study.plans.session_notes import Ending

LONG = "In careful standard written German today, which grammatical gender has the common noun"


def write(desk, text, path="a.md"):
    desk.write(path, f"#flashcards\n\n{text}\n")


def listed(desk):
    """The same with the index that saw each change, and with a new one."""
    found = desk.ask(reviewing.listing())
    assert found == Desk(desk.root, now=desk.now).ask(reviewing.listing())
    return found


def reviews(desk):
    return [card.reviews for card in listed(desk)]


def review(desk, *times):
    """Each card so many times, which tells the histories apart."""
    for card, number in zip(listed(desk), times, strict=True):
        for _ in range(number):
            desk.now += MINUTE
            desk.run(reviewing.grade(card.id, "easy"))


def lost(desk):
    return desk.ask(lost_cards.lost())


def logged(desk):
    files = sorted((desk.root / log.FOLDER).iterdir())
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("dog::Hund", "dog (animal)::Hund"),
        ("dog (animal)::Hund", "dog::der Hund"),
        ("Captial of Peru::Lmia", "Capital of Peru::Lima"),
        ("teh hous::das Huas", "the house::das Haus"),
        ("cafe::coffee", "café::coffee"),
        ("Capital of Peru::Lima", "Peru's capital?::Lima"),
        ("Capital of Peru::Cusco", "Capital of Peru::Lima"),
        ("Capital of Peru::Lima", "Q: What is the **capital** of Peru?\nA: Lima"),
        ("Why?::Light scatters", "Why is the sky blue?::Light scatters"),
        ("秘鲁的首都::利马", "秘鲁的首都是哪里::利马"),
        ("a::b", "a::b ^named"),
        ("a::b ^named", "a::b"),
        ("a::b ^named", "other::words ^named"),
        ("==Lima== is in Peru", "==Lima== lies on the coast of Peru"),
        ("C: [Lima] is in Peru.\nIt has ten million people.", "C: [Lima] is in Peru."),
    ],
)
def test_an_edited_card_keeps_its_history_its_id_and_its_due_date(desk, before, after):
    write(desk, f"{before}\n\nother::card")
    review(desk, 2, 0)
    old = listed(desk)[0]
    write(desk, f"{after}\n\nother::card")
    new = listed(desk)[0]
    assert (new.id, new.reviews, new.due) == (old.id, 2, old.due) and lost(desk) == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Gender of Hund::masculine", "Gender of Tisch::masculine"),
        ("Gender of Hund::masculine", "Gender of Mund::masculine"),
        ("Gender of [[Hund]]::masculine", "Gender of [[Tisch]]::masculine"),
        ("Hund is ==masculine== in German", "Tisch is ==masculine== in German"),
        (
            "Which verb does gehen take in the perfect?::sein",
            "Which verb does fahren take in the perfect?::sein",
        ),
        (
            "Class of aspirin::an anti-inflammatory drug",
            "Class of naproxen::an anti-inflammatory drug",
        ),
        ("Capital of Peru::Lima", "Capital of Cuba::Havana"),
        ("德语中名词桌子的语法性别是什么::阳性", "德语中名词小狗的语法性别是什么::阳性"),
        (f"{LONG} Hund?::masculine", f"{LONG} Tisch?::masculine"),
        ("cure for acute gout in adults::bed rest", "cure for common cold in adults::bed rest"),
        ("12 + 30::42", "11 + 31::42"),
        ("Is ice cold?::yes", "Is fire hot?::yes"),
        ("==Lima== is in Peru ^a", "Lima is in ==Peru== ^a"),
    ],
)
def test_a_card_about_something_else_is_new(desk, before, after):
    write(desk, before)
    review(desk, 1)
    write(desk, after)
    assert reviews(desk) == [0] and [each.reviews for each in lost(desk)] == [1]


def test_of_two_equally_likely_cards_neither_gets_the_history(desk):
    write(desk, "bank::Bank")
    review(desk, 1)
    write(desk, "bank (money)::Bank\nbank (seat)::Bank")
    assert reviews(desk) == [0, 0] and len(lost(desk)[0].candidates) == 2


def test_cards_with_the_same_words_in_another_order_keep_their_own_histories(desk):
    write(desk, "Does odd beat even::yes\nDoes even beat odd::yes")
    review(desk, 1, 2)
    write(desk, "Does even beat odd here?::yes\nDoes odd beat even here?::yes")
    assert reviews(desk) == [2, 1]


def test_gaps_that_hide_the_same_word_in_a_long_text_are_told_apart(desk):
    filler = " ".join(f"word{n}" for n in range(300))
    write(desk, f"C: {filler} Sound is a [wave] in air. {filler} Light is a [wave] too.")
    review(desk, 1, 2)
    write(
        desk, f"C: Now {filler} Sound is a wave in air. {filler} Light is a [wave] too, we think."
    )
    assert reviews(desk) == [2]


def test_a_link_is_followed_once_its_note_is_renamed(desk):
    desk.write("Mutex.md", "")
    write(desk, "Purpose of [[Mutex]]::exclusion")
    review(desk, 1)
    write(desk, "Purpose of [[Lock]]::exclusion")
    assert reviews(desk) == [0]
    (desk.root / "Mutex.md").rename(desk.root / "Lock.md")
    assert reviews(desk) == [1]


@pytest.mark.parametrize("others", [0, 400])
def test_cards_that_are_moved_and_edited_at_once_are_found(desk, others):
    write(desk, "\n".join(f"word{n}::answer{n}" for n in range(others)), "z.md")
    write(desk, "Captial of Peru::Lmia\ndog::Hund\nlargest dog breed::Great Dane")
    review(desk, 1, 2, 3, *[0] * others)
    (desk.root / "a.md").unlink()
    write(desk, "Capital of Peru::Lima\ndog::Hund", "b.md")
    write(desk, "the largest dog breed::Great Dane", "c.md")
    assert reviews(desk)[:3] == [1, 2, 3]


@pytest.mark.parametrize("block", ["geo", "anki-0123456789ab"])
@pytest.mark.parametrize(
    ("after", "expected"),
    [
        ("[Today], [Lima] is in [Peru]", [0, 1, 2]),
        ("[Peru] is home to [Lima]", [2, 1]),
        ("Lima is in [Peru]", [2]),
        ("[Lima] is [in] Peru", [1, 0]),
        ("[Lima] [is]", [1, 0]),
        ("[Peru] has [Lima City]", [2, 1]),
    ],
)
def test_a_gap_under_a_block_id_is_known_by_its_words(desk, block, after, expected):
    write(desk, f"C: [Lima] is in [Peru] ^{block}")
    review(desk, 1, 2)
    write(desk, f"C: {after} ^{block}")
    assert reviews(desk) == expected
    review(desk, *[1] * len(expected))
    assert reviews(desk) == [number + 1 for number in expected]


def test_imported_gaps_keep_their_ids_when_all_their_words_are_rewritten(desk):
    write(desk, "C: [1;;a] and [3;;b] ^anki-0123456789ab")
    review(desk, 1, 2)
    ids = [card.id for card in listed(desk)]
    write(desk, "C: [1;;one] with [3;;other] ^anki-0123456789ab")
    assert [(card.id, card.reviews) for card in listed(desk)] == [(ids[0], 1), (ids[1], 2)]


def test_one_front_with_two_answers_is_two_cards_that_keep_their_own_histories(desk):
    write(desk, "dog::Hund", "german.md")
    review(desk, 1)
    write(desk, "dog::chien", "french.md")
    write(desk, "dog::Hund", "copy.md")
    assert [(card.back, card.reviews) for card in listed(desk)] == [("Hund", 1), ("chien", 0)]
    for name in ("german.md", "copy.md"):
        (desk.root / name).unlink()
    assert reviews(desk) == [0]
    review(desk, 2)
    write(desk, "# German\n\ndog::Hund\n\n# Spanish\n\ndog::perro", "animals.md")
    assert reviews(desk) == [1, 0, 2] and desk.ask(reviewing.counts()).today == 1


@pytest.mark.parametrize(
    ("path", "after", "expected"),
    [
        ("a.md", "# Pets\n\ndog::der Köter\ncat::Katze\narm::Arm", [1, 2, 3]),
        ("b.md", "# German\n\ndog::der Köter\ncat::Katze\narm::Arm", [1, 2, 3]),
        ("a.md", "# German\n\ncat::Katze\narm::Arm\n\n# French\n\ndog::chien", [2, 3, 0]),
        ("b.md", "# Dutch\n\ndog::hondje\ncat::poes\narm::Arm", [0, 0, 3]),
    ],
)
def test_most_of_its_neighbours_show_where_a_card_with_a_new_answer_is(desk, path, after, expected):
    write(desk, "# German\n\ndog::Hund\ncat::Katze\narm::Arm")
    review(desk, 1, 2, 3)
    (desk.root / "a.md").unlink()
    write(desk, after, path)
    assert reviews(desk) == expected


def test_review_shows_the_headings_that_neither_repeat_nor_tell(desk):
    text = "# Europe\n\n## Old\n\n## Peru\n\n### Lima\n\nQ: Capital?\nA: Lima\n\nQ: Money?\nA: Sol"
    desk.write("Europe.md", text)
    shown = [desk.ask(browsing.headings(card.id)) for card in listed(desk)]
    assert shown == [["Peru"], ["Peru", "Lima"]]


def test_a_question_that_is_a_heading_is_not_under_the_question_before_it(desk):
    write(desk, "# Peru\n\n## Capital?\n?\nLima\n\n## Money?\n?\nInti")
    assert [desk.ask(browsing.headings(card.id)) for card in listed(desk)] == [["Peru"], ["Peru"]]
    review(desk, 1, 2)
    write(desk, "# Peru\n\n## Seat of government?\n?\nCusco\n\n## Money?\n?\nSol")
    assert reviews(desk) == [0, 2]


def test_two_headings_with_one_question_are_two_cards(desk):
    write(desk, "## Example\n?\nA mutex\n\n## Example\n?\nA semaphore")
    assert [card.back for card in listed(desk)] == ["A mutex", "A semaphore"]


def test_review_leaves_out_the_heading_that_only_holds_a_sessions_id(desk):
    desk.run(desk.study.add_topic("Peru"))
    desk.run(desk.study.start("Peru"))
    desk.run(desk.study.end(ending=Ending("## Money\n\nQ: Coin?\nA: Sol")))
    assert [desk.ask(browsing.headings(card.id)) for card in listed(desk)] == [["Money"]]


def test_the_log_says_what_a_card_was_once_for_each_change_and_holds_no_secret(desk):
    write(desk, f"# Keys\n\nMy key::{fake_token()}")
    review(desk, 2)
    (desk.root / "a.md").rename(desk.root / "b.md")
    review(desk, 2)
    said = [line.get("values", {}).get("was") for line in logged(desk)]
    assert [was and was["note"] for was in said] == ["a.md", None, "b.md", None]
    assert (said[0]["front"], said[0]["under"]) == ("My key", "Keys")
    (card,) = listed(desk)
    write(desk, "x::y", "b.md")
    assert fake_token() not in f"{logged(desk)} {lost(desk)}" and lost(desk)[0].back == card.back


@pytest.mark.parametrize(
    "form",
    [
        "C: Set api_key = [START_END] first",
        "Set api_key = ==START_END== first",
        "C: Set PREFIXSTART_[END] first",
        "C: Set PREFIX[1;;START_]END first",
        "C: Set PREFIX{{c1::START_END}} first",
    ],
)
def test_a_secret_that_a_gap_hides_or_divides_is_neither_logged_nor_shown(desk, form):
    value = "".join(random.Random(1).sample(string.ascii_letters + string.digits, 36))
    prefix, start, end = fake_token()[:4], value[:16], value[16:]
    write(desk, form.replace("PREFIX", prefix).replace("START_", start).replace("END", end))
    review(desk, 1)
    (card,) = listed(desk)
    assert card.reviews == 1 and card.front.startswith("Set ") and card.back.endswith(" first")
    text = desk.read("a.md").splitlines()[2]
    desk.run(writing.edit("a.md", card.id, text, f"{text}!"))
    assert reviews(desk) == [1]
    seen = f"{logged(desk)} {card}"
    assert start not in seen and end not in seen


def test_a_lost_history_is_offered_given_back_and_taken_back(desk):
    write(desk, "Gender of Hund::masculine\nGender of Baum::masculine")
    review(desk, 0, 1)
    review(desk, 2, 0)
    write(desk, "Gender of Tisch::masculine\nGender of Baum::masculine")
    review(desk, 1, 0)
    (old,) = lost(desk)
    assert (old.front, old.back, old.reviews) == ("Gender of Hund", "masculine", 2)
    (heir,) = old.candidates
    given = desk.run(lost_cards.relink(old.id[:6], heir.id)).report
    assert given["card"] == listed(desk)[0]._asdict() and reviews(desk) == [3, 1]
    with pytest.raises(NothingToDo, match="no lost history"):
        desk.run(lost_cards.relink(old.id, heir.id))
    assert desk.run(reviewing.undo()).report["card"]["reviews"] == 1
    assert reviews(desk) == [1, 1] and lost(desk) == [old]


def test_a_dismissed_history_is_not_mentioned_and_returns_with_its_card(desk):
    write(desk, "dog::Hund")
    review(desk, 1)
    (before,) = listed(desk)
    write(desk, "")
    assert desk.ask(lost_cards.tally()) == (1, 1)
    desk.run(lost_cards.dismiss([before.id]))
    assert desk.ask(lost_cards.tally()) == (1, 0) and lost(desk)[0].dismissed
    write(desk, "dog::Hund")
    assert listed(desk) == [before]


def test_a_card_changed_here_keeps_its_history_and_undo_passes_over_the_change(desk):
    write(desk, "# A\n\ndog::Hund\n\n# B\n\ndog:::perro")
    review(desk, 1, 2, 3)
    desk.run(writing.edit("a.md", listed(desk)[1].id, "dog:::perro", "cat:::gato"))
    assert "dog::Hund" in desk.read("a.md") and reviews(desk) == [1, 2, 3]
    desk.run(reviewing.undo())
    assert reviews(desk) == [1, 2, 2]


@pytest.mark.parametrize("was", ["text", {"front": 1, "back": "", "note": ""}, {"other": "x"}])
def test_a_damaged_description_costs_no_review(desk, was):
    write(desk, "dog::Hund")
    event = log.new_event("grade", listed(desk)[0].id, desk.now, grade=3, values={"was": was})
    desk.write(f"{log.FOLDER}/x.jsonl", log.as_line(event))
    assert reviews(desk) == [1]


def test_an_edit_compares_a_few_cards_and_a_grade_none(desk, monkeypatch):
    text = "\n".join(f"Question {n} about things::Answer {n}" for n in range(400))
    write(desk, text)
    first, second, *_ = desk.ask(reviewing.listing())
    for card in (first, second):
        desk.run(reviewing.grade(card.id, "good"))
    compared, compare = [], likeness.compare
    monkeypatch.setattr(matching, "compare", lambda *pair: compared.append(1) or compare(*pair))
    write(desk, text.replace("Question 0 about things::Answer 0", "Something::else"))
    assert desk.ask(reviewing.counts()).new == 399 and len(compared) <= 8
    compared.clear()
    desk.run(reviewing.grade(second.id, "good"))
    assert desk.ask(reviewing.counts()).new == 399 and compared == []

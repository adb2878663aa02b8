"""A course's forecast."""

import asyncio
import json

from tests.study.today.books import answer_all, course
from tests.support import Desk
from tests.workspace.live import HUNG_SECONDS, until
from tui.core.clock import DAY
from tui.study.use_cases import today, topics
from tui.workspace.live.events import PLAN
from tui.workspace.live.live_api import LiveApi


def test_what_was_never_studied_is_not_known(desk):
    course(desk, "bio", [(1500, 10)] + [(1500, 0)] * 19, days=20, minutes=40)
    desk.run(topics.mark_read("T-bio1"))
    answer_all(desk)
    found = desk.ask(today.forecast("bio"))
    assert (found.chapters_read, found.chapters_with_cards, found.chapters_total) == (1, 1, 20)
    assert found.recall_today == 0.05 and found.is_on_track
    assert "if you write the missing cards" in found.advice
    assert "19 chapters have no cards yet" in found.assumptions[1]
    assert [title for day in found.days for title in day.read] == [f"bio{n}" for n in range(2, 21)]
    assert len(found.days) == 20 and found.chapters[-1].read_on < found.days[-3].date


def test_a_long_chapter_with_a_card_or_two_does_not_pass_for_known(desk):
    course(desk, "bio", [(3000, 2), (3000, 10)], days=20, minutes=40)
    assert desk.ask(today.forecast("bio")).advice.endswith(
        "But 1 chapter has too few cards to judge by."
    )


def test_a_plan_that_falls_short_names_minutes_that_are_enough(desk):
    course(desk, "bio", [(3000, 20)] * 12, minutes=10)
    short = desk.ask(today.forecast("bio"))
    assert short.recall_on_plan < 0.4 and short.chapters[-1].read_on is None
    assert f"study {short.minutes_needed} min a day" in short.advice
    course(desk, "bio", [], minutes=short.minutes_needed)
    assert desk.ask(today.forecast("bio")).is_on_track


def test_missed_days_raise_the_minutes_needed(desk):
    course(desk, "deck", [(0, 400)])
    before = desk.ask(today.forecast("deck")).minutes_needed
    desk.now += 5 * DAY
    assert desk.ask(today.forecast("deck")).minutes_needed > before


def test_the_command_before_and_after_the_exam(desk, cli):
    course(desk, "bio", [(900, 5), (900, 0)], days=3)
    before = desk.tree()
    said = json.loads(cli("course", "plan", "bio", "--json").out)
    assert (said["days_left"], said["recall_today"], len(said["days"])) == (3, 0, 3)
    assert said["recall_on_plan"] > 0.9 and 0 < said["minutes_needed"] <= 30
    assert "0 of 2 chapters" in cli("course", "plan", "bio").out and desk.tree() == before
    desk.now += 4 * DAY
    assert "The exam has passed" in cli("course", "plan", "bio").out


async def test_an_open_app_has_the_plan_first_and_the_forecast_later(desk):
    course(desk, "deck", [(0, 40)])
    heard = []
    api = LiveApi(Desk(desk.root, cached=True).api, heard.append)
    async with api.running():
        await api.first_rows()
        await api.count_cards()
        assert api.plan.courses and api.forecasts == {}
        await asyncio.wait_for(until(lambda: api.forecasts), HUNG_SECONDS)
        assert list(api.forecasts) == ["deck"] and heard.count(PLAN) == 2

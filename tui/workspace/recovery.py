"""What each way of ending a draft or an abandoned session would record."""

from typing import NamedTuple

from tui.clock import Instant, local
from tui.study.drafts import Draft
from tui.study.notes import Ending, last_checkpoint
from tui.study.recording import plan_end, plan_save
from tui.study.snapshot import Study
from tui.text import duration


class Choice(NamedTuple):
    at_checkpoint: bool
    minutes: int
    when: str
    outcome: str
    is_recorded: bool = False  # Its minutes are in a note already.

    @property
    def described(self) -> str:
        return f"{self.when}: {self.outcome}"


def endings(study: Study, draft: Draft | None, now: Instant) -> list[Choice]:
    """The choices, the more modest first. With no draft, they are the running session's.

    Each comes from the plan that would be carried out, so it cannot disagree with the result.
    """
    if draft and draft.file.fault:
        return []
    own = draft is None or draft in study.own_drafts
    checkpoint = last_checkpoint(study.own_drafts if own or not draft else [draft])
    choices = []
    for at_checkpoint in (True, False) if checkpoint else (False,):
        ending = Ending(at_checkpoint=at_checkpoint)
        if draft is None:
            report = plan_end(study, now, ending=ending).report
        else:
            report = plan_save(study, now, draft.name, draft.topic_id or "unknown", ending).report
        if report["status"] != "recorded" or report["continues"]:
            return [Choice(False, 0, "Finish", "its minutes are already recorded", True)]
        when = "End now"
        if at_checkpoint and checkpoint:
            when = f"End at the last checkpoint ({local(checkpoint.at):%a %H:%M})"
        minutes = report["duration_minutes"]
        outcome = duration(minutes) + ", clamped" * report["clamped"]
        choices.append(Choice(at_checkpoint, minutes, when, outcome))
    return choices

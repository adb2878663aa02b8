"""Typed text that is in no file yet: its safety copies, and taking it up again."""

from tui.api.requests import Planning, change
from tui.files.steps import Plan
from tui.study import layout
from tui.study.plans.drafts import plan_draft
from tui.study.plans.results import Drafted
from tui.workspace.live_session import words_beyond
from tui.workspace.rescue import (
    NOTES as NOTES,
    PAGE as PAGE,
    VAULT_NOTE as VAULT_NOTE,
    Rescued as Rescued,
    SafetyCopies as SafetyCopies,
    Unsaved as Unsaved,
    discard as discard,
    rescued as rescued,
)


@change("save draft", layout.STORE)
def add_to_notes(at: Planning, topic_id: str, text: str) -> Plan[Drafted]:
    """Add what the topic's open draft lacks, or begin a draft."""
    study = at.workspace.study()
    draft = study.open_draft
    saved = draft.notes if draft and draft.topic_id == topic_id else ""
    return plan_draft(study, at.now, topic_id, words_beyond(saved, text), at.nonce)

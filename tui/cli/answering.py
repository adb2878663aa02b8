"""The `--answer` of `memory ask`."""

from collections.abc import Iterable
from typing import Any

from tui.api import answering
from tui.api.redaction import as_json
from tui.cli.output import Styled
from tui.cli.run import Run
from tui.text import count


def _listed(passages: Iterable[answering.Passage]) -> str:
    return "\n".join(f"  [{p.number}] {p.file}:{p.line}  {p.title}" for p in passages)


def host_answer(
    run: Run, question: str, limit: int, command: str | None
) -> tuple[dict[str, Any], str]:
    """As keys for the JSON, and as text."""
    outgoing = run.api.read(answering.prepare(question, limit, command))
    keys = {"passages": as_json(outgoing.passages)}
    sending = f"{count(len(outgoing.passages), 'passage')} to {outgoing.command}"
    if run.dry_run and outgoing.passages:
        keys |= as_json(answering.Written("", [], []))
        keys |= {"request": outgoing.request, "dry_run": True}
        return keys, f"Dry run, nothing sent. It would send {sending}:\n\n{outgoing.request}"
    if outgoing.passages and not run.wants_json:
        run.out.say(Styled(f"Sending {sending}\n{_listed(outgoing.passages)}\n", "muted"), err=True)
    written = run.api.read(answering.answer(outgoing, command))
    notes = "\n".join(f"note: {warning}" for warning in written.warnings)
    said = filter(None, (written.answer, _listed(written.citations), notes))
    return keys | as_json(written), "\n\n".join(said)

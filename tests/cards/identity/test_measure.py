"""The manual's way to measure how well edits are followed still runs."""

import json
import os
import subprocess
import sys
from pathlib import Path

import tests
from tests.systems import needs


@needs("git")
def test_a_vaults_history_is_replayed(tmp_path):
    def git(*words):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", "-C", tmp_path, *who, *words], check=True, capture_output=True)

    git("init")
    for cards in ("dog::Hund\nCapital of Peru::Lima", "dog (animal)::Hund"):
        (tmp_path / "a.md").write_text(f"#flashcards\n\n{cards}\n")
        git("add", "a.md")
        git("commit", "-m", "Edit")
    printed = subprocess.check_output(
        [sys.executable, "-m", "tests.bench.cards.card_edits", tmp_path],
        cwd=Path(tests.__file__).parent.parent,
        env={name: value for name, value in os.environ.items() if not name.startswith("XDG_")},
    )
    outcomes = [(each["was"][0], each["now"]) for each in map(json.loads, printed.splitlines())]
    assert outcomes == [("dog", ["dog (animal)", "Hund"]), ("Capital of Peru", None)]

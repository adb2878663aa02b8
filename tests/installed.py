"""Check an installed copy away from the checkout: `python -m tests.installed PATH-TO-studydesk`."""

import os
import subprocess
import sys
import tempfile

from tests.terminal import DEADLINE_SECONDS, Terminal

# Each needs a data file that a wheel could leave out.
PRINTED = {
    ("memory", "prompt"): '"slug"',
    ("memory", "prompt", "--review"): "verdict",
    ("lint", "--explain", "MR001"): "Cure:",
}


def check(program, folder):
    for name in ("PYTHONPATH", "STUDYDESK_WORKSPACE", "PALEE_CONFIG_DIR"):
        os.environ.pop(name, None)
    settings = os.path.join(folder, "settings.toml")
    os.environ.update(TMPDIR=folder, XDG_CACHE_HOME=folder, STUDYDESK_SETTINGS=settings)
    for arguments, expected in PRINTED.items():
        printed = subprocess.check_output(
            [program, *arguments], cwd=folder, text=True, timeout=DEADLINE_SECONDS
        )
        assert expected in printed, f"`{' '.join(arguments)}` printed:\n{printed}"
    with Terminal([program, "demo"], cwd=folder) as terminal:
        terminal.wait_for("Bayes' rule")
        terminal.type("q")
        code = terminal.wait_for_exit()
        assert code == 0, f"`demo` exited with {code}:\n{terminal.text()[-2000:]}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check(os.path.abspath(sys.argv[1]), scratch)
    print("The installed copy works.")

import subprocess
import sys

CHECK = """
import importlib, pkgutil, tui.ui.app
listed = set(tui.ui.app.all_bindings())
for module in pkgutil.walk_packages(tui.ui.__path__, "tui.ui."):
    importlib.import_module(module.name)
print(sorted(set(tui.ui.app.all_bindings()) - listed))
"""


def test_help_and_the_keymap_know_the_keys_of_modules_that_are_imported_on_use():
    assert subprocess.check_output([sys.executable, "-c", CHECK], text=True) == "[]\n"

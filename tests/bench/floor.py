"""The least that a warm command must do, with none of our code. Usage: MODULES FOLDER...

It loads the libraries that the command needs, and asks for each file's size and times.
"""

import importlib
import os
import sys

if __name__ == "__main__":
    modules, *folders = sys.argv[1:]
    for name in ("click", "re2", "sqlite3", "platformdirs", "json", "hashlib", *modules.split()):
        importlib.import_module(name)
    for folder in folders:
        with os.scandir(os.open(folder, os.O_RDONLY)) as entries:
            print(sum(entry.stat().st_size for entry in entries))

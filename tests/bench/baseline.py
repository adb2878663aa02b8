"""The yardstick: the least that a tool with no cache must do. Usage: DIR sessions|pages"""

import glob
import os
import sys

import yaml

if __name__ == "__main__":
    root, kind = sys.argv[1:]
    pattern = ".palee/sessions/S-*.md" if kind == "sessions" else ".abcd/memory/*_*_*.md"
    blocks = []
    for name in glob.iglob(pattern, root_dir=root):
        with open(os.path.join(root, name), encoding="utf-8") as file:
            frontmatter = file.read().removeprefix("---\n").partition("\n---\n")[0]
        blocks.append(yaml.load(frontmatter, Loader=yaml.CSafeLoader))
    print(f"loaded {len(blocks)}")

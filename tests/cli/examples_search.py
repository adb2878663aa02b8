"""A working use of each `index` command."""

from tests.cli.examples import Example

READING = [
    Example("index", "files passages pending model problem"),
    Example("index update", "files passages pending model problem"),
]
WRITING = []

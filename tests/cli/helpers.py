"""What a command said, and the tree of commands."""

import json
from typing import NamedTuple

import click

from tui.cli.main import root


class Said(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def message(self):
        """The error, which must be one line and all that was printed."""
        assert self.out == "" and self.err.count("\n") == 1, self
        assert self.err.startswith("studydesk: "), self
        return self.err.removeprefix("studydesk: ").rstrip()


def _walk(command, words):
    yield " ".join(words), command
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _walk(command.get_command(context, name), (*words, name))


COMMANDS = dict(_walk(root, ()))
GROUPS = [name for name, command in COMMANDS.items() if isinstance(command, click.Group)]


def flags(name):
    options = (p for p in COMMANDS[name].params if isinstance(p, click.Option))
    return {flag for option in options for flag in option.opts}

"""A working use of each command about sources."""

from tests.cli.examples import Example

READING = [Example("memory source", "sources")]
WRITING = [
    Example("memory ingest oolong.md Loose", "sources"),
    Example(
        "memory source edit fact_tea_steeping --title Tea --year 1974",
        "citation pages source_hash licence status",
    ),
]

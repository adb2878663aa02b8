"""Where the study store keeps things, and the schema that it speaks."""

from tui.files.disk import Disk, Tree
from tui.files.jobs import Store
from tui.markdown.frontmatter import Note
from tui.markdown.yaml_core import is_number

FOLDER = ".palee"
SESSIONS = ".palee/sessions"
TRASH = ".palee/trash"
MARKER = ".palee/active-session.md"
HOT = ".palee/hot.md"
INDEX = ".palee/index.md"
WAIVERS = ".palee/waivers.json"
NEW_TOPICS = "Topics"
STORE = Store(".palee/.lock", (FOLDER, SESSIONS, NEW_TOPICS, f"{FOLDER}/reviews"))

SUPPORTED_SCHEMA_VERSION = 1
SCHEMA = {"palee_schema": SUPPORTED_SCHEMA_VERSION}


def schema_problem(note: Note) -> str:
    """Why a note is not of the supported schema. The value is never coerced."""
    version = note.fields.get("palee_schema")
    if is_number(version):
        supported = version == SUPPORTED_SCHEMA_VERSION
        return "" if supported else f"schema {version} is not supported"
    if version is None:
        return "palee_schema is missing"
    return f"palee_schema must be the number {SUPPORTED_SCHEMA_VERSION}, without quotes"


def list_sessions(disk: Disk) -> Tree:
    """Every Markdown file in the sessions folder, drafts included."""
    return disk.tree(SESSIONS, keep=lambda name: name[-3:].lower() == ".md" and name[0] != ".")


def session_path(stem: str) -> str:
    return f"{SESSIONS}/{stem}.md"


def is_session_name(name: str) -> bool:
    return name.startswith("S-") and name.endswith(".md")


def is_draft_name(name: str) -> bool:
    return name.startswith("DRAFT-S-") and name.endswith(".md")

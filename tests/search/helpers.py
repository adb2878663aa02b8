from tests.memory.helpers import put
from tui.memory import layout
from tui.workspace import asking


def add(desk, slug, body, domain="misc", fields="source:\n  class: work_notes"):
    return put(desk, f"fact_{domain}_{slug}.md", f"---\n{fields}\n---\n\n{body}\n")


def search(desk, text, limit=20):
    return asking.search(desk.workspace, text, limit)


def ask(desk, question, top_n=0):
    return asking.ask(desk.workspace, question, top_n)


def slugs(matches):
    return [layout.name_parts(match.path)[2] for match in matches]

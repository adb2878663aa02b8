from tests.memory.helpers import put
from tui.memory import layout
from tui.workspace import asking


def add(desk, slug, body, domain="misc", fields="source:\n  class: work_notes"):
    return put(desk, f"fact_{domain}_{slug}.md", f"---\n{fields}\n---\n\n{body}\n")


def search(desk, text, limit=20):
    workspace = desk.workspace
    files = layout.list_store(workspace.disk).files
    corpus = asking.whole_corpus(files, workspace.study().history.files, workspace.vault())
    return workspace.search_index.search(text, corpus, limit)


def ask(desk, question, top_n=0):
    return asking.ask(desk.workspace, question, top_n)


def slugs(matches):
    return [layout.name_parts(match.path)[2] for match in matches]

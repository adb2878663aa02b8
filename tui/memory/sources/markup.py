"""HTML: a web page's article and metadata, and the Markdown of a book's chapter."""

import re
import warnings
from collections.abc import Iterator
from copy import copy
from typing import Any

import lxml.html

from tui.memory.sources.details import Document, read_details
from tui.text import one_line

_HEADINGS = "//h1|//h2|//h3|//h4|//h5|//h6"
_FURNITURE = "//script|//style|//a[@class='headerlink']|//span[@class='katex-html']"
# lxml reads these, but refuses to be given them again.
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:[1-8]|1[124-9]|2\d|3[01]);")
_TEX = {
    "msup": "{0}^{{{1}}}",
    "msub": "{0}_{{{1}}}",
    "msubsup": "{0}_{{{1}}}^{{{2}}}",
    "munderover": "{0}_{{{1}}}^{{{2}}}",
    "mfrac": r"\frac{{{0}}}{{{1}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}


def _tree(markup: str) -> Any:
    markup = _CONTROL.sub(" ", markup) + "<html></html>"  # lxml refuses an empty document.
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    return lxml.html.document_fromstring(markup.encode("utf-8", "replace"), parser)


def _tex(node: Any) -> str:
    name = node.tag.rpartition(":")[2]
    parts = [_tex(child) for child in node if "annotation" not in child.tag]
    if name in _TEX and len(parts) >= len(set(re.findall(r"\d", _TEX[name]))):
        return _TEX[name].format(*parts)
    joined = (node.text or "").strip() + "".join(parts)
    return rf"\sqrt{{{joined}}}" if name == "msqrt" else joined


def _simplified(tree: Any) -> Any:
    """Formulas become TeX, and headings leave the wrappers that pass for page furniture."""
    for math in tree.xpath("//*[name()='math' or name()='mml:math' or name()='m:math']"):
        written = math.xpath("string(.//*[@encoding='application/x-tex'])") or math.get("alttext")
        fence = "$$" if math.get("display") == "block" else "$"
        formula = one_line(written or _tex(math))
        math.clear(keep_tail=True)
        math.tag, math.text = "span", f"{fence}{formula}{fence}"
    for extra in tree.xpath(_FURNITURE):
        extra.drop_tree()
    for heading in tree.xpath(_HEADINGS):
        title = one_line(heading.text_content())
        heading.clear(keep_tail=True)
        heading.text = title
        while (
            (parent := heading.getparent()) is not None
            and parent.tag in ("div", "header", "hgroup", "a")
            and one_line(parent.text_content()) == title
            and parent.getparent() is not None
        ):
            parent.drop_tag()
    return tree


def _stated(tree: Any) -> Iterator[tuple[str, str]]:
    for meta in tree.xpath("//meta[@content]"):
        yield meta.get("name") or meta.get("property") or "", meta.get("content")
    for link in tree.xpath("//link[@rel][@href]|//a[@rel][@href]"):
        for relation in {"license", "canonical"} & {*link.get("rel").lower().split()}:
            address = link.get("href")
            yield relation, address if "//" in address else link.text_content()


def _trafilatura() -> Any:
    with warnings.catch_warnings(action="ignore"):  # About its own downloader, which is unused.
        import trafilatura
    return trafilatura


def bare_article(markup: str) -> str:
    """From the page as it came, this is the text by which earlier versions hashed it."""
    if not re.search(r"(?i)<html\b", markup):  # The tag is optional, but not to trafilatura.
        markup = f"<html>{markup}</html>"
    return _trafilatura().extract(markup, output_format="markdown", include_comments=False) or ""


def read_html(markup: str) -> Document:
    tree = _tree(markup)
    title = _trafilatura().extract_metadata(copy(tree)).title or ""
    stated = [*_stated(tree), ("title", title.removesuffix("¶"))]
    text = _article(_simplified(tree))
    is_unmarked = not tree.xpath("//article|//main|//*[@role='main']")
    if is_unmarked and 2 * len(re.findall("(?m)^#+ ", text)) < len(tree.xpath(_HEADINGS)):
        for body in tree.xpath("//body"):  # Where trafilatura finds no article, it drops headings.
            article = lxml.html.Element("article")
            article.extend(list(body))
            body.append(article)
        text = _article(tree)
    return Document(text, read_details(stated))


def _article(tree: Any) -> str:
    return bare_article(lxml.html.tostring(tree, encoding="unicode"))


def as_markdown(markup: str) -> str:
    """All of a document that has no menus to leave out."""
    from markdownify import markdownify

    # To an HTML parser, XHTML's `<title/>` or `<a/>` would never end.
    markup = re.sub(r"<(title|a|script|span|div)\b([^<>]*)/>", r"<\1\2></\1>", markup)
    bodies = _simplified(_tree(markup)).xpath("//body")
    body = "".join(lxml.html.tostring(each, encoding="unicode") for each in bodies)
    options: dict[str, Any] = {"escape_underscores": False, "table_infer_header": True}
    options |= {"wrap": True, "wrap_width": None}  # One line a paragraph.
    return markdownify(
        body, heading_style="ATX", bullets="-", strip=["a", "img"], **options
    ).strip()

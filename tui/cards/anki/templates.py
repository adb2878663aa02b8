"""Filling in Anki's card templates and clozes. HTML in, HTML out."""

import re
from collections.abc import Callable, Mapping

Gap = Callable[[list[int], str, str], str]  # From a deletion's numbers, answer and hint.

_TAG = re.compile(r"\{\{\s*([#^/]?)([^{}]*)\}\}")
_CLOZE_MARK = re.compile(r"(\{\{c\d{1,4}(?:,\d{1,4})*::|\}\})")
_ANSWER_RULE = re.compile(r"""<hr id=["']?answer["']?\s*/?>""", re.I)
_READING = re.compile(r" ?(?<![^ >\]])([^ >\[\]]++)\[(?!sound:)([^\[\]]++)\]")
_READINGS = {"kanji": r"\1", "kana": r"\2", "furigana": r"\1（\2）"}
_EMPTY = re.compile(r"(?:\s|&nbsp;|</?(?:br|div) ?/?>)*+")


def fill(template: str, fields: Mapping[str, str], gap: Gap | None, is_answer: bool) -> str:
    """With no `gap`, cloze fields are left out. An answer does not repeat its question."""
    parts = _TAG.split(template)
    output = [parts[0]]
    sections: list[bool] = []  # Whether each open one is shown.
    for sign, tag, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        *filters, name = (word.strip() for word in tag.split(":"))
        value = fields.get(name, "")
        if sign == "/":
            del sections[-1:]
        elif sign:
            sections.append(bool(_EMPTY.fullmatch(value)) == (sign == "^"))
        elif all(sections):
            output.append(_filtered(value, filters, gap, is_answer))
        if all(sections):
            output.append(text)
    html = "".join(output)
    if not is_answer:
        return html
    above, *below = _ANSWER_RULE.split(html, 1)
    return above + "".join(below) if "cloze:" in template or not below else below[0]


def _filtered(value: str, filters: list[str], gap: Gap | None, is_answer: bool) -> str:
    if any(name.startswith("tts") for name in filters) or ("type" in filters and not is_answer):
        return ""
    for name in reversed(filters):
        if name == "cloze":
            value = with_gaps(value, gap) if gap and "type" not in filters else ""
        elif name == "text":
            value = re.sub("<[^<>]*>", "", value)
        elif name in _READINGS:
            value = _READING.sub(_READINGS[name], value.replace("&nbsp;", " "))
    return value


def with_gaps(text: str, gap: Gap) -> str:
    """Replace each deletion, inner ones first."""
    stack = [("", [""])]
    for part in _CLOZE_MARK.split(text):
        if part == "}}" and len(stack) > 1:
            opener, inside = stack.pop()
            answer, _, hint = "".join(inside).partition("::")
            stack[-1][1].append(gap(list(map(int, opener[3:-2].split(","))), answer, hint))
        elif part != "}}" and _CLOZE_MARK.fullmatch(part):
            stack.append((part, []))
        else:
            stack[-1][1].append(part)
    return "".join(opener + "".join(inside) for opener, inside in stack)

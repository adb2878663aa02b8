"""A report as JSON and as SARIF 2.1.0."""

import os
from typing import Any
from urllib.parse import quote

from tui import __version__
from tui.lint.findings import BLOCKER, INFO, WARN, Finding, Report
from tui.lint.registry import rules

_LEVELS = {BLOCKER: "error", WARN: "warning", INFO: "note"}
_LITERAL = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})


def _as_json(findings: list[Finding]) -> list[dict[str, Any]]:
    cures = {code: rule.cure for code, rule in rules().items()}
    return [
        {
            "code": found.code,
            "severity": found.severity,
            "file": found.file,
            "line": found.line,
            "message": found.message,
            "suggestion": cures[found.code],
            "id": found.id,
        }
        for found in findings
    ]


def as_json(report: Report) -> dict[str, Any]:
    waived = zip(report.waived, _as_json(report.waived), strict=True)
    return {
        "findings": _as_json(report.active),
        "waived": [{**data, "reason": found.waiver} for found, data in waived],
        "summary": report.summary,
        "exit_code": report.exit_code,
    }


def as_sarif(report: Report, with_waived: bool = False) -> dict[str, Any]:
    """GitHub ignores suppressions, and would raise an alert for each waived finding."""
    shown = report.findings if with_waived else report.active

    def result(found: Finding) -> dict[str, Any]:
        uri = quote(os.fsencode(found.file))
        region = {"region": {"startLine": found.line}} if found.line else {}
        waiver = [{"kind": "external", "justification": found.waiver}] if found.waiver else []
        return {
            "ruleId": found.code,
            "level": _LEVELS[found.severity],
            # SARIF gives braces and square brackets a meaning in message text.
            "message": {"text": found.message.translate(_LITERAL)},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, **region}}],
            "partialFingerprints": {"studydesk/v1": found.id},
            "suppressions": waiver,
        }

    described = [
        {
            "id": rule.code,
            "shortDescription": {"text": rule.title},
            "fullDescription": {"text": rule.why},
            "help": {"text": rule.cure},
            "defaultConfiguration": {"level": _LEVELS[rule.severity]},
        }
        for rule in rules().values()
    ]
    driver = {"name": "studydesk", "version": __version__, "rules": described}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": list(map(result, shown))}],
    }

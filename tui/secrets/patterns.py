"""What a secret looks like. Patterns are RE2, so no input can make them backtrack."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

import re2

HOME_KIND = "home_path_self"
PEM_KIND = "token:pem_private_key"


class Pattern(NamedTuple):
    kind: str
    regex: str
    blocks: bool = True
    # Judges a match by the bytes before it, itself and the bytes after it.
    exempt: Callable[[bytes, bytes, bytes], object] | None = None
    group: int = 0  # The part of the match that is the secret.
    placeholder: str = ""
    is_identity: bool = False  # A name or an address. File names are not checked for these.

    @property
    def label(self) -> str:
        return re.sub(r"[^\w-]", "-", self.kind.rpartition(":")[2])

    @property
    def redacted(self) -> str:
        return self.placeholder or f"[redacted-{self.label}]"


_A = "[A-Za-z0-9]"
_U = "[A-Za-z0-9_-]"
_TOKENS = {
    "github_pat": f"ghp_{_A}{{36,}}",
    "github_server": f"ghs_{_A}{{36,}}",
    "github_oauth": f"gho_{_A}{{36,}}",
    "github_user": f"ghu_{_A}{{36,}}",
    "github_refresh": f"ghr_{_A}{{36,}}",
    "github_pat_finegrained": f"github_pat_{_A}{{22}}_{_A}{{59}}",
    "anthropic": f"sk-ant-{_U}{{40,}}",
    "openai_project": f"sk-proj-{_U}{{40,}}",
    "openai_svcacct": f"sk-svcacct-{_U}{{40,}}",
    "openai_admin": f"sk-admin-{_U}{{40,}}",
    "openrouter": "sk-or-v1-[0-9a-f]{64,}",
    "openai_legacy": f"sk-{_A}{{20}}T3BlbkFJ{_A}{{20}}",
    "sk_generic": f"sk-{_A}{{32,}}",
    "aws_access_key": "(?:AKIA|ASIA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}",
    "slack": "xox[baprs]-[A-Za-z0-9-]{10,}",
    "slack_webhook": rf"hooks\.slack\.com/services/T[A-Z0-9]{{8,}}/B[A-Z0-9]{{8,}}/{_A}{{24,}}",
    "google_api": f"AIza{_U}{{35}}",
    "stripe_live": f"sk_live_{_A}{{20,}}",
    "stripe_test": f"sk_test_{_A}{{20,}}",
    "npm": f"npm_{_A}{{36,}}",
    "gitlab_pat": rf"glpat-{_U}{{20,}}(?:\.[a-z0-9]{{9}})?",
    "huggingface": "hf_[A-Za-z]{34,}",
    "digitalocean": "do[por]_v1_[0-9a-f]{64,}",
    "vault": rf"hvs\.{_U}{{90,}}|hvb\.{_U}{{138,}}",
    "shopify": "shp(?:at|ca|pa|ss)_[0-9A-Fa-f]{32,}",
    "pypi": f"pypi-AgEIcHlwaS5vcmc{_U}{{50,}}",
    "sendgrid": rf"SG\.{_U}{{22}}\.{_U}{{43,}}",
    "jwt_shaped": rf"eyJ{_U}{{10,}}(?:\.{_U}{{10,}}){{2,}}",
    "pem_private_key": (
        "-{5}BEGIN (?:[A-Z0-9]+ )*PRIVATE KEY(?: BLOCK)?-{5}"
        "|-{4} BEGIN SSH2 (?:[A-Z]+ )*PRIVATE KEY -{4}"
    ),
}
TOKEN_KINDS = tuple(_TOKENS)

_PLACEHOLDER = (
    rb"(?i)~|<.*>|\$\{.*\}|\$\(.*\)|(?-i:\$[A-Z_]+)|\{.*\}|\[(?:redacted|masked).*\]|%\w+%|%s"
    rb"|\*+|x{3,}|\.{3}|pass|passwd|pwd|(?:your|my)?[-_]?password"
)
_EXAMPLE_HOST = rb"(?i)example\.(?:com|net|org)\b|\.(?:example|invalid|test|localhost)(?:[/:)]|$)"


def _exempt_token(before: bytes, found: bytes, after: bytes) -> object:
    return b"your" in found.lower() and re.fullmatch(rb"(?i)(?=.*[-_]your[-_])[a-z_-]+", found)


def _exempt_aws(before: bytes, found: bytes, after: bytes) -> object:
    """Its prefix ACCA also turns up in DNA and in upper-case hashes."""
    if found == b"AKIA" + b"IOSFODNN7" + b"EXAMPLE":  # The key in AWS's own documentation.
        return True
    digits = b"0123456789ABCDEF"
    beside = len(before + after) - len(before.rstrip(digits) + after.lstrip(digits))
    in_hash = not found.strip(digits) and len(found) + beside >= 32
    return in_hash or set(found) in (set(b"ACGT"), set(b"ACGU"))


def _exempt_generic(before: bytes, found: bytes, after: bytes) -> object:
    is_legacy_key = len(found) == 51 and found[23:31] == b"T3BlbkFJ"
    return is_legacy_key or re.search(rb"(?i)(?:a|ri|di|de|li|u|whi|kio)\Z", before)


def _exempt_placeholder(before: bytes, found: bytes, after: bytes) -> object:
    return re.fullmatch(_PLACEHOLDER, found)


def _exempt_password(before: bytes, found: bytes, after: bytes) -> object:
    is_image_tag = re.match(rb"@sha\d+:", after)  # As in docker://alpine:3.18@sha256:...
    is_port = re.match(rb"\d{2,5}(?:\]\(|[,;|])", found)  # The URL has ended; an email follows.
    return is_image_tag or is_port or _exempt_placeholder(before, found, after)


def _exempt_session_url(before: bytes, found: bytes, after: bytes) -> object:
    identifier = re.split(rb"(?i)session[_/=-](?:id=)?", found)[-1]
    digits = sum(byte in b"0123456789" for byte in identifier)
    is_random = (
        re.fullmatch(rb"(?i)[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", identifier)
        or (digits and re.search(rb"[A-Z]", identifier))
        or (digits >= 4 and re.fullmatch(rb"[0-9a-f]{16,}", identifier))
    )
    return not is_random or exempt_example_host(b"", found.split(b"/")[2], b"")


def exempt_example_host(before: bytes, found: bytes, after: bytes) -> object:
    return re.search(_EXAMPLE_HOST, found + after)


def secret_patterns() -> list[Pattern]:
    exemptions = {"sk_generic": _exempt_generic, "aws_access_key": _exempt_aws}
    tokens = [
        Pattern(f"token:{kind}", regex, exempt=exemptions.get(kind, _exempt_token))
        for kind, regex in _TOKENS.items()
    ]
    return [
        *tokens,
        Pattern(
            "url_password",
            r"[A-Za-z0-9]://[^\s/:?#\"'`]*:([^\s/?#\"'`]+)@[^\s@]",
            exempt=_exempt_password,
            group=1,
        ),
        Pattern(
            "rp_session_key", r'"sessionKey"\s*:\s*"([^"]+)"', exempt=_exempt_placeholder, group=1
        ),
        Pattern(
            "harness:session_url",
            r"https?://[^\s\"'<>]*(?i:session)[_/=-](?:id=)?[A-Za-z0-9-]{12,}",
            exempt=_exempt_session_url,
        ),
    ]


def literal(text: str) -> str:
    escaped: bytes = re2.escape(text.encode("utf-8", "replace"))
    return escaped.decode()


def home_patterns(homes: Iterable[str]) -> list[Pattern]:
    """The user's own home folder, in each spelling that the system gives it."""
    spellings = {
        unicodedata.normalize(form, home.rstrip("/")) for home in homes for form in ("NFC", "NFD")
    }
    return [
        Pattern(
            HOME_KIND,
            f"(?i){literal(home)}",
            exempt=_exempt_short_home if home.count("/") == 1 else _exempt_longer_name,
            placeholder="~",
        )
        for home in sorted(spellings)
        if home
    ]


def _exempt_longer_name(before: bytes, found: bytes, after: bytes) -> object:
    return after[:1].isalnum()


def _exempt_short_home(before: bytes, found: bytes, after: bytes) -> object:
    """A one-segment home, such as the superuser's, counts only where it starts a path."""
    inside_path = re.search(rb"[\w.~<-]\Z", before) and not re.search(rb"\\[nrt]\Z", before)
    return after[:1].isalnum() or inside_path or before.endswith((b"\\", b"<"))

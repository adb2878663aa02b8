"""Fetching a source over https, from public addresses only."""

import codecs
import ipaddress
import re
import socket
import time
from collections.abc import Callable
from urllib.parse import unquote

import httpx

from tui.errors import IOFailure, Refused
from tui.memory.sources.licences import UNKNOWN, normal_licence
from tui.memory.sources.source import PDF_LIMIT, TEXT_LIMIT, Source, extract
from tui.text import size

TIME_LIMIT_SECONDS = 30.0
MAX_REDIRECTS = 4

Resolver = Callable[[str], list[str]]

_CREDENTIAL_KEY = re.compile(
    r"(?i).*(?:token|api-?key|password|passwd|secret|signature|credential)"
    r"|(?:.*[_-])?(?:key|sig|auth|pwd)"
)
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_PROTOCOL_ASSIGNMENTS = ipaddress.ip_network("192.0.0.0/24")
_KINDS = {
    "application/pdf": "pdf",
    "text/html": "html",
    "application/xhtml+xml": "html",
    "application/json": "text",
    "application/xml": "text",
}


def system_resolver(host: str) -> list[str]:
    return [str(info[4][0]) for info in socket.getaddrinfo(host, 443, type=socket.SOCK_STREAM)]


def shown(url: httpx.URL) -> str:
    """The URL without credentials, as it is stored and reported."""
    pairs = url.query.decode().split("&")
    kept = [p for p in pairs if p and not _CREDENTIAL_KEY.fullmatch(unquote(p.partition("=")[0]))]
    query = "&".join(kept).encode() or None
    return str(url.copy_with(userinfo=b"", query=query, fragment=None))


def is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):
        if address.is_site_local:
            return False
        translated = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    special = address.is_multicast or address.is_reserved or address in _PROTOCOL_ASSIGNMENTS
    return address.is_global and not special


def _public_addresses(url: httpx.URL, resolve: Resolver) -> list[str]:
    if url.scheme != "https" or not url.host:
        raise Refused(f"{shown(url)}: only https addresses are fetched")
    host = url.raw_host.decode().rstrip(".")
    is_internal = host == "metadata" or host.endswith(".internal")
    try:
        addresses = [] if is_internal else resolve(host)
    except (OSError, UnicodeError):
        raise IOFailure(f"{shown(url)}: the host was not found") from None
    if not addresses or not all(map(is_public, addresses)):
        raise Refused(f"{shown(url)}: private and local addresses are refused")
    return addresses


def _send(
    client: httpx.Client, url: httpx.URL, addresses: list[str], deadline: float
) -> httpx.Response:
    """Connect to an address that was checked, so that a second look-up cannot swap it."""
    request = client.build_request(
        "GET",
        url.copy_with(host=addresses[0]),
        headers={"Host": url.netloc.decode(), "Accept-Encoding": "identity", "Connection": "close"},
        extensions={"sni_hostname": url.raw_host.decode()},
        timeout=max(0.001, deadline - time.monotonic()),
    )
    try:
        return client.send(request, stream=True)
    except httpx.ConnectError:
        if len(addresses) == 1:
            raise
        return _send(client, url, addresses[1:], deadline)


def url_source(
    address: str,
    encoding: str = "",
    transport: httpx.BaseTransport | None = None,
    resolve: Resolver = system_resolver,
) -> Source:
    deadline = time.monotonic() + TIME_LIMIT_SECONDS
    label = "the address"
    try:
        url = httpx.URL(address.strip())
        with httpx.Client(transport=transport or httpx.HTTPTransport()) as client:
            client.headers["User-Agent"] = "studydesk"
            for _ in range(MAX_REDIRECTS + 1):
                label = shown(url)
                client.cookies.clear()  # They would be filed under the address, not the host.
                response = _send(client, url, _public_addresses(url, resolve), deadline)
                try:
                    if not response.has_redirect_location:
                        return _read(response, label, encoding, deadline)
                    url = url.join(response.headers["location"])
                finally:
                    response.close()
    except (httpx.InvalidURL, UnicodeError):
        raise Refused(f"{label} is not a valid URL, or redirects to one that is not") from None
    except httpx.TimeoutException:
        raise IOFailure(f"{label}: not fetched within {TIME_LIMIT_SECONDS:.0f} s") from None
    except httpx.HTTPError as error:
        raise IOFailure(f"{label}: could not be fetched ({error})") from None
    raise Refused(f"{label}: more than {MAX_REDIRECTS} redirects")


def _read(response: httpx.Response, label: str, encoding: str, deadline: float) -> Source:
    if not response.is_success:
        raise Refused(f"{label}: the server answered {response.status_code}")
    media_type = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    kind = _KINDS.get(media_type, "text" if media_type.startswith("text/") else "")
    if not kind:
        raise Refused(f"{label}: it is {media_type or 'of no stated type'}, not text, HTML or PDF")
    limit, data = PDF_LIMIT if kind == "pdf" else TEXT_LIMIT, bytearray()
    too_large = Refused(f"{label}: larger than the {size(limit)} limit")
    stated = response.headers.get("content-length", "")
    if stated.isdecimal() and float(stated) > limit:
        raise too_large
    for chunk in response.iter_bytes():
        data += chunk
        if len(data) > limit:
            raise too_large
        if time.monotonic() > deadline:
            raise httpx.ReadTimeout("the time limit passed")
    licence = normal_licence(response.headers.get("license", "")) or UNKNOWN
    extension = ".md" if media_type == "text/markdown" else ".txt"
    blank = Source("", label, label, licence=licence, extension=extension)
    return extract(bytes(data), kind, blank, encoding or _stated_encoding(response))


def _stated_encoding(response: httpx.Response) -> str:
    try:
        name = codecs.lookup(response.charset_encoding or "").name
    except LookupError:
        return ""
    # Servers put these two labels on anything, so they say less than the bytes do.
    return "" if name in ("ascii", "iso8859-1") else name

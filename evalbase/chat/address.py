"""Check an endpoint's address and headers, find the credentials in them, and choose the route."""

from __future__ import annotations

import base64
import ipaddress
import re
from collections.abc import Iterator, Mapping
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from evalbase.chat.secrets import names_credential, public_url
from evalbase.errors import InputError


def parse_address(url: str) -> SplitResult:
    try:
        address = urlsplit(url.strip())
        valid = address.scheme in ("http", "https") and address.hostname and address.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[\s\x00-\x1f\x7f]", address.netloc):
        raise InputError(f"{public_url(url)!r} is not an address like http://127.0.0.1:8000/v1")
    return address


def clean_headers(headers: Mapping[str, str]) -> dict[str, str]:
    """Lower-case names and trimmed values: a key that was read from a file often ends in a newline."""
    cleaned = {name.strip().lower(): value.strip() for name, value in headers.items()}
    for name, value in cleaned.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise InputError("a header's name is empty or holds a space, a colon or the like")
        if re.search(r"[\x00-\x08\x0a-\x1f\x7f\ud800-\udfff]", value):
            raise InputError(f"the value of the header {name!r} holds a line break or a control character")
    return cleaned


def basic_authorization(address: SplitResult) -> dict[str, str]:
    """The header that stands for the user and password in an address, if it has any."""
    if not (address.username or address.password):
        return {}
    pair = f"{unquote(address.username or '')}:{unquote(address.password or '')}"
    return {"authorization": "Basic " + base64.b64encode(pair.encode()).decode()}


def credentials(address: SplitResult, headers: Mapping[str, str]) -> Iterator[str]:
    # With no password, the user name is the token.
    yield unquote(address.password or address.username or "")
    yield from (value for name, value in parse_qsl(address.query) if names_credential(name))
    for name, value in [*headers.items(), *basic_authorization(address).items()]:
        if name == "cookie":
            yield from (cookie.partition("=")[2] for cookie in value.split(";"))
        elif names_credential(name):
            yield value.split(" ", 1)[-1].strip()  # without a scheme such as Bearer


def proxy_for(address: SplitResult) -> str | None:
    """The proxy that the environment names for this address. Never one for this machine."""
    if _is_loopback(address.hostname or ""):
        return None
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    proxy = proxies.get(address.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(address.netloc.rpartition("@")[2]):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_loopback(host: str) -> bool:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_loopback or ip.is_unspecified

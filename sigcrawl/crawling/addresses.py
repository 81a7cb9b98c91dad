"""Web addresses: their one spelling, their hosts, and which are this machine's."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import urlsplit

from yarl import URL

from sigcrawl import limits

_SHORT_VALUE = 6
_PASSWORD = re.compile(r"(?<=//)[^/\s]*@")


def web_url(url: str) -> str | None:
    """`url` as it is requested and stored, with no password or fragment. None unless it is http or https."""
    try:
        parsed = URL(url)
        if parsed.scheme not in ("http", "https") or not parsed.raw_host:
            return None
        spelled = f"{parsed.scheme}://{parsed.host_port_subcomponent}{parsed.raw_path_qs}"
    except ValueError:
        return None
    return spelled if len(spelled) <= limits.URL_LENGTH else None


def lasting_url(url: str) -> str:
    """A `web_url` less the session ids and tracking codes that would make it a new page every night."""
    if "?" not in url and ";" not in url:
        return url
    from sigcrawl.page.urls import canonical_url

    path, _, query = url.partition("?")
    # A short value is kept whatever its name: `session=2` and `pos=30` tell pages apart.
    kept = "&".join(
        pair
        for pair in query.split("&")
        if (len(pair.partition("=")[2]) <= _SHORT_VALUE and not pair.startswith("utm_"))
        or canonical_url(f"?{pair}")
    )
    return (canonical_url(path) if ";" in path else path) + (f"?{kept}" if kept else "")


def without_password(text: str) -> str:
    return _PASSWORD.sub("", text)


def host_of(url: str) -> str:
    """The host of a `web_url`, with its port unless that is the usual one."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def name_of(host: str) -> str:
    """`host` less its port."""
    return host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]


def login_of(url: str) -> str | None:
    """The `user:password` in `url`, percent-encoded."""
    return urlsplit(url).netloc.rpartition("@")[0] or None


@lru_cache(maxsize=4096)
def is_loopback(host: str) -> bool:
    """Whether `host` is written as this machine. A name that merely resolves to it is not."""
    name = name_of(host)
    try:
        address = ipaddress.ip_address(name)
    except ValueError:
        return name == "localhost"
    return address.is_loopback or address.is_unspecified

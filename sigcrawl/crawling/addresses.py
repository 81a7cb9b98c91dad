"""Web addresses: their one spelling, their hosts, and which are this machine's."""

import ipaddress
import re
from functools import lru_cache
from urllib.parse import quote, urlsplit

from yarl import URL

from sigcrawl import limits
from sigcrawl.page.urls import canonical_url, is_passing_name

# A long run in which letters and digits take turns, a longer one in both cases or of digits, or a UUID.
_TOKEN = re.compile(
    r"""(?<![a-zA-Z\d])(?:
        (?=[a-zA-Z\d]{8})[a-zA-Z\d]*?\d[a-zA-Z]+\d+[a-zA-Z]
        | (?=[a-zA-Z]*\d|[a-z]*[A-Z]+[a-z]+[A-Z])[a-zA-Z\d]{16}
        | [a-f\d]{8}-[a-f\d]{4}-[a-f\d]{4}-
    )""",
    re.VERBOSE,
)
_SAFE_IN_QUERY = "%/?:@!$&'()*+,;="
_PASSWORD = re.compile(r"(?<=//)[^/\s]*@")


def web_url(url: str, any_length: bool = False) -> str | None:
    """`url` as it is requested, with no password or fragment. None unless it is http or https."""
    try:
        parsed = URL(url)
        if parsed.scheme not in ("http", "https") or not parsed.raw_host:
            return None
        spelled = f"{parsed.scheme}://{parsed.host_port_subcomponent}{parsed.raw_path_qs}"
        if "%" in (query := url.partition("#")[0].partition("?")[2]):  # a wiki may tell `%2F` from `/`
            spelled = f"{spelled.partition('?')[0]}?{quote(query, _SAFE_IN_QUERY, errors='replace')}"
    except ValueError:
        return None
    return spelled if any_length or len(spelled) <= limits.URL_LENGTH else None


def lasting_url(url: str) -> str:
    """A `web_url` less the session ids and click codes that would make it a new page every night.

    A parameter's name is not enough: `session=morning` and `ref=green-tea` choose a page.
    """
    if "?" not in url and ";" not in url:
        return url
    path, _, query = plainly_spelled(url).partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _is_passing(*pair.partition("=")[::2]))
    return (canonical_url(path) if ";" in path else path) + (f"?{kept}" if kept else "")


def plainly_spelled(url: str) -> str:
    """A `web_url` with no needless escapes in its query, as it is stored and compared."""
    path, _, query = url.partition("?")
    return f"{path}?{URL(f'?{query}').raw_query_string}" if "%" in query else url


def is_token(value: str) -> bool:
    """Whether a parameter's value looks drawn at random."""
    return bool(_TOKEN.search(value))


def _is_passing(name: str, value: str) -> bool:
    return name.startswith("utm_") or (is_token(value) and (is_passing_name(name) or name.lower() == "sid"))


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

"""Addresses: which can be followed, and which are the same."""

import re
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, quote, unquote_to_bytes, urlencode, urlsplit, urlunsplit

if TYPE_CHECKING:
    from sigcrawl.page import Page

_NO_PAGE = re.compile(r"\s*(?:#(?![!/])|$|(?!https?:)[a-z][a-z0-9+.-]*:)", re.IGNORECASE)
# Parameters that say how a visitor came, who it is, or where in a list the link stood.
_PASSING = re.compile(
    r"(?:utm|pk|mtm|mc|pd_rd|pf_rd|hsa|trk|sc2?|_ga|_gl|pr_(?:prod|rec|ref))(?:_.*)?|"
    r"(?:g|y|fb|ms|d|tt|tw)cl[k]?id|[gw]braid|gad_source|srsltid|igshid|"
    r".*sess(?:ion)?_?(?:id|key|token)?|(?:osc|zen|xtc|mod)s?id|cfid|cftoken|transactionid|.*csrf.*|ref|"
    r"ref_|refer+er|affiliate(?:_?id)?|aff_?id|a8|scid|[ls]-id|rafcid|iasid|icid|spm|tracking(?:_?id)?|"
    r"_(?:pos|sid|ss|psq|fid|v)|pos|position|rank|pr_seq|qid|sr|srno|ssid|o?tracker\d?|xpid|crid|sprefix|"
    r"dib(?:_tag)?",
    re.IGNORECASE,
)
_SESSION_VALUE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[0-9A-Za-z_-]{20,}")
_IN_PATH = re.compile(
    r";\s?(?:j?sessionid|phpsessid|sid)=[^/;]*|/\([A-Z]\([0-9a-z]{16,}\)\)(?=/)|/ref=[^/]*(?:/[\d-]+)?$",
    re.IGNORECASE,
)


_CANONICAL = re.compile(r"https?://[a-z0-9.-]+(?::(?!80/|443/)\d+)?/[\w./~-]*(?:\?p?id=[\w-]+)?", re.ASCII)
_ABSOLUTE = re.compile(r"https?://[\w.:-]+/[!-~]*", re.ASCII)
_ORIGIN = re.compile(r"^(?:\w+:)?//[^/]*")
_DEFAULT_PORTS = {"http": ":80", "https": ":443"}


def leads_to_a_page(href: str) -> bool:
    return not _NO_PAGE.match(href)


def without_origin(url: str) -> str:
    return _ORIGIN.sub("", url)


def is_passing_name(parameter: str) -> bool:
    """Whether it is named like a session id or a tracking code."""
    return bool(_PASSING.fullmatch(parameter))


def link_url(href: str | None, page: "Page") -> str | None:
    """The link resolved, unless it is a script, inline data or a place on this page."""
    if not href:
        return None
    if href[0] == "/":
        return page.resolve(href)
    return href if _ABSOLUTE.fullmatch(href) else page.resolve(href) if leads_to_a_page(href) else None


def canonical_url(url: str) -> str:
    """One spelling for every link to the same page, for comparing and not for fetching.

    >>> canonical_url("https://Shop.example/item;jsessionid=A1?utm_source=x&size=M&id=7#reviews")
    'https://shop.example/item?id=7&size=M'
    """
    if _CANONICAL.fullmatch(url):
        return url
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return url
    # Latin-1 keeps every byte, whatever the shop's encoding.
    query = quote(parts.query, safe="%&=+", errors="replace")
    kept = [
        (name, value)
        for name, value in parse_qsl(query, keep_blank_values=True, encoding="latin-1")
        if not _PASSING.fullmatch(name) and not (name.lower() == "sid" and _SESSION_VALUE.fullmatch(value))
    ]
    path = quote(unquote_to_bytes(_IN_PATH.sub("", parts.path).encode(errors="replace")), safe="/:@=,;+")
    return urlunsplit(
        (
            parts.scheme,
            parts.netloc.lower().removesuffix(_DEFAULT_PORTS.get(parts.scheme, "")),
            path or ("/" if parts.netloc else ""),
            urlencode(sorted(kept), encoding="latin-1"),
            parts.fragment if parts.fragment.startswith(("!", "/")) else "",
        )
    )

"""How a shop's addresses are related."""

import re
from collections.abc import Container

from sigcrawl.crawling.addresses import is_token
from sigcrawl.frontier.parameters import page_key

_EXTENSION = re.compile(r"\.\w+$")


def path_of(url: str) -> str:
    """Its host and path, with no final slash."""
    return page_key(url).partition("?")[0].rstrip("/")


def family(url: str) -> str:
    """What the addresses of one menu or filter share: their parameters' names, or else their folder."""
    if query := page_key(url).partition("?")[2]:
        return "?" + "&".join(sorted({pair.partition("=")[0] for pair in query.split("&")}))
    return path_of(url).rpartition("/")[0]


def without_tokens(url: str) -> str:
    """What the addresses that a page has on different visits share."""
    return "/".join(part for part in re.split("[/?&;=]", url) if not is_token(part))


def is_top_level(url: str) -> bool:
    """Pages of every kind lie there, so one says little of the next."""
    return "?" not in url and path_of(url).count("/") <= 1


def narrows(url: str, listing: str) -> bool:
    """Whether it adds folders or parameters to the listing's address, as a filter does."""
    path, own = (_EXTENSION.sub("", path_of(each)) for each in (url, listing))
    pairs, own_pairs = ({*each.partition("?")[2].split("&")} - {""} for each in (url, listing))
    return pairs >= own_pairs if path == own else "/" in own and path.startswith(f"{own}/")


def is_beneath(url: str, others: Container[str]) -> bool:
    """Whether it adds a query or folders to one of these paths, other than the root."""
    parts = path_of(url).split("/")
    return any("/".join(parts[:end]) in others for end in range(2, len(parts) + ("?" in url)))

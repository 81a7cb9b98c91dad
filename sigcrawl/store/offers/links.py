"""Which links lead to one product. The other links of a page show which parts of a link say nothing."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from urllib.parse import unquote

from sigcrawl.page.urls import canonical_url, without_origin
from sigcrawl.store.hashes import hash_text

_ENOUGH_TO_COMPARE = 4  # links on a page, for one of them to stand out

_ORIGIN = re.compile(r"https?://(?:www\.)?([^/:]*)(?::\d+)?")
_COLLECTION = re.compile(r"/collections/[^/]+(?=/products/)")
_PARAMETER = re.compile(r"[?&]([^=&\s]*=)")
_SEPARATOR = re.compile(r"[/?&;]+")
_RANDOM = re.compile(r"(?<![A-Za-z0-9%])(?=[A-Za-z0-9]{12})[A-Za-z]*[0-9][A-Za-z0-9]*")
_REDIRECTING = re.compile(r"\?|\b(?:ads?|a?cli?c?k|go|out|redirect|sponsored|track)\b", re.IGNORECASE)
_NUMBER = re.compile(r"(?<![^\W_])[A-Za-z]*\d[A-Za-z\d]*")
_SLUG_ID = re.compile(r"(.*/)(?:(\d+)(?:[-_/].*)? | [^/]*[-_](\d{5,}|[a-z]\d+))(?:\.\w+|/)?", re.VERBOSE)
_VARIANT = re.compile(r"(?:.*(?:sku|size|colou?r|variant|variation|option|weight)\w*|v|id)=", re.IGNORECASE)
_ID = re.compile(r".*(?:id|no|code)=", re.IGNORECASE)
_NO_DEPARTMENT = re.compile(
    r"products?|items?|goods|details?|d?p|(?:\w+-)?sale|deals|offers|specials?|new(?:-\w+)?|featured|ranking",
    re.IGNORECASE,
)
_PAGE = re.compile(r"[?&/](?:page(?:_?no)?|paged|seite|start|offset)[=/]\d+", re.IGNORECASE)


def _plain(url: str) -> str:
    """A shop stays the same when it moves to https, to `www.` or to another port."""
    link = canonical_url(url)
    origin = _ORIGIN.match(link)
    link = f"//{origin[1]}{link[origin.end() :]}" if origin else link
    return _COLLECTION.sub("", link) if "/collections/" in link else link


def _path(url: str) -> str:
    return without_origin(_plain(url)).partition("?")[0]


def _parts(link: str) -> list[str]:
    """Its host, folders, file and parameters."""
    return _SEPARATOR.split(link.strip("/"))


def _section(link: str) -> str:
    """Its host and first folder."""
    return "/".join(link.partition("?")[0].split("/", 4)[:4])


def _may_choose(part: str) -> bool:
    """Whether it is a parameter of the kind that says which product is meant."""
    return bool(_VARIANT.match(part) or _ID.match(part))


class PageLinks:
    """The links of one page's offers."""

    def __init__(self, urls: Iterable[str | None]) -> None:
        self._urls = list(filter(None, urls))

    @cached_property
    def _links(self) -> dict[str, str]:
        return {url: _plain(url) for url in self._urls}

    @cached_property
    def _distinct(self) -> list[str]:
        return sorted(set(self._links.values()))

    @cached_property
    def _paths(self) -> Counter[str]:
        return Counter(link.partition("?")[0] for link in self._distinct)

    @cached_property
    def _common_parts(self) -> set[str]:
        return self._on_most(part for link in self._distinct for part in set(_parts(link)))

    @cached_property
    def _odd_links(self) -> set[str]:
        """Those that lead to another part of the site than most."""
        links = self._distinct
        if len(links) < _ENOUGH_TO_COMPARE or _section(links[0]) == _section(links[-1]):
            return set()
        usual = self._on_most(map(_section, links))
        return {link for link in links if usual and _section(link) not in usual}

    @cached_property
    def _odd_parameters(self) -> set[str]:
        """Those that a few links add to an address which is enough for the rest."""
        names = _PARAMETER.findall(" ".join(self._distinct))
        few = (name for name, count in Counter(names).items() if 2 * count < len(self._distinct))
        return {name for name in few if not _VARIANT.match(name)}

    @cached_property
    def _sessions(self) -> set[str]:
        codes = _RANDOM.findall(" ".join(self._distinct))
        if len(self._distinct) > 1:
            return self._on_most(codes)
        # In a lone link, a code is the product's own unless another part of the link has a number.
        is_numbered = any(map(str.isdigit, _RANDOM.sub("", "/".join(_parts(*self._distinct)[1:]))))
        return {code for code in codes if is_numbered and not code.isdigit()}

    def _on_most(self, values: Iterable[str]) -> set[str]:
        least = max(len(self._distinct) // 2, 1)
        return {value for value, count in Counter(values).items() if count > least}

    def hash_of(self, url: str | None) -> int | None:
        """Equal for equal links. None for an advertisement's link, which only counts clicks."""
        if not url:
            return None
        link = self._links[url]
        if link in self._odd_links and (_RANDOM.search(link) or _REDIRECTING.search(link)):
            return None
        if self._odd_parameters:
            path, _, query = link.partition("?")
            kept = [
                pair for pair in query.split("&") if pair[: pair.find("=") + 1] not in self._odd_parameters
            ]
            link = f"{path}?{'&'.join(kept)}".rstrip("?")
        for session in self._sessions:
            link = link.replace(session, "")
        return hash_text(link)

    def is_odd(self, url: str) -> bool:
        return self._links[url] in self._odd_links

    def has_own_path(self, url: str) -> bool:
        """Whether the page's other links differ from it before their queries."""
        return len(self._paths) > 1 and self._paths[self._links[url].partition("?")[0]] == 1

    def shared_id(self, url: str, other_url: str) -> str | None:
        """What names the product in both links, if they differ only in how a visitor came to it.

        `url` is on this page.
        """
        ours, theirs = _parts(self._links[url]), _parts(_plain(other_url))
        if ours == theirs:
            return self._links[url]
        if len(self._distinct) > 1:
            context = self._common_parts
        else:  # a lone link has only its order to go by
            context = {part for part in ours[:-1] if "=" not in part and not part.isdigit()}
        for part in set(ours) - set(theirs) - context:
            if _may_choose(part) or not ("=" in part or _RANDOM.search(part)):
                return None
        context_names = {part.partition("=")[0] for part in context}
        for part in set(theirs) - set(ours):
            if _may_choose(part) and part.partition("=")[0] not in context_names:
                return None
        shared = [part for part in ours[1:] if part in theirs and part not in context]
        return "/".join(shared) or None


def is_surely_an_id(shared_id: str, *urls: str) -> bool:
    """Words alone may repeat in two departments, as in /men/tee and /women/tee. A sale is no department."""
    folders = [_plain(url).partition(f"/{shared_id}")[0].rpartition("/")[2] for url in urls]
    return any(map(str.isdigit, unquote(shared_id))) or any(map(_NO_DEPARTMENT.fullmatch, folders))


def path_numbers(url: str) -> tuple[str, ...]:
    return tuple(_NUMBER.findall(unquote(_path(url))))


def differ_in_words(*urls: str) -> bool:
    """Whether they have the same query, and the same numbers in their paths."""
    return len({(path_numbers(url), _plain(url).partition("?")[2]) for url in urls}) == 1


def share_slug_id(*urls: str) -> bool:
    """As /item/7-tea and /item/7-green-tea do. A short number after words may be a weight or a year."""
    ids = {(found := _SLUG_ID.fullmatch(_path(url))) and found.groups() for url in urls}
    return len(ids) == 1 and None not in ids


def differ_in_fragment(*urls: str) -> bool:
    """In more than where in a list the link stood."""
    return len({canonical_url(f"?{url.partition('#')[2]}") for url in urls} - {""}) > 1


def differ_by_additions(url: str, other_url: str) -> bool:
    """Whether one only has random codes that the other lacks, none named as if it chose the product."""
    ours, theirs = (set(_parts(_plain(each))) for each in (url, other_url))
    is_nested = ours < theirs or theirs < ours
    return is_nested and all(_RANDOM.search(part) and not _may_choose(part) for part in ours ^ theirs)


def are_pages_of_one_listing(url: str, other_url: str) -> bool:
    listings = {_PAGE.sub("", each).replace("?", "&").rstrip("/") for each in (url, other_url)}
    return url != other_url and len(listings) == 1

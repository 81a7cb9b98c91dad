"""Which links lead to one product. The other links of a page show which parts of a link say nothing."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from sigcrawl.page.urls import canonical_url
from sigcrawl.store.hashes import hash_text

_ORIGIN = re.compile(r"https?://(?:www\.)?([^/:]*)(?::\d+)?")
_COLLECTION = re.compile(r"/collections/[^/]+(?=/products/)")
_SEPARATOR = re.compile(r"[/?&;]+")
_RANDOM = re.compile(r"(?<=[^A-Za-z0-9%])(?=[A-Za-z0-9]{12})[A-Za-z]*[0-9][A-Za-z0-9]*")
_REDIRECTING = re.compile(r"\b(?:ads?|a?cli?c?k|go|out|redirect|sponsored|track)\b|=(?:%2F|/|http)", re.I)
# A parameter of this kind chooses the product, unless every link of the page has the same value.
_CHOOSING = re.compile(r"(?:.*(?:id|no|code|sku|size|colou?r|variant|variation|option|weight)|v)=", re.I)


def _plain(url: str) -> str:
    """A shop stays the same when it moves to https, to `www.` or to another port."""
    link = canonical_url(url)
    origin = _ORIGIN.match(link)
    link = f"//{origin[1]}{link[origin.end() :]}" if origin else link
    return _COLLECTION.sub("", link) if "/collections/" in link else link


def _parts(link: str) -> list[str]:
    """Its host, folders, file and parameters."""
    return _SEPARATOR.split(link.strip("/"))


def _section(link: str) -> str:
    """Its host and first folder."""
    return "/".join(link.partition("?")[0].split("/", 4)[:4])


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
    def _common_parts(self) -> set[str]:
        return self._on_most(part for link in self._distinct for part in set(_parts(link)))

    @cached_property
    def _advertisements(self) -> set[str]:
        """Links that count clicks, in another part of the site than most."""
        if _section(self._distinct[0]) == _section(self._distinct[-1]):
            return set()
        usual = self._on_most(map(_section, self._distinct))
        odd = [link for link in self._distinct if usual and _section(link) not in usual]
        return {link for link in odd if _RANDOM.search(link) or _REDIRECTING.search(link)}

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
        if not url or (link := self._links[url]) in self._advertisements:
            return None
        for session in self._sessions:
            link = link.replace(session, "")
        return hash_text(link)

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
            if _CHOOSING.match(part) or not ("=" in part or _RANDOM.search(part)):
                return None
        context_names = {part.partition("=")[0] for part in context}
        for part in set(theirs) - set(ours):
            if _CHOOSING.match(part) and part.partition("=")[0] not in context_names:
                return None
        shared = [part for part in ours[1:] if part in theirs and part not in context]
        return "/".join(shared) or None

"""Which addresses belong to a site."""

import re

from sigcrawl.config.url_patterns import UrlPatterns
from sigcrawl.crawling.addresses import host_of
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.targets import Target
from sigcrawl.page.urls import without_origin
from sigcrawl.records.ranks import Rank

_LIKELY_STEPS = 2
_ALLOWED_STEPS = 4
_INDEX = re.compile(r"(?<=/)(?:index|default|top|home)\.\w+$")
_SHOP_FRONT = re.compile(
    r"(?:/(?:shop|store|ec|top|home|online\w*|[a-z]{2}(?:[-_][a-z]{2})?))*/?", re.IGNORECASE
)


class Scope:
    """A site's hosts and what it allows. On its hosts, its home is the part under its start pages."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._allow = UrlPatterns(site.allow)
        self._deny = UrlPatterns(site.deny)
        self.homes: tuple[str, ...] = ()

    def admits(self, url: str) -> bool:
        return self._site.starts_on(host_of(url)) or self._allow.match(url)

    def denies(self, url: str) -> bool:
        return self._deny.match(url)

    def is_at_home(self, url: str) -> bool:
        return _place(url).startswith(self.homes)

    def has(self, url: str) -> bool:
        """Whether a link to it would be followed from any of a shop's pages."""
        return not self.denies(url) and (self.is_at_home(url) or self._allow.match(url))

    def start_at(self, url: str, has_records: bool) -> None:
        """Called with each start page as it is read, after any redirects."""
        path = _place(url).partition("?")[0]
        if self._site.kind == "talks":
            self.homes += (path[: path.rindex("/") + 1],)
        elif not has_records or is_shop_front(url):
            self.homes += (path[: path.index("/") + 1],)
        # Whoever starts on one category wants that category, not the whole shop.
        elif "?" in url:
            self.homes += (f"{_place(url)}&",)
        else:
            self.homes += (_INDEX.sub("", path).rstrip("/") + "/", f"{path}?")

    def steps_to(self, url: str, rank: int, page: Target, has_records: bool) -> int | None:
        """How many steps from home an admitted link on `page` is. None if it strays too far."""
        site, steps = self._site, page.steps_from_home
        if rank >= Rank.NEXT or site.follow:
            return steps
        if self.is_at_home(url):
            return 0
        is_allowed = self._allow.match(url)
        if site.kind == "offers":
            return 0 if is_allowed else None
        if is_allowed:
            # A society's pages lead on to every other SIG's, so the hop ends at the program that it was for.
            has_arrived = (
                has_records and host_of(url) == host_of(page.url) and not site.starts_on(host_of(url))
            )
            return steps + 1 if steps < _ALLOWED_STEPS and not has_arrived else None
        # Several SIGs may share a host, each in its folder, yet a SIG may keep programs beside its own.
        return steps + 1 if rank >= Rank.LIKELY and steps < _LIKELY_STEPS else None


def is_shop_front(url: str) -> bool:
    path, _, query = without_origin(url).partition("?")
    return not query and bool(_SHOP_FRONT.fullmatch(_INDEX.sub("", path)))


def _place(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")

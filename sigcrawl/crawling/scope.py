"""Which addresses belong to a site."""

import re

from sigcrawl.crawling.addresses import host_of
from sigcrawl.crawling.leads import Rank
from sigcrawl.sites import Site
from sigcrawl.url_patterns import UrlPatterns

_STEPS_FROM_HOME = 2
_INDEX = re.compile(r"(?:(?:index|default|top|home)\.\w+)?$")
_SHOP_FRONT = re.compile(
    r"(?:/(?:shop|store|ec|top|home|online\w*|[a-z]{2}(?:[-_][a-z]{2})?))*/?", re.IGNORECASE
)


class Scope:
    """A site's hosts and what it allows. On its hosts, its home is the part under its start pages."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._allow = UrlPatterns(site.allow)
        self._deny = UrlPatterns(site.deny)
        self._homes: tuple[str, ...] = ()

    def admits(self, url: str) -> bool:
        return (self._site.starts_on(host_of(url)) or self._allow.match(url)) and not self.denies(url)

    def denies(self, url: str) -> bool:
        return self._deny.match(url)

    def start_at(self, url: str, has_records: bool) -> None:
        """Called with each start page as it is read, after any redirects."""
        path = _place(url).partition("?")[0]
        if self._site.kind == "talks":
            home = path[: path.rindex("/") + 1]
        elif has_records and not _is_shop_front(url):
            # Whoever starts on one category wants that category, not the whole shop.
            home = _INDEX.sub("", path).rstrip("/") + "/" + ("?" if "?" in url else "")
        else:
            home = path[: path.index("/") + 1]
        self._homes += (home,)

    def steps_from_home(self, url: str, rank: int, before: int) -> int | None:
        """How far a link strays, from a page that had strayed `before` steps. None if it goes too far."""
        if rank >= Rank.NEXT:
            return before
        if self._site.follow or _place(url).startswith(self._homes) or self._allow.match(url):
            return 0
        # Several SIGs may share a host, each in its folder, yet a SIG may keep programs beside its own.
        if self._site.kind == "talks" and rank >= Rank.LIKELY and before < _STEPS_FROM_HOME:
            return before + 1
        return None


def _place(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.")


def _is_shop_front(url: str) -> bool:
    path, _, query = f"/{url.split('/', 3)[3]}".partition("?")
    return not query and bool(_SHOP_FRONT.fullmatch(_INDEX.sub("", path)))

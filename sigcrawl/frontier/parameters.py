"""Which parameters of a site's addresses choose the page, as its pages show.

`?session=a81f…` may be a visitor's id on one site and a part of a program on the next. So addresses that
differ only in such a parameter are all fetched, until they have been seen to give the same page.
"""

from collections import Counter, defaultdict
from functools import lru_cache

from sigcrawl.crawling.addresses import is_token, lasting_url, plainly_spelled
from sigcrawl.page.urls import is_passing_name

_COPIES_THAT_CONVINCE = 2


class Parameters:
    def __init__(self) -> None:
        self._read: dict[str, dict[str, str]] = defaultdict(dict)  # bare address: digest: address
        self._copies: Counter[str] = Counter()  # by parameter
        self._choosing: set[str] = set()

    def note_page(self, url: str, digest: str, has_records: bool) -> bool:
        """Whether the page is a copy of one that was read under other values of doubtful parameters."""
        twins = self._read[_bare(url)]
        if twin := twins.get(digest):
            # Empty pages may be alike whatever chooses them, so they only bear out a clear session id.
            if has_records or lasting_url(twin) == lasting_url(url):
                self._copies.update(_differing(twin, url))
            return True
        if twins and has_records:
            self._choosing |= _differing(next(iter(twins.values())), url)
        twins[digest] = url
        return False

    def is_known_copy(self, url: str) -> bool:
        twin = next(iter(self._read.get(_bare(url), {}).values()), None)
        return twin is not None and all(
            self._copies[name] >= _COPIES_THAT_CONVINCE and name not in self._choosing
            for name in _differing(twin, url)
        )


@lru_cache(maxsize=4096)
def page_key(url: str) -> str:
    """What addresses that are certainly one page have in common."""
    path, _, query = plainly_spelled(url).partition("://")[2].removeprefix("www.").partition("?")
    pairs = sorted(pair for pair in query.split("&") if pair)
    return f"{path}?{'&'.join(pairs)}" if pairs else path


def _bare(url: str) -> str:
    path, _, query = page_key(lasting_url(url)).partition("?")
    pairs = (pair.partition("=") for pair in query.split("&"))
    kept = (f"{name}={value}" for name, _, value in pairs if not (is_passing_name(name) or is_token(value)))
    return f"{path}?{'&'.join(kept)}".rstrip("?=")


def _differing(one: str, other: str) -> set[str]:
    """The names of the parameters that tell two addresses apart, with "" for the path."""
    parts = (page_key(url).partition("?") for url in (one, other))
    first, second = ({f"={path}", *query.split("&")} - {""} for path, _, query in parts)
    return {pair.partition("=")[0] for pair in first ^ second}

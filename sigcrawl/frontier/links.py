"""From a page's links, as written, to the addresses that can be fetched."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from urllib.parse import urljoin

from sigcrawl.crawling.addresses import lasting_url, origin_of, web_url
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import short_hash
from sigcrawl.page import Page
from sigcrawl.page.scripted_links import jump_in
from sigcrawl.records import Kind
from sigcrawl.records.ranks import Rank

_NO_PAGE = re.compile(
    r"""[^?]*\.(?: ps|eps|dvi|tex|sty|cls|bib|docx?|xlsx?|pptx?|ppsx?|od[tsp]|rtf|key|csv|epub
        | zip|lzh|[tgx]z|tgz|tar|bz2|7z|rar|jar|exe|msi|dmg|iso|apk|bin
        | jpe?g|png|gif|bmp|svg|webp|avif|ico|tiff?
        | mp[34g]|mpeg|m4[av]|mov|avi|wm[av]|flv|swf|webm|wav|ogg|midi?
        | css|js|json|xml|rss|rdf|atom|ics|woff2?|ttf
    )(?:\?|$)""",
    re.IGNORECASE | re.VERBOSE,
)

_SCHEMES = ("http://", "https://")
_LONGEST_FORWARDING_PAGE = 2_000  # bytes
_LONGEST_WAIT = 60  # seconds; a later refresh ends an idle session

RankedLinks = Iterable[tuple[str, int]]


def page_links(
    page: Page, site: Site, ranked: Callable[[Page], RankedLinks], next_url: str | None = None
) -> dict[str, int]:
    """Each address once, at its best rank. The site's `follow` and `next` replace `ranked` and `next_url`."""
    if site.follow:
        links: RankedLinks = [(href, Rank.BEST) for href in _selected(page, site.follow)]
    else:
        links = [*ranked(page), *((href, Rank.BEST) for href in _shown_in_its_place(page))]
    following = _selected(page, site.next) if site.next else filter(None, [next_url])
    base = web_url(page.base_url) or page.url or ""
    origin, folder = origin_of(base), base.partition("?")[0].rpartition("/")[0] + "/"
    best: dict[str, int] = {}
    for written, rank in (*links, *((href, Rank.NEXT) for href in following)):
        href = written.strip()
        # Menus repeat on every page, so a link is resolved against no more of the address than it needs.
        is_rooted = href.startswith(("/", *_SCHEMES))
        url = _resolved(origin if is_rooted else folder if href[:1].isalnum() else base, href)
        is_better = url and url != page.url and best.get(url, -1) < rank
        if url and is_better and (rank == Rank.NEXT or may_be_a_page(url, site.kind)):
            best[url] = int(rank)
    return best


def digest_without_records(page: Page, links: Iterable[str]) -> str:
    return short_hash(f"{page.root.text}{[lasting_url(url) for url in links]}")


@lru_cache(maxsize=4096)
def may_be_a_page(url: str, kind: Kind) -> bool:
    is_unread_pdf = kind == "offers" and url.partition("?")[0].lower().endswith(".pdf")
    return not is_unread_pdf and not _NO_PAGE.match(url, len(origin_of(url)))


def _selected(page: Page, selectors: tuple[str, ...]) -> list[str]:
    from sigcrawl.page.selectors import selected_links

    return selected_links(page, selectors)


def _shown_in_its_place(page: Page) -> list[str]:
    """Its frames, and where it refreshes or its script jumps to."""
    places = [frame.attr("src") for frame in page.document.iter_elements(("frame",))]
    if len(page.body) < _LONGEST_FORWARDING_PAGE:
        places += [jump_in(script.text) for script in page.document.iter_elements("script")]
    refresh = page.document.meta_refresh(page.base_url)
    return list(filter(None, [*places, refresh[1] if refresh and refresh[0] <= _LONGEST_WAIT else None]))


@lru_cache(maxsize=4096)
def _resolved(base: str, href: str) -> str | None:
    path, mark, query = href.partition("?")
    href = path.replace("\\", "/") + mark + query  # as browsers do
    if href[:1].isalnum() and ":" not in path:  # `urljoin` is slow, and `base` is the page's folder
        href = base + href
    try:
        return web_url(href if href.startswith(_SCHEMES) else urljoin(base, href), any_length=True)
    except ValueError:
        return None

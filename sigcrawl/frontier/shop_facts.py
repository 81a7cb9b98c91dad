"""The facts of a shop's page: its products, its links, and the signs of whether its listing is whole."""

import re
from collections import Counter
from itertools import islice
from unicodedata import normalize

from sigcrawl.crawling.addresses import lasting_url, origin_of
from sigcrawl.crawling.sites import Site
from sigcrawl.frontier.facts import PageFacts, product_hash, short_hash
from sigcrawl.frontier.families import family, path_of
from sigcrawl.frontier.links import digest_without_records, page_links
from sigcrawl.frontier.parameters import page_key
from sigcrawl.frontier.refusals import GATE, mentions_an_error
from sigcrawl.frontier.targets import Target
from sigcrawl.offers.actions import is_category_address
from sigcrawl.offers.links import ranked_links
from sigcrawl.offers.listing.emptiness import empty_notices
from sigcrawl.offers.paging.next_link import is_loaded_by_button, needs_script_for_more, next_page
from sigcrawl.offers.paging.totals import stated_total
from sigcrawl.offers.paging.unlinked import has_more_in_data, has_unlinked_pages
from sigcrawl.offers.scripted import is_drawn_by_scripts
from sigcrawl.page import Element, Page
from sigcrawl.page.notices import EMPTY, FRAME, hints_at_fault, lone_notice
from sigcrawl.page.urls import link_url
from sigcrawl.records import Listing, Offer, Unpriced
from sigcrawl.records.ranks import Rank
from sigcrawl.store.times import stamp, utc_now

_PAGE_NUMBER = re.compile(r"[1-9]\d{0,2}")
_HEADINGS_TRIED = 3
_HEADING_CHARACTERS = 80
_NOT_LETTERS = re.compile(r"[\W\d_]+")
_BARE_LINKS = 3
_FIELDS_TO_FILL_IN = "textarea, input[type=email], input[type=search]"


def shop_facts(
    target: Target, page: Page, listing: Listing, site: Site, before: PageFacts, has_total: bool
) -> PageFacts:
    """`before` are the facts of its stored copy. `has_total` says that its listing has stated one."""
    products: list[Offer | Unpriced] = [*listing.offers, *listing.sold_out]
    urls = {product.url for product in products if product.url}
    names = [product.name for product in products]
    is_later = target.rank == Rank.NEXT
    if not is_later:  # a category's tile may show a price, and pass for a product
        urls -= {link_url(link.attr("href"), page) for link in page.document.select("nav a")}
    # A listing's later pages show the menu of its first.
    ranked = (lambda page: []) if is_later and products else (lambda page: ranked_links(page, urls))
    facts = PageFacts(
        links=page_links(page, site, ranked, None if listing.is_product else next_page(page)),
        has_records=bool(products),
        products=_hashes(products),
        product_urls=sorted(map(url_hash, urls)),
        product_family=family(min(urls)) if urls else "",
        headings=_headings(page, set(names)),
        is_product=listing.is_product or (before.is_product and not products),
    )
    facts.digest = short_hash(str(facts.products)) if products else digest_without_records(page, facts.links)
    is_last = not facts.next_url
    if is_later:
        facts.is_in_pager = _is_in_pager(page)
    if not products:
        facts.needs_browser = is_drawn_by_scripts(page)
        facts.says_empty = bool(empty_notices(page.texts))
        if (notice := lone_notice(page)) is not None and not EMPTY.search(notice):
            _judge_notice(page, notice, facts)
    elif not listing.is_product:
        total = stated_total(page) if is_last or not is_later else None
        if total and 2 * total >= len(products):  # a far smaller one counts other things
            facts.total = total
        is_counted = facts.total or has_total
        facts.rows = max(len(products), _linked_rows(page, urls) if is_counted else 0)
        if is_last and not site.browser:
            facts.needs_browser = needs_script_for_more(page) or has_more_in_data(page, names, not is_later)
        facts.has_unlinked_pages = is_last and not facts.needs_browser and has_unlinked_pages(page)
        facts.mentions_error = (is_last or not is_later) and mentions_an_error(page)
        facts.loads_more = not (is_later or is_last) and is_loaded_by_button(page)
        facts.slipped = _slipped(facts, before, is_later)
        if is_last and before.has_records and facts.total != facts.rows:
            facts.lost_next_url = before.next_url or before.lost_next_url
            facts.full_size = len(before.products) if before.next_url else before.full_size
            if not is_later:
                _compare_with_stored(facts, before)
    return facts


def url_hash(url: str) -> int:
    return product_hash(page_key(lasting_url(url)) if "?" in url or ";" in url else url)


def are_other_headings(headings: list[str], usual: list[str]) -> bool:
    """Whether one of the usual headings has given way to another. One that only grew or shrank has not."""

    def has_own(these: list[str], those: list[str]) -> bool:
        return any(not any(this in that or that in this for that in those) for this in these)

    return has_own(headings, usual) and has_own(usual, headings)


def _compare_with_stored(facts: PageFacts, before: PageFacts) -> None:
    """A first page with no next link. An error page that recommends products is one too."""
    is_renamed = are_other_headings(facts.headings[:2], before.headings[:2])
    is_new_error = facts.mentions_error and not before.mentions_error
    has_lost_products = not set(facts.products).issuperset(before.products)
    if (
        (before.replaces_listing and (facts.mentions_error or is_renamed))
        or (is_new_error and has_lost_products)
        or (before.next_url and is_renamed)
    ):
        facts.replaces_listing, facts.headings = True, before.headings
    elif is_renamed and (not before.displaced or before.lately_displaced):
        facts.headings = before.headings
        facts.displaced = before.displaced or before.product_urls
        facts.displaced_at = before.displaced_at if before.displaced else stamp(utc_now())


def _slipped(facts: PageFacts, before: PageFacts, is_later: bool) -> list[int]:
    """What left it as products moved along the listing. That should now be on the page before or after."""
    now, earlier = facts.products, before.products
    if now == earlier:
        return before.slipped
    has_moved_down = len(now) >= len(earlier) and (now[-1] in earlier[:-1] or set(now).isdisjoint(earlier))
    has_moved_up = is_later and now[0] in earlier[1:]
    return sorted({*before.product_urls} - {*facts.product_urls}) if has_moved_down or has_moved_up else []


def _hashes(products: list[Offer | Unpriced]) -> list[int]:
    """A filter may link to a product in its own way, so the address counts only where names are alike."""
    said = [f"{product.name} {getattr(product, 'price', '')}" for product in products]
    counts = Counter(said)
    return [
        product_hash(f"{words} {product.url}" if counts[words] > 1 else words)
        for words, product in zip(said, products, strict=True)
    ]


def _headings(page: Page, names: set[str]) -> list[str]:
    """The page's own first heading of each level. Only letters count, as it may hold a page's number."""
    headings = []
    for tag in ("title", "h1", "h2"):
        for element in islice(page.document.iter_elements(tag), _HEADINGS_TRIED):
            text = " ".join(element.text.split())
            is_linked = element.closest("a") or element.select_one("a")
            if text and not is_linked and (tag == "title" or not any(name in text for name in names)):
                headings.append(_NOT_LETTERS.sub("", normalize("NFKC", text[:_HEADING_CHARACTERS])).lower())
                break
    return list(filter(None, headings))


def _judge_notice(page: Page, notice: str, facts: PageFacts) -> None:
    """The page has no products, and only a few words."""
    url, root = page.url or "", page.root
    facts.is_bare = _is_bare(page, facts.headings)
    asks_for_password = any(not field.closest(FRAME) for field in root.select("input[type=password]"))
    is_walled = asks_for_password and (facts.is_bare or is_category_address(url))
    facts.mentions_error = is_walled or hints_at_fault(notice)
    links = (link_url(link.href, page) or "" for link in page.links)
    if facts.is_bare and not any(link.startswith(origin_of(url)) for link in links):
        has_gate = root.select_one(GATE) and not root.select_one(_FIELDS_TO_FILL_IN)
        facts.is_interstitial = bool(has_gate or not page.title)
        facts.is_dead_end = not root.select_one("img, iframe, table")


def _is_bare(page: Page, headings: list[str]) -> bool:
    """An empty category still has the shop's menu, its own name, or a list with nothing in it."""
    if len(page.links) >= _BARE_LINKS:
        return False
    name = _NOT_LETTERS.sub("", path_of(page.url or "").rpartition("/")[2].partition(".")[0]).lower()
    if name and any(name in heading for heading in headings):
        return False
    return all(each.text.strip() for each in page.root.select("ul, ol, table"))


def _is_in_pager(page: Page) -> bool:
    labels = (link.text.strip() for link in reversed(page.document.select("a[href]")))
    has_numbers = any(map(_PAGE_NUMBER.fullmatch, labels))
    return has_numbers or bool(page.document.select_one("[rel~=prev i]"))


def _linked_rows(page: Page, urls: set[str]) -> int:
    """How many addresses are linked in the same way, and in the same box, as the page's offers."""
    ends = {url.rstrip("/").rpartition("/")[2] for url in urls}
    own = [link.element for link in page.links if link.href.rstrip("/").rpartition("/")[2] in ends]
    if not own:
        return 0
    around_last = set(own[-1].ancestors)
    box = next((each for each in own[0].ancestors if each in around_last), None)
    if not isinstance(box, Element):
        return 0
    look = _look(own[0])
    return len({link.attr("href") for link in box.select("a[href]") if _look(link) == look})


def _look(link: Element) -> tuple[object, ...]:
    parent = link.parent if isinstance(link.parent, Element) else link
    return link.attr("class"), parent.tag, (parent.attr("class") or "").split()[:1]

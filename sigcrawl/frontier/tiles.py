"""Offers that are all priced like "from ¥500" may be the tiles of categories. The first one's page tells."""

from sigcrawl.crawling.addresses import web_url
from sigcrawl.frontier.families import family, is_top_level
from sigcrawl.offers.actions import FROM_PRICE, is_off_limits
from sigcrawl.offers.links import is_product_address
from sigcrawl.page import Page
from sigcrawl.records import Listing


def tile_links(page: Page, listing: Listing) -> list[str]:
    """The offers' links, if all of them may be categories."""
    urls = [each.url or "" for each in listing.offers]
    if listing.is_product or not all(urls) or any(map(is_product_address, urls)):
        return []
    if len(FROM_PRICE.findall(" ".join(page.texts.texts))) < len(urls):
        return []
    return [url for url in map(web_url, urls) if url and not is_off_limits(url)]


def is_category(url: str, listing: Listing) -> bool:
    """A product's page may list its own sizes, or other products, whose addresses are like its own."""
    links = {
        each.url for each in listing.offers if each.url and not each.url.startswith((f"{url}?", f"{url}&"))
    }
    others = {link.partition("#")[0] for link in links if is_top_level(url) or family(link) != family(url)}
    return len(others - {url}) > 1 and not listing.is_product

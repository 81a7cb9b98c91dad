"""The miner, bytes to offers, beside Scrapling with its selectors given; and its growth."""

from decimal import Decimal
from functools import partial

from benchmarks.corpus_peers import beside_peer
from benchmarks.crawl_pages import shop_page, shop_paths
from benchmarks.harness import SHARED, can_run, cpu_seconds, figure, ratio
from sigcrawl import offers
from sigcrawl.page import Page
from tests.offers import shops

GROWTH_STYLES = {"cards": "yen.hosted-goods", "table rows": "yen.hand-one-table", "lines": "yen.hand-lines"}
SITE_PAGES = 300


def read(body, url=None, templates=None):
    page = Page(body, url)
    return offers.normalise(offers.mine(page, templates), page)


def read_by_selectors(body, url):
    """The same fields as `read` gives, as a user of Scrapling would write them for this one shop."""
    from scrapling.parser import Selector

    def yen(text):
        return text and Decimal(text.replace(",", "").rstrip("円"))

    page = Selector(body, url=url)
    found = [
        (
            card.css("h3 a::text").get(),
            yen(card.css(".price::text").get()),
            page.urljoin(card.css("h3 a::attr(href)").get()),
            page.urljoin(card.css("img::attr(src)").get()),
            yen(card.css(".price-was::text").get()),
            card.css("small::text").get() == "(税込)",
            "in_stock" if card.css(".product-card__stock::text").get() == "在庫あり" else "out_of_stock",
        )
        for card in page.css("li.product-card")
    ]
    following = page.css("a.next::attr(href)").get()
    return found, following and page.urljoin(following)


def known_template():
    """One site's pages in turn, the first of which is searched. Both sides must give the same values."""
    templates, ours, theirs = offers.Templates(), 0, 0
    for at, path in enumerate(shop_paths(SITE_PAGES)):
        page = shop_page(path, SITE_PAGES).encode(), f"https://shop.example{path}"
        if not at:
            listing = read(*page)
            fields = "name price url image list_price tax_included availability".split()
            found = [tuple(getattr(offer, field) for field in fields) for offer in listing.offers]
            assert (found, listing.next) == read_by_selectors(*page)
        ours += cpu_seconds(partial(read, *page, templates))
        theirs += cpu_seconds(partial(read_by_selectors, *page))
    ratio("miner on a known template, beside Scrapling's selectors", ours, theirs, at_least=2)


def real_further_pages():
    """Each listing of a shop with several in the corpus, read after the shop's others."""
    spared = count = ours = searched = 0
    for site in sorted(SHARED.glob("corpus/tune/shops/*")):
        bodies = [body for path in sorted(site.glob("*.html")) if read(body := path.read_bytes()).offers]
        for body in bodies if len(bodies) > 1 else ():
            templates = offers.Templates()
            for other in 2 * [
                other for other in bodies if other is not body
            ]:  # a second page confirms a template
                read(other, None, templates)
            before = templates.pages_spared
            ours += cpu_seconds(partial(read, body, None, templates))
            searched += cpu_seconds(partial(read, body))
            spared, count = spared + templates.pages_spared - before, count + 1
    figure(f"of {count} further pages of real shops, read by a template", spared, "pages")
    ratio("those pages with their shop's templates, beside a search of each", ours, searched)


def invented(style_name, count, seed):
    style = shops.MARKUP[style_name]
    return shops.page_of(
        shops.modern(shops.listing(style, shops.products(count, style["money"], seed)), style)
    ).body


def growth():
    for name, style in GROWTH_STYLES.items():
        small = sum(cpu_seconds(partial(read, invented(style, 500, seed))) for seed in range(10)) / 10
        large = cpu_seconds(partial(read, invented(style, 5_000, 10)))
        figure(f"time for 5,000 offers over that for 500, as {name}", large / small, "times", at_most=12)


def main():
    for style in shops.MARKUP:  # so that neither side pays for its imports
        read(invented(style, 3, 0))
    if can_run("miner on a known template", modules=["scrapling"]):
        known_template()
    if can_run("templates on real pages", corpus=True):
        real_further_pages()
    if can_run("miner beside Scrapling", corpus=True, modules=["scrapling", "autoscraper", "extruct"]):
        beside_peer("scrapling", "shops", read, at_least=0.7)
    growth()


if __name__ == "__main__":
    main()

"""What a page's title, Open Graph tags and markup claim that it is about."""

from dataclasses import replace
from functools import cached_property

from sigcrawl.offers.gtin import gtin_of
from sigcrawl.offers.stock import availability_in
from sigcrawl.offers.structured import StatedProduct, marked_up_products, plain_price
from sigcrawl.page import Page
from sigcrawl.text import clean, fold

_TELLING = 20  # characters at the start of a name, enough where a title cuts it short


class Claims:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._tags = {
            (meta.attr("property") or "").partition(":")[2]: meta.attr("content") or ""
            for meta in page.document.select("meta[property^='og:'], meta[property^='product:']")
        }
        self.product = self._own_product(marked_up_products(page))
        self.is_tagged = self._tags.get("type", "").endswith(("product", "product.item"))
        self.is_product = self.is_tagged or bool(self.product)

    @cached_property
    def title(self) -> str:
        return clean(self._tags.get("title", "")) or self._page.title

    @cached_property
    def has_long_heading(self) -> bool:
        return any(map(self.is_long_and_titled, self._headings))

    @cached_property
    def _titles(self) -> list[str]:
        return [fold(self.title), fold(self._page.title)]

    @cached_property
    def _headings(self) -> list[str]:
        return [fold(heading.text) for heading in self._page.root.select("h1")[:2]]

    def names(self, text: str) -> float:
        """From 0 to 1: how much of the page's title, or of its marked-up product's name, this text is."""
        folded = fold(text)
        names = [*self._titles, fold(self.product.name) if self.product else ""]
        return max(_share(folded, name) for name in names)

    def is_a_part_of_the_title(self, text: str) -> bool:
        """A mall adds so much to a product's name that its share of the title is small."""
        return len(text) > 3 and f" {text} " in f" {self._page.title} "

    def is_long_and_titled(self, text: str) -> bool:
        """A category's name is short."""
        return len(folded := fold(text)) > _TELLING and any(folded in title for title in self._titles)

    def _own_product(self, products: list[StatedProduct]) -> StatedProduct | None:
        """Recommendations may be marked up too, but the title does not name them."""
        subjects = [*self._titles, *self._headings] if products else []
        own = [each for each in products if any(_share(fold(each.name), text) for text in subjects)]
        product = max(own, key=lambda each: (bool(each.price), len(each.name)), default=None)
        tags = self._tags
        price = plain_price(
            tags.get("sale_price:amount") or tags.get("price:amount"), tags.get("price:currency")
        )
        if price and not (product and product.price):
            product = replace(
                product or StatedProduct(self.title), price=price, currency=tags.get("price:currency")
            )
        return product and replace(
            product,
            image=product.image or tags.get("image"),
            availability=product.availability or availability_in(tags.get("availability", "")),
            gtin=product.gtin or gtin_of(tags.get("ean") or tags.get("upc") or ""),
        )


def _share(one: str, other: str) -> float:
    short, long = sorted((one, other), key=len)
    if len(short) > 1 and short in long:
        return len(short) / len(long)
    return _TELLING / len(long) if len(one) > _TELLING and one[:_TELLING] in other else 0

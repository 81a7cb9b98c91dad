"""Whether an offer on a page and a stored one are the same product.

A wrong match would record a change of price that never happened. So an equal price needs little more
evidence, while another needs a link or a picture that names the product. The position never counts.
"""

import re
from dataclasses import dataclass

from sigcrawl.store.offers import links, names
from sigcrawl.store.sql import Row

_PAGE_NUMBER = re.compile(r"[?&/_-]*(?:page|p)?[=/]?\d+|\?.*")


@dataclass(eq=False, slots=True)
class StoredOffer:
    """A stored offer, as this page or its own row describes it."""

    row: Row
    is_here: bool  # this page showed it
    is_gone: bool = False
    is_elsewhere: bool = False  # another page of this crawl shows it
    page_url: str = ""
    is_confirmed: bool = False  # that page has shown it at this price in this crawl


class MatchTests:
    """The tests that need to know the page and its other offers. Unless they say so, the name is the same."""

    def __init__(self, page_url: str, page_links: links.PageLinks, rows: list[Row]) -> None:
        self._page_url = page_url
        self._links = page_links
        self._link_hashes = {row["link_hash"] for row in rows} - {None}

    def is_other_variant(self, new: Row, old: StoredOffer) -> bool:
        """One link has two prices: under different fragments, or on two pages of one listing tonight."""
        if new["link_hash"] != old.row["link_hash"] or _is_same_price(new, old.row):
            return False
        return links.differ_in_fragment(new["url"] or "", old.row["url"] or "") or (
            old.is_confirmed and links.are_pages_of_one_listing(self._page_url, old.page_url)
        )

    def has_new_query(self, new: Row, old: StoredOffer) -> bool:
        """The link has gained a code. Or its path alone names the product, and the price has stayed."""
        return links.differ_by_additions(new["url"], old.row["url"]) or (
            old.is_here and _is_same_price(new, old.row) and self._links.has_own_path(new["url"])
        )

    def is_at_another_link(self, new: Row, old: StoredOffer) -> bool:
        """Both links name the product, or the new one is a showcase's."""
        if not _are_linked(new, old.row):
            return False
        is_unchanged = is_alike(new, old.row)
        if not (shared_id := self._links.shared_id(new["url"], old.row["url"])):
            return is_unchanged and self._links.is_odd(new["url"])
        is_sure = links.is_surely_an_id(shared_id, new["url"], old.row["url"]) or _share("image", new, old)
        return is_sure or is_unchanged or old.is_here or new["list_price"] == old.row["price"]

    def has_changed_places(self, new: Row, old: StoredOffer) -> bool:
        """Its old link leads to another product: links only number the rows."""
        is_known = is_alike(new, old.row) or _share("image", new, old)
        return is_known and old.is_here and old.row["link_hash"] in self._link_hashes

    def has_new_slug(self, new: Row, old: StoredOffer) -> bool:
        """Its old link has given way to one that differs only in words. So may a namesake's."""
        if not _are_linked(new, old.row) or old.row["link_hash"] in self._link_hashes:
            return False
        urls = new["url"], old.row["url"]
        if not links.differ_in_words(*urls) or _images_differ(new, old.row):
            return False
        has_moved = not old.is_elsewhere and links.are_pages_of_one_listing(self._page_url, old.page_url)
        is_unchanged = _is_same_price(new, old.row) or _share("image", new, old)
        return sum((links.share_slug_id(*urls), is_unchanged, old.is_here or has_moved)) > 1

    def is_without_link(self, new: Row, old: StoredOffer) -> bool:
        """One of the two has no link to go by."""
        return not _are_linked(new, old.row) and (_is_either_advertised(new, old) or self._is_near(old))

    def has_stayed_in_its_listing(self, new: Row, old: StoredOffer) -> bool:
        return self._is_near(old) and not _images_differ(new, old.row)

    def is_relabelled(self, new: Row, old: StoredOffer) -> bool:
        """The names differ in a label, and the links differ too."""
        is_unlinked = not _are_linked(new, old.row) and (_is_either_advertised(new, old) or old.is_here)
        is_same_place = is_unlinked or self.is_at_another_link(new, old)
        return is_same_place and names.differ_in_labels(new["name"], old.row["name"])

    def is_renamed_with_its_slug(self, new: Row, old: StoredOffer) -> bool:
        return self.has_new_slug(new, old) and (is_renamed_at_same_price(new, old) or is_renamed(new, old))

    def _is_near(self, old: StoredOffer) -> bool:
        """Whether it was on this page, or may have moved here from another page of the same listing."""
        listings = {_PAGE_NUMBER.sub("", url) for url in (self._page_url, old.page_url)}
        return old.is_here or (len(listings) == 1 and not old.is_elsewhere)


def is_linked_or_here(new: Row, old: StoredOffer) -> bool:
    return bool(new["link_hash"]) or old.is_here


def is_without_link_at_same_price(new: Row, old: StoredOffer) -> bool:
    return not _are_linked(new, old.row) and _is_same_price(new, old.row)


def is_unchanged_and_unseen(new: Row, old: StoredOffer) -> bool:
    return is_alike(new, old.row) and (old.is_here or not old.is_elsewhere)


def is_renamed_at_same_price(new: Row, old: StoredOffer) -> bool:
    return _is_same_price(new, old.row) and names.differ_in_detail(new["name"], old.row["name"])


def is_renamed(new: Row, old: StoredOffer) -> bool:
    """At one link, and with a new price."""
    both = new["name"], old.row["name"]
    if "://" not in new["url"] and not old.is_here:
        return False  # the relative links of saved pages may belong to different shops
    if names.differ_in_labels(*both) or _share("gtin", new, old):
        return True
    is_near_price = 1 / 2 <= (new["price"] or 0) / (old.row["price"] or 1) <= 2
    is_described = is_near_price and names.adds_description(*both) and not _images_differ(new, old.row)
    is_pictured = _share("image", new, old) and names.differ_in_detail(*both)
    return (is_described or is_pictured) and not names.names_another_article(*both)


def is_advertised(row: Row) -> bool:
    return bool(row["url"]) and not row["link_hash"]


def is_alike(new: Row, old: Row) -> bool:
    return _is_same_price(new, old) and not _images_differ(new, old)


def _is_either_advertised(new: Row, old: StoredOffer) -> bool:
    return is_advertised(new) or is_advertised(old.row)


def _are_linked(new: Row, old: Row) -> bool:
    return bool(new["link_hash"] and old["link_hash"])


def _is_same_price(new: Row, old: Row) -> bool:
    return new["price"] is None or bool(new["price"] == old["price"])


def _share(column: str, new: Row, old: StoredOffer) -> bool:
    return bool(new[column]) and new[column] == old.row[column]


def _images_differ(new: Row, old: Row) -> bool:
    files = {row["image"].partition("?")[0].rpartition("/")[2] for row in (new, old) if row["image"]}
    return len(files) > 1

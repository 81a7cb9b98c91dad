"""Which stored offer each offer on a page is.

A wrong match would record a change of price that never happened. So an equal price needs little more
evidence, while another needs a match that no second offer could make. The position never counts.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import TypeVar

from sigcrawl.records import Listing, Offer, SoldOut
from sigcrawl.store.money import MOST_MILLIONTHS, to_millionths
from sigcrawl.store.offers.links import (
    PageLinks,
    are_pages_of_one_listing,
    differ_by_additions,
    is_surely_an_id,
    without_words,
)
from sigcrawl.store.offers.names import differ_in_detail, differ_in_labels, names_another_article, parts_of
from sigcrawl.store.schema.offers import STATED
from sigcrawl.store.sql import Row

MOST_NAMESAKES = 20  # a name that more offers share tells none of them apart

_PAGE_NUMBER = re.compile(r"[?&/_-]*(?:page|p)?[=/]?\d+|\?.*")
_AS_STATED = itemgetter("url", "name", "price", "image", "gtin")


@dataclass(eq=False, slots=True)
class Shown:
    """An offer on the page."""

    row: Row  # the STATED columns
    offer_id: int | None = None


@dataclass(eq=False, slots=True)
class StoredOffer:
    """A stored offer, as this page or its own row describes it."""

    row: Row
    is_here: bool  # this page showed it
    is_gone: bool = False
    is_elsewhere: bool = False  # another page of this crawl shows it
    page_url: str | None = None
    is_confirmed: bool = False  # that page has shown it at this price in this crawl


Item = TypeVar("Item", Shown, StoredOffer)
Key = Callable[[Shown | StoredOffer], Hashable]
Test = Callable[[Row, StoredOffer], bool]


def _stated(offer: Offer | SoldOut, link_hash: int | None) -> Row:
    known = {"name": offer.name, "url": offer.url, "link_hash": link_hash}
    if isinstance(offer, SoldOut):
        return dict.fromkeys(STATED) | known | {"availability": offer.availability}
    return known | {
        "image": offer.image,
        "gtin": offer.gtin,
        "price": to_millionths(offer.price),
        "currency": offer.currency,
        "tax_included": None if offer.tax_included is None else int(offer.tax_included),
        "list_price": min(to_millionths(offer.list_price), MOST_MILLIONTHS) if offer.list_price else None,
        "availability": offer.availability,
    }


def _each_once(rows: Iterable[Row], links: PageLinks) -> list[Shown]:
    """Less any whose price is beyond all money, and advertisements for what the page also lists."""
    once: dict[Hashable, Row] = {}
    for row in rows:
        if (row["price"] or 0) <= MOST_MILLIONTHS:
            once.setdefault((row["link_hash"] or row["image"], row["name"], row["price"]), row)
    if len({row["name"] for row in once.values()}) == len(once):
        return list(map(Shown, once.values()))
    usual = {row["name"]: row for row in once.values() if row["link_hash"] and not links.is_odd(row["url"])}

    def is_repeat(row: Row) -> bool:
        twin = usual.get(row["name"])
        return bool(
            twin and row["url"] and links.is_odd(row["url"]) and (_is_advertised(row) or _is_alike(row, twin))
        )

    return [Shown(row) for row in once.values() if not is_repeat(row)]


class Matcher:
    """Gives the offers of a page their `offer_id`, by the surest evidence first."""

    def __init__(self, listing: Listing, page_url: str, sightings: Collection[Row]) -> None:
        """What the page said last time, in `sightings`, settles most at once."""
        offers: list[Offer | SoldOut] = [*listing.offers, *listing.sold_out]
        self._links = PageLinks(offer.url for offer in offers)
        self._page_url = page_url
        self._candidates = [StoredOffer(row, is_here=True) for row in sightings]
        self._taken: set[int] = set()
        hashes = {row["url"]: row["link_hash"] for row in sightings}
        rows = (_stated(each, hashes.get(each.url) or self._links.hash_of(each.url)) for each in offers)
        self.shown = _each_once(rows, self._links)
        self._match_first(lambda each: _AS_STATED(each.row))

    @property
    def unmatched(self) -> list[Shown]:
        return [each for each in self.shown if each.offer_id is None]

    def match_changed(self, stored: Iterable[StoredOffer], is_read_otherwise: bool) -> None:
        """Against the shop's offers of the same name or link too.

        `is_read_otherwise` says that the extractors have changed, and may now put more or less in a name.
        """
        self._candidates += sorted(stored, key=lambda old: (old.is_gone, old.row["offer_id"]))
        for columns in (("name", "price", "image"), ("price",)):
            self._match_first(_link_name_and(*columns))
        for detail in (("gtin",), ("image",), ("url",), ("name",), ()):
            self._match_only(_link_name_and(*detail), _is_linked_or_here)
        self._match_only(_name_and_path, lambda new, old: differ_by_additions(new["url"], old.row["url"]))
        self._match_only(_name, self._is_at_another_link)
        self._match_only(_name, self._has_changed_places)
        self._match_only(_name, self._has_new_slug)
        self._match_first(_name, _is_without_link_at_same_price)
        self._match_only(_name, self._is_without_link)
        self._match_first(_link, _is_renamed_at_same_price)
        self._match_only(_link, _is_renamed)
        self._match_only(lambda each: parts_of(each.row["name"]).core, self._is_relabelled)
        self._match_only(_link_numbers, self._is_renamed_with_its_slug)
        if is_read_otherwise:
            self._match_only(_link, lambda new, old: differ_in_detail(new["name"], old.row["name"]))
        if self._candidates and not self._taken and len(self.shown) > 1:
            self._match_rewritten()

    def _match_rewritten(self) -> None:
        """The shop has changed all its links, and perhaps its listings' too; or else all its names."""
        self._match_only(_name, lambda new, old: self._is_near(old) and not _images_differ(new, old.row))
        for key in (_name, _link):
            pairs = self._with_candidates(key)
            alike = sum(any(_is_unchanged_and_unseen(new.row, old) for old in olds) for new, olds in pairs)
            if alike > max(len(self.shown) / 2, 2):
                self._match_only(key, _is_unchanged_and_unseen)

    def match_misread(self) -> None:
        """The same source was read anew, so what is left over on both sides was only read differently."""
        for columns in (("link_hash", "price"), ("link_hash",), ("image",), ("price",)):
            self._match_only(_values(*columns), lambda _, old: old.is_here)

    def _match_first(self, key: Key, test: Test = lambda *_: True) -> None:
        """For matches that change no price, where any of several will do."""
        for new, olds in self._with_candidates(key):
            for old in olds:
                if old.row["offer_id"] not in self._taken and _passes(test, new, old):
                    self._take(new, old.row["offer_id"])
                    break

    def _match_only(self, key: Key, test: Test) -> None:
        """Where one stored offer passes, and passes with one offer of the page."""
        pairs = self._with_candidates(key)
        peers = _grouped(self.shown if pairs else (), key)
        for new, olds in pairs:
            if len(rivals := peers[key(new)]) > MOST_NAMESAKES:
                continue
            others = [old for old in olds if not self._is_other_variant(new.row, old)]
            passing = [old for old in others if _passes(test, new, old)]
            passing = [old for old in passing if not old.is_gone] or passing
            ids = {old.row["offer_id"] for old in passing}
            is_contested = any(
                _passes(test, each, old) for each in rivals if each is not new for old in passing
            )
            if len(ids) == 1 and not is_contested and ids.isdisjoint(self._taken):
                self._take(new, ids.pop())

    def _with_candidates(self, key: Key) -> list[tuple[Shown, list[StoredOffer]]]:
        is_any_free = any(old.row["offer_id"] not in self._taken for old in reversed(self._candidates))
        unmatched = self.unmatched if is_any_free else []
        candidates = _grouped(self._candidates if unmatched else (), key)
        return [(new, olds) for new in unmatched if (olds := candidates.get(key(new)))]

    def _take(self, new: Shown, offer_id: int) -> None:
        new.offer_id = offer_id
        self._taken.add(offer_id)

    def _is_other_variant(self, new: Row, old: StoredOffer) -> bool:
        """One link has two prices: under different fragments, or on two pages of one listing tonight."""
        if new["link_hash"] != old.row["link_hash"] or _is_same_price(new, old.row):
            return False
        fragments = {(row["url"] or "").partition("#")[2] for row in (new, old.row)} - {""}
        return len(fragments) > 1 or (
            old.is_confirmed and are_pages_of_one_listing(self._page_url, old.page_url or "")
        )

    def _is_at_another_link(self, new: Row, old: StoredOffer) -> bool:
        """The name is the same. So is the product, if both links name it."""
        if not (new["link_hash"] and old.row["link_hash"]):
            return False
        is_alike = _is_alike(new, old.row)
        if not (shared_id := self._links.shared_id(new["url"], old.row["url"])):
            return is_alike and self._links.is_odd(new["url"])
        is_sure = is_surely_an_id(shared_id, new["url"], old.row["url"]) or _has_same(new, old.row, "image")
        return is_sure or is_alike or old.is_here or new["list_price"] == old.row["price"]

    def _has_changed_places(self, new: Row, old: StoredOffer) -> bool:
        """The name is the same, and its old link leads to another product: links only number the rows."""
        is_alike = _is_alike(new, old.row) or _has_same(new, old.row, "image")
        return is_alike and old.is_here and old.row["link_hash"] in self._link_hashes

    def _has_new_slug(self, new: Row, old: StoredOffer) -> bool:
        """The name is the same, and its old link has given way to one that differs only in words."""
        if not (new["link_hash"] and old.row["link_hash"]) or old.row["link_hash"] in self._link_hashes:
            return False
        ours, theirs = without_words(new["url"]), without_words(old.row["url"])
        is_alike = _is_same_price(new, old.row) or _has_same(new, old.row, "image")
        signs = bool(ours.numbers) + is_alike + self._is_near(old)
        return ours == theirs and signs > 1 and not _images_differ(new, old.row)

    def _is_renamed_with_its_slug(self, new: Row, old: StoredOffer) -> bool:
        return self._has_new_slug(new, old) and (_is_renamed_at_same_price(new, old) or _is_renamed(new, old))

    @cached_property
    def _link_hashes(self) -> set[int]:
        return {each.row["link_hash"] for each in self.shown} - {None}

    def _is_without_link(self, new: Row, old: StoredOffer) -> bool:
        """The name is the same, and one of the two has no link to go by."""
        if new["link_hash"] and old.row["link_hash"]:
            return False
        return _is_advertised(new) or _is_advertised(old.row) or self._is_near(old)

    def _is_relabelled(self, new: Row, old: StoredOffer) -> bool:
        if new["link_hash"] and old.row["link_hash"]:
            is_same_place = self._is_at_another_link(new, old)
        else:
            is_same_place = _is_advertised(new) or _is_advertised(old.row) or old.is_here
        return is_same_place and differ_in_labels(new["name"], old.row["name"])

    def _is_near(self, old: StoredOffer) -> bool:
        """Whether it was on this page, or may have moved here from another page of the same listing."""
        listings = {_PAGE_NUMBER.sub("", url or "") for url in (self._page_url, old.page_url)}
        return old.is_here or (len(listings) == 1 and not old.is_elsewhere)


def _grouped(items: Iterable[Item], key: Key) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        if (value := key(item)) is not None:
            groups[value].append(item)
    return groups


def _name(each: Shown | StoredOffer) -> Hashable:
    return parts_of(each.row["name"]).whole


def _values(*columns: str) -> Key:
    """No key unless the first has a value."""
    values = itemgetter(*columns)
    return lambda each: None if each.row[columns[0]] is None else values(each.row)


_link = _values("link_hash")


def _name_and_path(each: Shown | StoredOffer) -> Hashable:
    return (_name(each), each.row["url"].partition("?")[0]) if each.row["link_hash"] else None


def _link_numbers(each: Shown | StoredOffer) -> Hashable:
    return without_words(each.row["url"]).numbers or None if each.row["link_hash"] else None


def _link_name_and(*columns: str) -> Key:
    values = itemgetter("link_hash", *columns)
    return lambda each: (parts_of(each.row["name"]).whole, values(each.row))


def _passes(test: Test, new: Shown, old: StoredOffer) -> bool:
    ours, theirs = new.row["gtin"], old.row["gtin"]
    return not (ours and theirs and ours.lstrip("0") != theirs.lstrip("0")) and test(new.row, old)


def _is_linked_or_here(new: Row, old: StoredOffer) -> bool:
    return bool(new["link_hash"]) or old.is_here


def _is_without_link_at_same_price(new: Row, old: StoredOffer) -> bool:
    return not (new["link_hash"] and old.row["link_hash"]) and _is_same_price(new, old.row)


def _is_unchanged_and_unseen(new: Row, old: StoredOffer) -> bool:
    return _is_alike(new, old.row) and (old.is_here or not old.is_elsewhere)


def _is_renamed_at_same_price(new: Row, old: StoredOffer) -> bool:
    return _is_same_price(new, old.row) and differ_in_detail(new["name"], old.row["name"])


def _is_renamed(new: Row, old: StoredOffer) -> bool:
    names = new["name"], old.row["name"]
    # The relative links of saved pages may belong to different shops.
    return ("://" in new["url"] or old.is_here) and (
        differ_in_labels(*names)
        or _has_same(new, old.row, "gtin")
        or (
            _has_same(new, old.row, "image")
            and differ_in_detail(*names)
            and not names_another_article(*names)
        )
    )


def _is_advertised(row: Row) -> bool:
    return bool(row["url"]) and not row["link_hash"]


def _is_same_price(new: Row, old: Row) -> bool:
    return new["price"] is None or bool(new["price"] == old["price"])


def _is_alike(new: Row, old: Row) -> bool:
    return _is_same_price(new, old) and not _images_differ(new, old)


def _has_same(new: Row, old: Row, column: str) -> bool:
    return bool(new[column]) and new[column] == old[column]


def _images_differ(new: Row, old: Row) -> bool:
    files = {row["image"].partition("?")[0].rpartition("/")[2] for row in (new, old) if row["image"]}
    return len(files) > 1

"""Which stored offer each offer on a page is. `evidence.py` has the tests, and this is their order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import TypeVar

from sigcrawl.records import Listing, Offer, Unpriced
from sigcrawl.store.money import MOST_MILLIONTHS, to_millionths
from sigcrawl.store.offers import evidence
from sigcrawl.store.offers.evidence import MatchTests, StoredOffer, is_advertised, is_alike
from sigcrawl.store.offers.links import PageLinks, path_numbers
from sigcrawl.store.offers.names import differ_in_detail, name_parts
from sigcrawl.store.schema.offers import STATED
from sigcrawl.store.sql import Row

MOST_NAMESAKES = 20  # a name that more offers share tells none of them apart
_FEWEST_UNCHANGED = 3  # different prices or pictures, which new products would not have by chance


@dataclass(eq=False, slots=True)
class Shown:
    """An offer on the page."""

    row: Row  # the STATED columns
    offer_id: int | None = None


Item = TypeVar("Item", Shown, StoredOffer)
Key = Callable[[Shown | StoredOffer], Hashable]
Test = Callable[[Row, StoredOffer], bool]


def _stated(offer: Offer | Unpriced, link_hash: int | None) -> Row:
    known = {"name": offer.name, "url": offer.url, "link_hash": link_hash}
    if isinstance(offer, Unpriced):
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
        twin = usual.get(row["name"]) if row["url"] and links.is_odd(row["url"]) else None
        return bool(twin and (is_advertised(row) or is_alike(row, twin)))

    return [Shown(row) for row in once.values() if not is_repeat(row)]


class Matcher:
    """Gives the offers of a page their `offer_id`, by the surest evidence first."""

    def __init__(self, listing: Listing, page_url: str, sightings: Collection[Row]) -> None:
        """What the page said last time, in `sightings`, settles most at once."""
        offers: list[Offer | Unpriced] = [*listing.offers, *listing.sold_out]
        self._links = PageLinks(offer.url for offer in offers)
        self._page_url = page_url
        self._candidates = [StoredOffer(row, is_here=True) for row in sightings]
        self._taken: set[int] = set()
        hashes = {row["url"]: row["link_hash"] for row in sightings}
        rows = (_stated(each, hashes.get(each.url) or self._links.hash_of(each.url)) for each in offers)
        self.shown = _each_once(rows, self._links)
        self._match_first(_values("name", "url", "price", "image", "gtin"))

    @property
    def unmatched(self) -> list[Shown]:
        return [each for each in self.shown if each.offer_id is None]

    def match_changed(self, stored: Iterable[StoredOffer], is_read_otherwise: bool) -> None:
        """Against the shop's offers of the same name or link too.

        `is_read_otherwise` says that the extractors have changed, and may now put more or less in a name.
        """
        self._candidates += sorted(stored, key=lambda old: (old.is_gone, old.row["offer_id"]))
        self._match_same_link_and_name()
        self._match_same_name()
        self._match_new_name()
        if is_read_otherwise:
            self._match_only(_link, lambda new, old: differ_in_detail(new["name"], old.row["name"]))
        if self._candidates and not self._taken and len(self.shown) > 1:
            self._match_rewritten_page()
        self._match_new_slug()

    def _match_same_link_and_name(self) -> None:
        """Variants may share both, so each further detail gets a chance to tell them apart."""
        for details in (("name", "price", "image"), ("price",)):
            self._match_first(_link_name_and(*details))
        for detail in (("gtin",), ("image",), ("url",), ("name",), ()):
            self._match_only(_link_name_and(*detail), evidence.is_linked_or_here)

    def _match_same_name(self) -> None:
        """From the least change to a link, to none to go by."""
        self._match_only(_name_and_path, self._page.has_new_query)
        self._match_only(_name, self._page.is_at_another_link)
        self._match_only(_name, self._page.has_changed_places)
        self._match_first(_name, evidence.is_without_link_at_same_price)
        self._match_only(_name, self._page.is_without_link)

    def _match_new_name(self) -> None:
        """At the same link, and then at one that has changed too."""
        self._match_first(_link, evidence.is_renamed_at_same_price)
        self._match_only(_link, evidence.is_renamed)
        self._match_only(lambda each: name_parts(each.row["name"]).core, self._page.is_relabelled)

    def _match_rewritten_page(self) -> None:
        """Nothing matched: the shop may have changed all its links, or all its names."""
        if 2 * len(self._with_candidates(_name)) > len(self.shown):
            self._match_only(_name, self._page.has_stayed_in_its_listing)
        for key in (_name, _link):
            unchanged = [
                (new.row["price"], new.row["image"])
                for new, olds in self._with_candidates(key)
                if any(evidence.is_unchanged_and_unseen(new.row, old) for old in olds)
            ]
            if 2 * len(unchanged) > len(self.shown) and len(set(unchanged)) >= _FEWEST_UNCHANGED:
                self._match_only(key, evidence.is_unchanged_and_unseen)

    def _match_new_slug(self) -> None:
        self._match_only(_name, self._page.has_new_slug)
        self._match_only(_link_numbers, self._page.is_renamed_with_its_slug)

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
            others = [old for old in olds if not self._page.is_other_variant(new.row, old)]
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

    @cached_property
    def _page(self) -> MatchTests:
        return MatchTests(self._page_url, self._links, [each.row for each in self.shown])


def _grouped(items: Iterable[Item], key: Key) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        if (value := key(item)) is not None:
            groups[value].append(item)
    return groups


def _name(each: Shown | StoredOffer) -> Hashable:
    return name_parts(each.row["name"]).whole


def _values(*columns: str) -> Key:
    """No key unless the first has a value."""
    values = itemgetter(*columns)
    return lambda each: None if each.row[columns[0]] is None else values(each.row)


_link = _values("link_hash")


def _name_and_path(each: Shown | StoredOffer) -> Hashable:
    return (_name(each), each.row["url"].partition("?")[0]) if each.row["link_hash"] else None


def _link_numbers(each: Shown | StoredOffer) -> Hashable:
    return path_numbers(each.row["url"]) or None if each.row["link_hash"] else None


def _link_name_and(*columns: str) -> Key:
    values = itemgetter("link_hash", *columns)
    return lambda each: (name_parts(each.row["name"]).whole, values(each.row))


def _passes(test: Test, new: Shown, old: StoredOffer) -> bool:
    ours, theirs = new.row["gtin"], old.row["gtin"]
    return not (ours and theirs and ours.lstrip("0") != theirs.lstrip("0")) and test(new.row, old)

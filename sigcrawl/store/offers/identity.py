"""Which stored offer each offer on a page is.

The link without its tracking and the name decide together, then either alone where it is unambiguous. The
position never does. Offers that show at once with different prices or links are different offers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from operator import itemgetter

from rapidfuzz.fuzz import ratio

from sigcrawl.page.urls import canonical_url
from sigcrawl.records import Offer
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.money import MOST_MILLIONTHS, to_millionths
from sigcrawl.store.sql import Row
from sigcrawl.text import fold

_IDENTITY = ("link_hash", "name_hash")
_RELATED_RATIO = 50
_ORIGIN = re.compile(r"https?://(?:www\.)?([^/:]*)(?::\d+)?")


@dataclass(eq=False, slots=True)
class Shown:
    """An offer on the page, as the columns that it would be stored in."""

    row: Row
    match: Row | None = None

    @property
    def path(self) -> str:
        """Its link without the query."""
        return _place(self.row["url"]).partition("?")[0] if self.row["url"] else ""


def shown_offers(offers: Iterable[Offer], before: Iterable[Row] = ()) -> list[Shown]:
    """Each once, less any whose price is beyond all money. `before` spares working keys out again."""
    known = {
        (row["url"], row["name"]): (row["link_hash"], row["name_hash"], row["plain_link"]) for row in before
    }
    shown: dict[Hashable, Shown] = {}
    for offer in offers:
        if (price := to_millionths(offer.price)) > MOST_MILLIONTHS:
            continue
        link_hash, name_hash, plain_link = known.get((offer.url, offer.name)) or _keys(offer)
        row = {
            "link_hash": link_hash,
            "name_hash": name_hash,
            "plain_link": plain_link,
            "name": offer.name,
            "price": price,
            "currency": offer.currency,
            "tax_included": None if offer.tax_included is None else int(offer.tax_included),
            "list_price": min(to_millionths(offer.list_price), MOST_MILLIONTHS) if offer.list_price else None,
            "availability": offer.availability,
            "url": offer.url,
            "image": offer.image,
        }
        shown.setdefault((link_hash or offer.image, offer.name, price), Shown(row))
    return list(shown.values())


def _keys(offer: Offer) -> tuple[int | None, int, int]:
    if not offer.url:
        return None, hash_text(fold(offer.name)), 0
    link = _place(offer.url)
    path, _, query = link.partition("?")
    return hash_text(link), hash_text(f"{path} {fold(offer.name)}"), 0 if query else 1


def _place(url: str) -> str:
    """A shop stays the same when it moves to https, to `www.` or to another port."""
    link = canonical_url(url)
    origin = _ORIGIN.match(link)
    return f"//{origin[1]}{link[origin.end() :]}" if origin else link


Key = Callable[[Row], Hashable]


class Matcher:
    """Stored rows carry two more keys: `here`, if this page showed the offer last time, and `held`, if
    another page of this crawl shows it."""

    def __init__(self, shown: list[Shown]) -> None:
        self._shown = shown
        self._stored: dict[int, Row] = {}
        self._taken: set[int] = set()

    @property
    def unmatched(self) -> list[Shown]:
        return [each for each in self._shown if not each.match]

    @property
    def _is_done(self) -> bool:
        return len(self._taken) in (len(self._stored), len(self._shown))

    def consider(self, rows: Iterable[Row]) -> None:
        self._stored = {row["offer_id"]: row for row in rows} | self._stored

    def match_unchanged(self) -> None:
        for detail in (["image"], ["name"], []):
            self._match(itemgetter(*_IDENTITY, "price", *detail))

    def match_by_link(self) -> None:
        self.match_unchanged()
        self._match(itemgetter(*_IDENTITY, "name"), _is_free)
        self._match(itemgetter(*_IDENTITY), _is_free)
        self._match_singles(itemgetter("link_hash"), _may_be_renamed)

    def match_by_name(self) -> None:
        """For links that changed by a parameter that is not known to be tracking, or came or went."""
        if self._is_done:
            return
        every_link_changed = not self._taken
        paths = Counter(each.path for each in self._shown)

        def is_same_product(new: Shown, old: Row) -> bool:
            path_tells = paths[new.path] == 1 and len(paths) > 1
            return not old["held"] and (
                path_tells or (every_link_changed and (old["here"] or len(self._shown) > 1))
            )

        def is_relinked(new: Shown, old: Row) -> bool:
            all_relinked = every_link_changed and len(self._shown) > 1
            return old["here"] and not old["held"] and (all_relinked or not (old["url"] and new.row["url"]))

        self._match_singles(itemgetter("name_hash"), is_same_product)
        self._match_singles(lambda row: fold(row["name"]), is_relinked)

    def match_misread(self) -> None:
        """The same source read anew: what is left over on both sides was only read differently."""
        for column in ("link_hash", "image", "price"):
            self._match_singles(itemgetter(column), lambda _, old: old["here"])

    def _free_rows(self) -> list[Row]:
        free = (row for offer_id, row in self._stored.items() if offer_id not in self._taken)
        return sorted(free, key=lambda row: (not row["here"], row["status"] != "listed", row["offer_id"]))

    def _match(self, key: Key, allows: Callable[[Shown, Row], bool] = lambda *_: True) -> None:
        if self._is_done:
            return
        waiting = defaultdict(list)
        for row in self._free_rows():
            waiting[key(row)].append(row)
        for new in self.unmatched:
            rows = waiting.get(key(new.row), [])
            if old := next((row for row in rows if allows(new, row)), None):
                rows.remove(old)
                new.match = old
                self._taken.add(old["offer_id"])

    def _match_singles(self, key: Key, allows: Callable[[Shown, Row], bool]) -> None:
        """Match only where one offer on the page has the key, and one stored offer."""
        if self._is_done:
            return
        ours = Counter(key(each.row) for each in self._shown)
        theirs = Counter(map(key, self._stored.values()))
        singles = {
            value for value, count in ours.items() if value is not None and count == theirs[value] == 1
        }
        self._match(key, lambda new, old: key(old) in singles and allows(new, old))


def _is_free(_: Shown, old: Row) -> bool:
    return not old["held"]


def _may_be_renamed(new: Shown, old: Row) -> bool:
    ours, theirs = fold(new.row["name"]), fold(old["name"])
    is_shortened = ours in theirs or theirs in ours
    if old["held"]:
        return is_shortened and new.row["price"] == old["price"]
    prices = sorted((new.row["price"], old["price"]))
    if ratio(ours, theirs) < _RELATED_RATIO and not is_shortened and prices[1] > 2 * prices[0]:
        return False  # the address now sells something else
    # The relative links of saved pages may belong to different shops.
    return new.path.startswith("//") or old["here"] or is_shortened

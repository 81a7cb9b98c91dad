"""Which stored offer each offer on a page is.

The link without its tracking and the name decide together, then either alone where it is unambiguous. The
position never does. Offers that show at once with different prices or links are different offers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

from sigcrawl.offers.urls import canonical_url
from sigcrawl.records import Offer
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.money import fits, to_millionths
from sigcrawl.store.sql import Row
from sigcrawl.text import fold


@dataclass(eq=False, slots=True)
class Shown:
    """An offer on the page, as the columns that it would be stored in."""

    row: Row
    path: str  # its link without the query
    match: Row | None = None


def shown_offers(site_id: int, offers: Iterable[Offer]) -> list[Shown]:
    """Each once, less any whose price is beyond all money."""
    shown: dict[Hashable, Shown] = {}
    for offer in offers:
        link = canonical_url(offer.url) if offer.url else ""
        path = link.partition("?")[0]
        list_price = to_millionths(offer.list_price) if offer.list_price is not None else None
        row = {
            "link_hash": hash_text(f"{site_id} {link}") if link else None,
            "name_hash": hash_text(f"{site_id} {path} {fold(offer.name)}"),
            "name": offer.name,
            "price": (price := to_millionths(offer.price)),
            "currency": offer.currency,
            "tax_included": None if offer.tax_included is None else int(offer.tax_included),
            "list_price": list_price if list_price is None or fits(list_price) else None,
            "availability": offer.availability,
            "url": offer.url,
            "image": offer.image,
        }
        if fits(price):
            shown.setdefault((link or offer.image, offer.name, price), Shown(row, path))
    return list(shown.values())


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

    def consider(self, rows: Iterable[Row]) -> None:
        self._stored = {row["offer_id"]: row for row in rows} | self._stored

    def match_unchanged(self) -> None:
        for detail in ("image", "name", "price"):
            self._match(lambda row, detail=detail: (*_identity(row), row["price"], row[detail]))  # type: ignore[misc]

    def match_by_link(self) -> None:
        self.match_unchanged()
        self._match(lambda row: (*_identity(row), row["name"]), _is_free)
        self._match(_identity, _is_free)
        self._match_singles(lambda row: row["link_hash"], _may_be_renamed)

    def match_by_name(self) -> None:
        """For links that changed by a parameter that is not known to be tracking, or came or went."""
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

        self._match_singles(lambda row: row["name_hash"], is_same_product)
        self._match_singles(lambda row: fold(row["name"]), is_relinked)

    def match_misread(self) -> None:
        """The same source read anew: what is left over on both sides was only read differently."""
        for column in ("link_hash", "image", "price"):
            self._match_singles(lambda row, column=column: row[column], lambda _, old: old["here"])  # type: ignore[misc]

    def _free_rows(self) -> list[Row]:
        free = (row for offer_id, row in self._stored.items() if offer_id not in self._taken)
        return sorted(free, key=lambda row: (not row["here"], row["status"] != "listed", row["offer_id"]))

    def _match(self, key: Key, allows: Callable[[Shown, Row], bool] = lambda *_: True) -> None:
        waiting = defaultdict(list)
        for row in self._free_rows():
            waiting[key(row)].append(row)
        for new in self.unmatched if waiting else ():
            rows = waiting.get(key(new.row), [])
            if old := next((row for row in rows if allows(new, row)), None):
                rows.remove(old)
                new.match = old
                self._taken.add(old["offer_id"])

    def _match_singles(self, key: Key, allows: Callable[[Shown, Row], bool]) -> None:
        """Match only where one offer on the page has the key, and one stored offer."""
        if len(self._taken) in (len(self._stored), len(self._shown)):
            return
        ours = Counter(key(each.row) for each in self._shown)
        theirs = Counter(map(key, self._stored.values()))
        singles = {
            value for value, count in ours.items() if value is not None and count == theirs[value] == 1
        }
        self._match(key, lambda new, old: key(old) in singles and allows(new, old))


def _identity(row: Row) -> tuple[Hashable, Hashable]:
    return row["link_hash"], row["name_hash"]


def _is_free(_: Shown, old: Row) -> bool:
    return not old["held"]


def _may_be_renamed(new: Shown, old: Row) -> bool:
    ours, theirs = fold(new.row["name"]), fold(old["name"])
    is_shortened = ours in theirs or theirs in ours
    if old["held"]:
        return is_shortened and new.row["price"] == old["price"]
    # The relative links of saved pages may belong to different shops.
    return "://" in new.path or old["here"] or is_shortened

"""Writing a page's offers: their values, each change of price, and their going and coming back."""

from collections.abc import Collection, Sequence

from sqlalchemy import (
    ColumnElement,
    Exists,
    bindparam,
    delete,
    exists,
    func,
    insert,
    literal,
    literal_column,
    select,
    update,
)

from sigcrawl.records import Offer
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.money import from_millionths
from sigcrawl.store.offers.identity import Matcher, Shown, shown_offers
from sigcrawl.store.schema.offers import offer, price, sighting
from sigcrawl.store.schema.pages import page_seen
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers, new_ids

_VALUES = ("name", "price", "currency", "tax_included", "list_price", "availability", "url", "image")
_COLUMNS = ("link_hash", "name_hash", "plain_link", "page_id", "previous_price", "price_changed_at", *_VALUES)


def _shown_in_this_visit(*conditions: ColumnElement[bool]) -> Exists:
    return exists().where(
        sighting.c.offer_id == offer.c.offer_id,
        page_seen.c.page_id == sighting.c.page_id,
        page_seen.c.visit_id >= bindparam("visit_id"),
        *conditions,
    )


def _selecting(*conditions: ColumnElement[bool], here: bool) -> Sql:
    held = _shown_in_this_visit(sighting.c.page_id != bindparam("page_id")).correlate(offer)
    columns = offer.c[("offer_id", "status", *_COLUMNS)]
    return Sql(select(*columns, held.label("held"), literal(here).label("here")).where(*conditions))


_of_page = sighting.c.page_id == bindparam("page_id")
_of_site = offer.c.site_id == bindparam("site_id")
_of_offer = price.c.offer_id == bindparam("id")
_last_position = select(func.max(price.c.position)).where(_of_offer).correlate(None).scalar_subquery()

_ON_PAGE = _selecting(offer.c.offer_id.in_(select(sighting.c.offer_id).where(_of_page)), here=True)
_BY_LINK = _selecting(_of_site, among(offer.c.link_hash, "hashes"), here=False)
# A bound 0 would keep the planner from the partial index.
_BY_NAME = _selecting(
    _of_site, offer.c.plain_link == literal_column("0"), among(offer.c.name_hash, "hashes"), here=False
)
_UPDATE = Sql(update(offer).where(offer.c.offer_id == bindparam("id")).values(bound(*_COLUMNS)))
_FIRST_PRICES = Sql(
    insert(price).from_select(
        ["offer_id", "position", "seen_at", "price", "currency"],
        select(offer.c.offer_id, literal(1), *offer.c["first_seen", "price", "currency"]).where(
            among(offer.c.offer_id, "ids")
        ),
    )
)
_ADD_PRICE = Sql(
    insert(price).values(
        offer_id=bindparam("id"), position=_last_position + 1, **bound("seen_at", "price", "currency")
    )
)
_CORRECT_PRICE = Sql(
    update(price).where(_of_offer, price.c.position == _last_position).values(bound("price", "currency"))
)
_DROP_PRICE = Sql(delete(price).where(_of_offer, price.c.position == _last_position))
_LAST_PRICES = Sql(
    select(*price.c["seen_at", "price"]).where(_of_offer).order_by(price.c.position.desc()).limit(2).offset(0)
)
_UNSIGHT = Sql(delete(sighting).where(_of_page, among(sighting.c.offer_id, "ids")))
_page_last_seen = (
    select(page_seen.c.seen_at).where(page_seen.c.page_id == bindparam("page_id")).scalar_subquery()
)
_FREEZE_LAST_SEEN = Sql(
    update(offer)
    .where(among(offer.c.offer_id, "ids"), offer.c.last_seen < _page_last_seen)
    .values(last_seen=_page_last_seen)
)
_REMOVE_MISREAD = Sql(
    delete(offer)
    .where(among(offer.c.offer_id, "ids"), offer.c.previous_price.is_(None))
    .where(~exists().where(sighting.c.offer_id == offer.c.offer_id))
    .returning(offer.c.offer_id, offer.c.name)
)
_REMOVE_PRICES = Sql(delete(price).where(among(price.c.offer_id, "ids")))
_MISJUDGED = Sql(
    select(*offer.c["offer_id", "status"]).where(
        _of_site, (offer.c.status == "listed") != _shown_in_this_visit()
    )
)
_SET_STATUS = Sql(update(offer).where(among(offer.c.offer_id, "ids")).values(bound("status")))


class PageOffers:
    """The offers of one page. Call before the page is marked as seen in this visit."""

    def __init__(self, journal: Journal, visit_id: int, page_id: int, is_new_page: bool) -> None:
        self._journal = journal
        self._connection = journal.connection
        self._page_id = page_id
        self._where = {"visit_id": visit_id, "page_id": page_id, "site_id": journal.site_id}
        self._before = [] if is_new_page else _ON_PAGE.dicts(self._connection, **self._where)

    def revise(self, offers: Sequence[Offer], site_has_history: bool) -> None:
        """The page is new, or has changed."""
        shown = shown_offers(offers, self._before)
        self._match(shown, by_name=site_has_history)
        self._update([each for each in shown if each.match and not each.match["held"]], is_correction=False)
        self._sight(shown, self._journal.now)

    def reread(self, offers: Sequence[Offer], fetched_at: str) -> None:
        """The same source was read anew: what differs is a correction, and makes no history."""
        shown = shown_offers(offers, self._before)
        self._match(shown, by_name=True).match_misread()
        own = [each for each in shown if each.match and each.match["page_id"] == self._page_id]
        self._update(own, is_correction=True)
        if dropped := self._sight(shown, fetched_at):
            removed = dict(_REMOVE_MISREAD.rows(self._connection, ids=integers(dropped)))
            _REMOVE_PRICES.run(self._connection, ids=integers(removed))
            self._journal.to_index.update(removed)
            self._journal.note_removals("offer", removed)

    def _match(self, shown: list[Shown], by_name: bool) -> Matcher:
        matcher = Matcher(shown)
        matcher.consider(self._before)
        matcher.match_unchanged()
        if rows := [each.row for each in matcher.unmatched]:
            matcher.consider(self._find(_BY_LINK, [row["link_hash"] for row in rows if row["url"]]))
            matcher.consider(self._find(_BY_NAME, [row["name_hash"] for row in rows if not row["url"]]))
            matcher.match_by_link()
        if by_name and (rest := matcher.unmatched):
            queried = [each for each in rest if each.row["url"] and not each.row["plain_link"]]
            matcher.consider(self._find(_BY_LINK, [hash_text(each.path) for each in queried]))
            matcher.consider(
                self._find(_BY_NAME, [each.row["name_hash"] for each in rest if each.row["url"]])
            )
            matcher.match_by_name()
        return matcher

    def _find(self, query: Sql, hashes: list[int]) -> list[Row]:
        return query.dicts(self._connection, hashes=integers(hashes), **self._where) if hashes else []

    def _update(self, matched: list[Shown], is_correction: bool) -> None:
        updates, new_prices = [], []
        for each in matched:
            assert each.match
            old = each.match
            new: Row = old | each.row | {"id": old["offer_id"], "page_id": self._page_id}
            if new["link_hash"] == old["link_hash"]:
                new["url"] = old["url"]  # tonight's differs by its tracking at most
            if not is_correction:
                new["currency"] = new["currency"] or old["currency"]
            if old.items() <= new.items():
                continue
            is_repriced = new["price"] != old["price"] or old["currency"] not in (None, new["currency"])
            if is_repriced and not is_correction:
                comparable = old["currency"] in (None, new["currency"])
                new["previous_price"] = old["price"] if comparable else None
                new["price_changed_at"] = new["seen_at"] = self._journal.now
                new_prices.append(new)
            elif is_repriced or new["currency"] != old["currency"]:
                self._correct_price(new)
            if new["name"] != old["name"]:
                self._journal.to_index.add(new["id"])
            updates.append(new)
            self._journal.note_changes("offer", new["id"], _differences(old, new))
        _UPDATE.run_many(self._connection, updates)
        _ADD_PRICE.run_many(self._connection, new_prices)

    def _correct_price(self, new: Row) -> None:
        if new["price"] != new["previous_price"]:
            _CORRECT_PRICE.run(self._connection, **new)
            return
        # The change of price was itself the misreading.
        _DROP_PRICE.run(self._connection, id=new["id"])
        (since, _), *earlier = _LAST_PRICES.rows(self._connection, id=new["id"])
        new["price_changed_at"], new["previous_price"] = (since, earlier[0][1]) if earlier else (None, None)

    def _sight(self, shown: list[Shown], now: str) -> Collection[int]:
        """Add the new offers, and record which the page shows. Returns those that it no longer does."""
        before = {row["offer_id"] for row in self._before}
        matched = {each.match["offer_id"] for each in shown if each.match}
        added = self._insert([each.row for each in shown if not each.match], now)
        arrivals = [{"offer_id": offer_id} for offer_id in (*(matched - before), *added)]
        insert_rows(self._connection, sighting, arrivals, {"page_id": self._page_id})
        if dropped := before - matched:
            _FREEZE_LAST_SEEN.run(self._connection, ids=integers(dropped), page_id=self._page_id)
            _UNSIGHT.run(self._connection, ids=integers(dropped), page_id=self._page_id)
        return dropped

    def _insert(self, rows: list[Row], now: str) -> Sequence[int]:
        if not rows:
            return ()
        offer_ids = new_ids(self._connection, offer, len(rows))
        for offer_id, row in zip(offer_ids, rows, strict=True):
            row["offer_id"] = offer_id
        place = {"site_id": self._journal.site_id, "page_id": self._page_id}
        insert_rows(
            self._connection, offer, rows, {**place, "status": "listed", "first_seen": now, "last_seen": now}
        )
        _FIRST_PRICES.run(self._connection, ids=integers(offer_ids))
        self._journal.to_index.update(offer_ids)
        self._journal.note("offer", offer_ids, "added")
        return offer_ids


def _differences(old: Row, new: Row) -> list[tuple[str, object, object]]:
    was, now = (format(from_millionths(row["price"]), "f") for row in (old, new))
    return [
        ("price", was, now),
        *((name, old[name], new[name]) for name in ("currency", "name", "availability")),
    ]


def bring_back(journal: Journal, visit_id: int) -> list[int]:
    """List again the gone offers that this visit saw. Returns the listed ones that it did not see."""
    rows = _MISJUDGED.rows(journal.connection, site_id=journal.site_id, visit_id=visit_id)
    if back := [offer_id for offer_id, status in rows if status == "gone"]:
        _SET_STATUS.run(journal.connection, ids=integers(back), status="listed")
        journal.note("offer", back, "back")
    return [offer_id for offer_id, status in rows if status == "listed"]


def mark_gone(journal: Journal, offer_ids: list[int]) -> None:
    _SET_STATUS.run(journal.connection, ids=integers(offer_ids), status="gone")
    journal.note("offer", offer_ids, "gone")

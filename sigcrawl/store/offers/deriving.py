"""An offer's row, worked out from what pages say of it. Its values are written here and nowhere else."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sqlalchemy import ColumnElement, Exists, and_, bindparam, delete, exists, func, or_, select, update

from sigcrawl.store.journal import Journal
from sigcrawl.store.money import from_millionths
from sigcrawl.store.offers import history, prices
from sigcrawl.store.offers.names import name_parts
from sigcrawl.store.offers.prices import Difference
from sigcrawl.store.schema.offers import DESCRIPTION, PRICING, STATED, offer, sighting
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.schema.runs import change
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers, new_ids, only
from sigcrawl.store.times import PATIENCE, before

_OFFERS_AT_ONCE = 2_000
_DERIVED = ("name_hash", "page_id", "other_price", "previous_price", "price_changed_at")
_WRITTEN = (*STATED, *_DERIVED, "status", "misses", "missing_since")
_o, _g = offer.c, sighting.c


def seen_in_visit(*conditions: ColumnElement[bool]) -> Exists:
    """Whether the enclosing query's offer has such a sighting in the visit `visit_id`, or in a later one."""
    return (
        exists()
        .where(_g.offer_id == _o.offer_id, _g.left_at.is_(None), page_seen.c.page_id == _g.page_id)
        .where(page_seen.c.visit_id >= bindparam("visit_id"), *conditions)
        .correlate(offer)
    )


def _agree(*columns: str) -> ColumnElement[bool]:
    return and_(*(_g[name].is_not_distinct_from(_o[name]) for name in columns))


_adds_to_it = or_(*(and_(_o[name].is_(None), _g[name].is_not(None)) for name in ("link_hash", "gtin")))
_is_unsettled = or_(
    _o.status == "gone", _o.misses > 0, _o.missing_since.is_not(None), _o.other_price.is_not(None)
)
_is_described = and_(_g.page_id == _o.page_id, _agree("name", "link_hash", "image"))
_OUTDATED = Sql(
    select(_o.offer_id)
    .where(_o.site_id == bindparam("site_id"))
    .where(
        seen_in_visit(or_(_is_unsettled, _adds_to_it, ~_agree(*PRICING, "availability")))
        | (~seen_in_visit(_is_described) & seen_in_visit())
    )
    .order_by(_o.offer_id)
)
_OFFERS = Sql(select(*_o[("offer_id", "first_seen", *_WRITTEN)]).where(among(_o.offer_id, "ids")))
_SIGHTINGS = Sql(
    select(sighting, *page_seen.c["visit_id", "seen_at"])
    .add_columns(func.coalesce(page_seen.c.listing_hash, page.c.url_hash).label("listing"))
    .join(page_seen, page_seen.c.page_id == _g.page_id)
    .join(page, page.c.page_id == _g.page_id)
    .where(among(_g.offer_id, "ids"))
    .order_by(_g.offer_id, _g.page_id)
)
_UPDATE = Sql(update(offer).where(_o.offer_id == bindparam("id")).values(bound(*_WRITTEN)))
# Most offers that change have only moved to the next page, which touches no index.
_MOVE = Sql(update(offer).where(_o.offer_id == bindparam("id")).values(bound("page_id")))
_REASSIGN = Sql(
    update(sighting)
    .where(_g.page_id == bindparam("page"), _g.offer_id == bindparam("id"))
    .values(bound("offer_id"))
)
_CURRENCY_CHANGES = Sql(
    select(*change.c["old", "new"])
    .distinct()
    .where(change.c.run_id == bindparam("run_id"), change.c.site_id == bindparam("site_id"))
    .where(change.c.field == "currency")
)
_IN_CURRENCY = Sql(
    select(*_o[("offer_id", *_WRITTEN)]).where(
        _o.site_id == bindparam("site_id"),
        func.coalesce(_o.currency, "") == bindparam("currency"),
        ~seen_in_visit(),
    )
)
_on_other_pages = exists().where(_g.offer_id == _o.offer_id, _g.page_id != bindparam("page_id"))
_REMOVE = Sql(
    delete(offer)
    .where(among(_o.offer_id, "ids"), _o.price_changed_at.is_(None), ~_on_other_pages)
    .returning(_o.offer_id, _o.name)
)
_REMOVE_SIGHTINGS = Sql(delete(sighting).where(among(_g.offer_id, "ids")))


@dataclass(frozen=True, slots=True)
class VisitFacts:
    visit_id: int
    started_at: str
    read_pages: Collection[int]  # those whose listing was read whole, so that what they said before is past
    is_currency_corrected: bool  # in the site list


def add(journal: Journal, rows: list[Row], now: str) -> Sequence[int]:
    """New offers, each with its first page's id and as that page states it."""
    connection = journal.connection
    offer_ids = new_ids(connection, offer, len(rows))
    for offer_id, row in zip(offer_ids, rows, strict=True):
        row["offer_id"], row["name_hash"] = offer_id, name_parts(row["name"]).core_hash
    common = {"site_id": journal.site_id, "first_seen": now, "last_seen": now, "status": "listed"}
    insert_rows(connection, offer, rows, common)
    history.add_first_prices(connection, offer_ids)
    history.start_absences(connection, "out_of_stock", {row["offer_id"]: now for row in rows if _is_out(row)})
    journal.to_index.update(offer_ids)
    journal.note_added("offer", offer_ids)
    return offer_ids


def derive_seen(journal: Journal, visit: VisitFacts) -> None:
    """Bring up to date the offers that a visit saw. At its end, the order of its pages does not matter."""
    connection, where = journal.connection, {"site_id": journal.site_id, "visit_id": visit.visit_id}
    outdated = [offer_id for (offer_id,) in _OUTDATED.rows(connection, **where)]
    lately = before(journal.now, PATIENCE)
    writer = _Writer(journal, visit.is_currency_corrected)
    for start in range(0, len(outdated), _OFFERS_AT_ONCE):
        ids = integers(outdated[start : start + _OFFERS_AT_ONCE])
        seen, unread = defaultdict(list), defaultdict(list)
        for row in _SIGHTINGS.dicts(connection, ids=ids):
            if row["visit_id"] >= visit.visit_id and not row["left_at"]:
                seen[row["offer_id"]].append(row)
            elif (row["left_at"] or row["seen_at"]) > lately and (
                row["left_at"] or row["page_id"] not in visit.read_pages
            ):
                unread[row["offer_id"]].append(row)
        for old in _OFFERS.dicts(connection, ids=ids):
            offer_id = old["offer_id"]
            for variant in _variants(old, seen[offer_id]):
                seen[offer_id].remove(variant)
                [own_id] = add(journal, [only(variant, "page_id", *STATED)], journal.now)
                _REASSIGN.run(connection, page=variant["page_id"], id=offer_id, offer_id=own_id)
            new = derived(old, seen[offer_id], unread[offer_id])
            if old["first_seen"] >= visit.started_at and new["other_price"]:
                # Which of its pages came first is chance, so it starts as it would go on.
                writer.correct(old, derived(new, seen[offer_id], unread[offer_id]), is_silent=True)
            else:
                writer.update(old, new)
        writer.flush()
    if visit.is_currency_corrected:
        # Offers that no page shows any more follow those that were seen.
        for wrong, right in _CURRENCY_CHANGES.rows(
            connection, run_id=journal.run_id, site_id=journal.site_id
        ):
            for old in _IN_CURRENCY.dicts(connection, currency=wrong or "", **where):
                writer.update(old, old | {"currency": right})
        writer.flush()


def _variants(old: Row, seen: Sequence[Row]) -> list[Row]:
    """One listing goes on showing it at two prices, so the sighting with the newer is of another thing."""
    if old["other_price"] is None:
        return []
    same = [each for each in seen if each["link_hash"] == old["link_hash"]]
    listings = {each["listing"] for each in same if each["price"] == old["price"]}
    return [each for each in same if each["listing"] in listings and each["price"] == old["other_price"]][:1]


def derived(old: Row, seen: Sequence[Row], unread: Sequence[Row]) -> Row:
    """An offer's row, from the sightings of this visit and the recent ones that it could not repeat."""
    main = max(
        seen,
        key=lambda each: (
            each["link_hash"] is not None,
            each["page_id"] == old["page_id"],
            each["name"] == old["name"],
            each["link_hash"] == old["link_hash"],
        ),
    )
    new = old | {"status": "listed", "misses": 0, "missing_since": None, "page_id": main["page_id"]}
    new["name"], new["image"] = main["name"], main["image"] or old["image"]
    new["gtin"] = next(filter(None, (each["gtin"] for each in (main, *seen, old))), None)
    # A link that differs by its tracking alone is not worth a write, and an advertisement's is no better.
    if main["link_hash"] not in (None, old["link_hash"]):
        new["url"], new["link_hash"] = main["url"], main["link_hash"]
    new["availability"] = _availability(old["availability"], seen, unread)
    if priced := prices.comparable(old, [main, *seen]):
        stated, earlier = ({each["price"] for each in rows} for rows in (priced, unread))
        price, new["other_price"] = prices.prevailing(old, stated, earlier)
        source = next((each for each in priced if each["price"] == price), old)
        new |= {name: source[name] for name in PRICING} | {"currency": source["currency"] or old["currency"]}
    return new


def _availability(current: str | None, seen: Sequence[Row], unread: Sequence[Row]) -> str | None:
    """It stays while any page says so. Many pages never tell, so their silence counts last."""
    stated: list[str] = [each["availability"] for each in seen if each["availability"]]
    earlier = [each["availability"] for each in unread if not each["left_at"]]
    return current if current in (stated or earlier) else next(iter(stated), None)


def correct(journal: Journal, page_id: int, readings: Sequence[tuple[Row, Row]]) -> None:
    """A page's sightings as they were, and as they are now read. What offers took from them is put right."""
    by_id = {was["offer_id"]: (was, now) for was, now in readings}
    writer = _Writer(journal)
    for old in _OFFERS.dicts(journal.connection, ids=integers(by_id)) if by_id else ():
        was, now = by_id[old["offer_id"]]
        columns = list(DESCRIPTION) if old["page_id"] == page_id else []
        if was["price"] == old["price"] and now["price"] is not None:
            columns += PRICING
        if was["availability"] == old["availability"]:
            columns.append("availability")
        writer.correct(old, old | {name: now[name] for name in columns})
    writer.flush()


def remove_misread(journal: Journal, page_id: int, offer_ids: Collection[int]) -> None:
    """A page read anew lacks these. Unless history or another page speaks for one, it never was an offer."""
    if offer_ids:
        removed = dict(_REMOVE.rows(journal.connection, ids=integers(offer_ids), page_id=page_id))
        _REMOVE_SIGHTINGS.run(journal.connection, ids=integers(removed))
        history.forget(journal.connection, removed)
        journal.to_index.update(removed)
        journal.note_removals("offer", removed)


@dataclass(slots=True)
class _Writer:
    """Writes offers' new rows, with the history and the `changes` that follow from them."""

    journal: Journal
    is_currency_corrected: bool = False
    _rows: list[tuple[Row, Row]] = field(default_factory=list)
    _moved: list[Row] = field(default_factory=list)
    _repriced: list[Row] = field(default_factory=list)

    def update(self, old: Row, new: Row) -> None:
        """The shop has changed."""
        if new | {"page_id": old["page_id"]} == old:
            if new != old:
                self._moved.append({"id": old["offer_id"], "page_id": new["page_id"]})
            return
        difference = prices.difference(old, new, self.is_currency_corrected)
        if difference is not Difference.INCOMPARABLE:
            self._relabel(old, new)
        if difference in (Difference.CHANGE, Difference.INCOMPARABLE):
            new["price_changed_at"] = self.journal.now
            self._repriced.append(new)
        if difference is Difference.CHANGE:
            new["previous_price"] = prices.in_terms_of(old, new)
        elif difference in (Difference.TAX_SWITCH, Difference.INCOMPARABLE):
            new["previous_price"] = None
        self._note(old, new, new["previous_price"] if difference is Difference.CHANGE else new["price"])
        self._add(old, new)

    def correct(self, old: Row, new: Row, is_silent: bool = False) -> None:
        """The shop is as it was, and the row was wrong."""
        self._add(old, new)
        self._relabel(old, new)
        if (new["price"], new["tax_included"]) != (old["price"], old["tax_included"]):
            new |= history.correct_price(self.journal.connection, new)
        if not is_silent:
            self._note(old, new, old["price"])

    def _relabel(self, old: Row, new: Row) -> None:
        if new["currency"] != old["currency"]:
            history.correct_currency(
                self.journal.connection, old["offer_id"], old["currency"], new["currency"]
            )

    def _note(self, old: Row, new: Row, old_price: int) -> None:
        was, now = (format(from_millionths(price), "f") for price in (old_price, new["price"]))
        others = [(name, old[name], new[name]) for name in ("currency", "name", "availability")]
        self.journal.note_changes("offer", old["offer_id"], [("price", was, now), *others])

    def _add(self, old: Row, new: Row) -> None:
        new["id"] = old["offer_id"]
        if new["name"] != old["name"]:
            new["name_hash"] = name_parts(new["name"]).core_hash
            self.journal.to_index.add(new["id"])
        self._rows.append((old, new))

    def flush(self) -> None:
        connection, now, rows = self.journal.connection, self.journal.now, self._rows
        _UPDATE.run_many(connection, [only(new, "id", *_WRITTEN) for _, new in rows])
        _MOVE.run_many(connection, self._moved)
        history.add_prices(connection, self._repriced)
        sold_out = {new["id"]: now for old, new in rows if _is_out(new) and not _is_out(old)}
        restocked = [new["id"] for old, new in rows if _is_out(old) and not _is_out(new)]
        back = [new["id"] for old, new in rows if old["status"] != new["status"]]
        history.start_absences(connection, "out_of_stock", sold_out)
        history.end_absences(connection, "out_of_stock", restocked, now)
        history.end_absences(connection, "gone", back, now)
        self.journal.note("offer", back, "back")
        self.journal.flush()
        self._rows, self._moved, self._repriced = [], [], []


def _is_out(row: Row) -> bool:
    return bool(row["availability"] == "out_of_stock")

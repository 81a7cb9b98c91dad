"""Keeping what one page says of its offers."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, bindparam, exists, func, insert, null, select, update

from sigcrawl.records import Listing
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.offers import deriving
from sigcrawl.store.offers.evidence import StoredOffer
from sigcrawl.store.offers.identity import MOST_NAMESAKES, Matcher
from sigcrawl.store.offers.names import name_parts
from sigcrawl.store.schema.offers import STATED, offer, sighting
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.sql import Row, Sql, among, bound, insert_rows, integers

_of_page = sighting.c.page_id == bindparam("page_id")
_of_site = offer.c.site_id == bindparam("site_id")
_links = select(offer.c.link_hash).where(_of_site, among(offer.c.link_hash, "links")).correlate(None)
_names = select(offer.c.name_hash).where(_of_site, among(offer.c.name_hash, "names")).correlate(None)
_MET = Sql(_links.union(_names))
_by_link = _links.with_only_columns(offer.c.offer_id)
_telling_names = _names.group_by(offer.c.name_hash).having(func.count() <= MOST_NAMESAKES)
_by_name = select(offer.c.offer_id).where(_of_site, offer.c.name_hash.in_(_telling_names)).correlate(None)
_STORED = Sql(
    select(
        *offer.c[("offer_id", "status", *STATED)],
        deriving.seen_in_visit(sighting.c.page_id != bindparam("page_id")).label("elsewhere"),
        deriving.seen_in_visit(
            sighting.c.page_id == offer.c.page_id, sighting.c.price == offer.c.price
        ).label("confirmed"),
        func.coalesce(page.c.url, "").label("page"),
    )
    .outerjoin(page, page.c.page_id == offer.c.page_id)
    .where(offer.c.offer_id.in_(_by_link.union_all(_by_name)))
)
_ON_PAGE = Sql(select(*sighting.c[("offer_id", "left_at", *STATED)]).where(_of_page))
_ADD_FIRST = Sql(
    insert(sighting).from_select(
        ["page_id", "offer_id", *STATED],
        select(*offer.c[("page_id", "offer_id", *STATED)]).where(among(offer.c.offer_id, "ids")),
    )
)
_UPDATE = Sql(
    update(sighting)
    .where(sighting.c.page_id == bindparam("page"), sighting.c.offer_id == bindparam("id"))
    .values(left_at=null(), **bound(*STATED))
)
_these = (sighting.c.page_id == bindparam("page"), among(sighting.c.offer_id, "ids"))
_page_last_seen = (
    select(page_seen.c.seen_at).where(page_seen.c.page_id == bindparam("page")).scalar_subquery()
)
_LEAVE = Sql(update(sighting).where(*_these).values(left_at=_page_last_seen))
_earlier = sighting.alias("earlier")
_LEFT_BEHIND = Sql(
    select(page.c.url)
    .join(page_seen)
    .where(page.c.site_id == bindparam("site_id"), page_seen.c.visit_id < bindparam("visit_id"))
    .where(
        exists()
        .where(_earlier.c.page_id == page.c.page_id, offer.c.offer_id == _earlier.c.offer_id)
        .where(deriving.seen_in_visit())
    )
)
_shown_elsewhere = exists().where(
    _earlier.c.offer_id == sighting.c.offer_id,
    _earlier.c.page_id != sighting.c.page_id,
    _earlier.c.left_at.is_(None),
)
_OWN = Sql(select(sighting.c.offer_id).where(_of_page, sighting.c.left_at.is_(None), ~_shown_elsewhere))


def has_own_offers(connection: Connection, page_id: int) -> bool:
    """Whether it showed an offer that no other page does."""
    return bool(_OWN.rows(connection, page_id=page_id))


def pages_left_behind(connection: Connection, site_id: int, visit_id: int) -> list[str]:
    """The stored pages that a visit did not read, though it saw some of their offers on other pages."""
    return [url for (url,) in _LEFT_BEHIND.rows(connection, site_id=site_id, visit_id=visit_id)]


def add_new_pages(journal: Journal, pages: Sequence["PageOffers"]) -> None:
    """Offers need no matching if their links and names are all unmet, and are then written together."""
    links = integers(link for each in pages for link in each.link_hashes)
    names = integers(name for each in pages for name in each.name_hashes)
    met = set(_MET.run(journal.connection, site_id=journal.site_id, links=links, names=names).scalars())
    waiting: list[Row] = []
    for each in pages:
        if met.isdisjoint(hashes := each.link_hashes | each.name_hashes):
            waiting += each.new_offers()
        else:
            _add_offers(journal, waiting, journal.now)
            waiting = []
            each.revise(is_read_otherwise=False)
        met |= hashes
    _add_offers(journal, waiting, journal.now)


def _add_offers(journal: Journal, rows: list[Row], now: str) -> None:
    if rows:
        _ADD_FIRST.run(journal.connection, ids=integers(deriving.add(journal, rows, now)))


class PageOffers:
    """The offers of one page. Call before a stored page is marked as seen in this visit."""

    def __init__(
        self, journal: Journal, visit_id: int, page_id: int, url: str, listing: Listing, is_new: bool = False
    ) -> None:
        self._journal = journal
        self._connection = journal.connection
        self._page_id = page_id
        self._where = {"visit_id": visit_id, "page_id": page_id, "site_id": journal.site_id}
        rows = [] if is_new else _ON_PAGE.dicts(self._connection, page_id=page_id)
        self._before = {row["offer_id"]: row for row in rows}
        self._matcher = Matcher(listing, url, rows)
        # Of the offers that are not as the page last showed them.
        self.link_hashes: set[int] = {each.row["link_hash"] for each in self._matcher.unmatched} - {None}
        names = [name_parts(each.row["name"]) for each in self._matcher.unmatched]
        self.name_hashes = {name.core_hash for name in names}
        self.name_hashes |= {hash_text(name.whole) for name in names if name.whole != name.core}

    def revise(self, is_read_otherwise: bool) -> None:
        """The page is new, or has changed."""
        self._match(is_read_otherwise)
        self._write(self._journal.now)

    def reread(self, fetched_at: str) -> None:
        """The same source was read anew: what differs is a correction, and makes no history."""
        self._match(is_read_otherwise=True)
        self._matcher.match_misread()
        readings = [
            (before, each.row)
            for each in self._matcher.shown
            if (before := self._before.get(each.offer_id)) and _differs(each.row, before)
        ]
        deriving.correct(self._journal, self._page_id, readings)
        deriving.remove_misread(self._journal, self._page_id, self._write(fetched_at))

    def new_offers(self) -> list[Row]:
        """An offer begins with its first price."""
        rows = (each.row for each in self._matcher.unmatched)
        return [row | {"page_id": self._page_id} for row in rows if row["price"] is not None]

    def _match(self, is_read_otherwise: bool) -> None:
        if self.name_hashes:
            links, names = integers(self.link_hashes), integers(self.name_hashes)
            rows = _STORED.dicts(self._connection, links=links, names=names, **self._where)
            self._matcher.match_changed(map(self._candidate, rows), is_read_otherwise)

    def _candidate(self, row: Row) -> StoredOffer:
        is_here, is_gone = row["offer_id"] in self._before, row["status"] == "gone"
        return StoredOffer(row, is_here, is_gone, bool(row["elsewhere"]), row["page"], bool(row["confirmed"]))

    def _write(self, now: str) -> Collection[int]:
        """Returns the offers that the page no longer shows."""
        changed, arrived, shown = [], [], self._matcher.shown
        for each in shown:
            if before := self._before.get(each.offer_id):
                if before["left_at"] or _differs(each.row, before):
                    changed.append(each.row | {"id": each.offer_id, "page": self._page_id})
            elif each.offer_id:
                arrived.append({"offer_id": each.offer_id} | each.row)
        _UPDATE.run_many(self._connection, changed)
        insert_rows(self._connection, sighting, arrived, {"page_id": self._page_id})
        _add_offers(self._journal, self.new_offers(), now)
        showed = {offer_id for offer_id, row in self._before.items() if not row["left_at"]}
        if left := showed - {each.offer_id for each in shown}:
            _LEAVE.run(self._connection, page=self._page_id, ids=integers(left))
        return left


def _differs(stated: Row, stored: Row) -> bool:
    return not stated.items() <= stored.items()

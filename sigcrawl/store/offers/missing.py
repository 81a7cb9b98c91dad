"""Judging the offers that a crawl did not see, listing by listing."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

from sqlalchemy import Connection, bindparam, delete, func, select, update

from sigcrawl.store import pages
from sigcrawl.store.hashes import hash_text
from sigcrawl.store.journal import Journal
from sigcrawl.store.offers import history
from sigcrawl.store.offers.deriving import seen_in_visit
from sigcrawl.store.reports import Ending
from sigcrawl.store.schema.offers import offer, sighting
from sigcrawl.store.schema.pages import page, page_seen
from sigcrawl.store.sql import Sql, among, bound, integers
from sigcrawl.store.times import PATIENCE, before

# An offer can slip between two pages while a crawl reads them, so one miss proves nothing.
_MISSES = 2

_o, _g = offer.c, sighting.c
_of_site = _o.site_id == bindparam("site_id")
_last = sighting.alias()
_these = among(_o.offer_id, "ids")

_PAGES = Sql(
    select(*page.c["page_id", "url_hash"], *page_seen.c["listing_hash", "visit_id", "seen_at"])
    .join(page_seen)
    .where(page.c.site_id == bindparam("site_id"))
)
_SET_LISTING = Sql(
    update(page_seen).where(page_seen.c.page_id == bindparam("id")).values(bound("listing_hash"))
)
_first = page.alias()
_UNMET_PAGES = Sql(
    select(page.c.url, func.coalesce(_first.c.url, page.c.url))
    .select_from(page.join(page_seen))
    .outerjoin(_first, (_first.c.site_id == page.c.site_id) & (_first.c.url_hash == page_seen.c.listing_hash))
    .where(page.c.site_id == bindparam("site_id"), page.c.records > 0)
    .where(page_seen.c.visit_id < bindparam("visit_id"))
)
_MISSED_LINKS = Sql(
    select(_o.url).where(_of_site, _o.status == "listed", _o.misses > 0, _o.link_hash.is_not(None))
)
_MISSING = Sql(
    select(*_o["offer_id", "misses", "missing_since", "url"], func.coalesce(_last.c.page_id, _o.page_id))
    .outerjoin(_last, _last.c.offer_id == _o.offer_id)
    .where(_of_site, _o.status == "listed", ~seen_in_visit())
)
_COUNT_MISS = Sql(update(offer).where(_these).values(misses=_o.misses + 1))
_SET_SINCE = Sql(update(offer).where(_these).values(bound("missing_since")))
_MARK_GONE = Sql(update(offer).where(_these).values(status="gone"))
_last_sighted = (
    select(func.max(func.coalesce(_g.left_at, page_seen.c.seen_at)))
    .where(page_seen.c.page_id == _g.page_id, _g.offer_id == _o.offer_id)
    .scalar_subquery()
)
_KEEP_LAST_SEEN = Sql(
    update(offer).where(_these, _o.last_seen < _last_sighted).values(last_seen=_last_sighted)
)
_on_pages = select(_g.page_id, _g.offer_id).where(among(_g.page_id, "pages"))
_ON_PAGES = Sql(_on_pages)
_LEFT = Sql(_on_pages.where(_g.left_at.is_not(None)))
_FORGET_LEFT = Sql(delete(sighting).where(_g.page_id == bindparam("page"), _g.offer_id == bindparam("id")))
_FORGET_PAGES = Sql(delete(sighting).where(among(_g.page_id, "pages")))


class Verdict(IntEnum):
    """What an offer's absence from a listing shows. The highest of its listings' verdicts holds."""

    DROPPED = 0  # the listing was read whole, or is no longer linked
    DROPPED_IF_LASTING = 1  # it is not found, shows as empty, or may have left products out
    NOTHING = 2  # a part of it could not be read


_VERDICTS = {
    "whole": Verdict.DROPPED,
    "not_found": Verdict.DROPPED_IF_LASTING,
    "unsure": Verdict.DROPPED_IF_LASTING,
    "cut": Verdict.NOTHING,
}


@dataclass(frozen=True, slots=True)
class _Missing:
    misses: int
    since: str | None
    link: str
    pages: list[int]


def unmet_pages(connection: Connection, site_id: int, visit_id: int) -> dict[str, str]:
    """The pages with offers that the visit has not yet marked as seen, each with its listing's first page."""
    return dict(_UNMET_PAGES.rows(connection, site_id=site_id, visit_id=visit_id))


def missed_links(connection: Connection, site_id: int) -> set[str]:
    """The links of the offers that one more miss may make gone."""
    return {url.partition("#")[0] for (url,) in _MISSED_LINKS.rows(connection, site_id=site_id)}


class Listings:
    """A shop's stored pages by listing, each with a verdict from one crawl."""

    def __init__(
        self, journal: Journal, visit_id: int, ending: Ending, doubts: Mapping[int, Verdict]
    ) -> None:
        """`doubts` has the pages whose new content the store did not accept."""
        self._journal = journal
        self._visit_id = visit_id
        self._lately = before(journal.now, PATIENCE)
        self._verdicts = {hash_text(each.start): _VERDICTS[each.end] for each in ending.listings}
        self._paged = {hash_text(each.start) for each in ending.listings if len(each.pages) > 1}
        self._live_links = ending.live_links
        # Many shops keep a delisted product's page, so that only holds an offer while there is trouble.
        self._if_live = Verdict.NOTHING if ending.attention or doubts else Verdict.DROPPED_IF_LASTING
        self._listing_of: dict[int, int] = {}
        self._stale: set[int] = set()
        self._assign_pages(ending)
        # A listing that was not met may lie behind any page that was not read.
        self._unmet = max([Verdict.DROPPED if ending.complete else Verdict.NOTHING, *doubts.values()])
        for page_id, verdict in doubts.items():
            listing = self._listing_of[page_id]
            self._verdicts[listing] = max(verdict, self._verdicts.get(listing, self._unmet))
        self._stale -= doubts.keys()
        # A missing offer may have moved to a new listing that could not be read.
        cut = {listing for listing, verdict in self._verdicts.items() if verdict is Verdict.NOTHING}
        self._has_unread_listing = not ending.complete and not cut.issubset(self._listing_of.values())

    def _assign_pages(self, ending: Ending) -> None:
        tonight = {hash_text(url): hash_text(each.start) for each in ending.listings for url in each.pages}
        moved = []
        for page_id, url_hash, stored, visit_id, seen_at in _PAGES.rows(
            self._journal.connection, site_id=self._journal.site_id
        ):
            listing = self._listing_of[page_id] = tonight.get(url_hash, stored or url_hash)
            if listing != (stored or url_hash):
                moved.append({"id": page_id, "listing_hash": listing})
            # A first page that is refused must stay known, or its refusal would pass for an everyday one.
            is_refused = self._verdicts.get(url_hash) is Verdict.NOTHING
            if visit_id < self._visit_id and seen_at < self._lately and not is_refused:
                self._stale.add(page_id)
        _SET_LISTING.run_many(self._journal.connection, moved)

    def _verdict(self, page_id: int) -> Verdict:
        return self._verdicts.get(self._listing_of.get(page_id, 0), self._unmet)

    @property
    def read_pages(self) -> set[int]:
        return {page_id for page_id in self._listing_of if self._verdict(page_id) is Verdict.DROPPED}

    def judge(self, most_at_once: int | None) -> bool:
        """Mark what is gone, and forget what is past. Returns whether any offer was missing.

        If more than `most_at_once` offers are missing, their loss has to last.
        """
        connection, now = self._journal.connection, self._journal.now
        missing = self._missing(connection)
        verdicts = {key: max(map(self._verdict, each.pages)) for key, each in missing.items()}
        for key in (key for key, each in missing.items() if each.link in self._live_links):
            verdicts[key] = max(verdicts[key], self._if_live)
        dropped = {key: missing[key] for key, verdict in verdicts.items() if verdict is Verdict.DROPPED}
        since = {key: missing[key].since or now for key in missing if verdicts[key] is not Verdict.NOTHING}
        gone = {key for key in since if since[key] < self._lately}
        if not self._has_unread_listing and (most_at_once is None or len(dropped) <= most_at_once):
            gone |= self._missed_enough(dropped, missing)
        if missing:
            begun = [key for key in since if not missing[key].since]
            broken = [key for key, each in missing.items() if each.since and key not in since]
            _SET_SINCE.run(connection, ids=integers(begun), missing_since=now)
            _SET_SINCE.run(connection, ids=integers(broken), missing_since=None)
            _COUNT_MISS.run(connection, ids=integers(dropped))
            _MARK_GONE.run(connection, ids=integers(gone))
            _KEEP_LAST_SEEN.run(connection, ids=integers(gone))
            history.start_absences(connection, "gone", {key: since[key] for key in gone})
            self._journal.note("offer", sorted(gone), "gone")
        self._forget({key: each for key, each in missing.items() if key not in gone})
        return bool(missing)

    def _missed_enough(self, dropped: Mapping[int, _Missing], missing: Mapping[int, _Missing]) -> set[int]:
        # What is missing only now may have sold during the last crawl, and made a neighbour slip then too.
        shifted = self._paged & {
            listing for each in missing.values() if not each.misses for listing in self._of(each)
        }
        return {
            key
            for key, each in dropped.items()
            if each.misses + 1 >= _MISSES + bool(shifted & self._of(each))
        }

    def _of(self, missing: _Missing) -> set[int]:
        return {self._listing_of.get(page_id, 0) for page_id in missing.pages}

    def _missing(self, connection: Connection) -> dict[int, _Missing]:
        missing: dict[int, _Missing] = {}
        for key, misses, since, url, page_id in _MISSING.rows(
            connection, site_id=self._journal.site_id, visit_id=self._visit_id
        ):
            link = (url or "").partition("#")[0]
            missing.setdefault(key, _Missing(misses, since, link, [])).pages.append(page_id)
        return missing

    def _out_of_reach(self) -> set[int]:
        """Old pages of cut listings, with offers that no newer page of the listing has shown."""
        cut = {self._listing_of[page_id] for page_id in self._stale}
        cut &= {listing for listing, verdict in self._verdicts.items() if verdict is Verdict.NOTHING}
        own = [page_id for page_id, listing in self._listing_of.items() if listing in cut]
        rows = _ON_PAGES.rows(self._journal.connection, pages=integers(own))
        newer = {(self._listing_of[page_id], key) for page_id, key in rows if page_id not in self._stale}
        return {page_id for page_id, key in rows if (self._listing_of[page_id], key) not in newer}

    def _forget(self, awaited: Mapping[int, _Missing]) -> None:
        """Ended sightings, and pages that crawls no longer meet, unless an offer is awaited there."""
        connection = self._journal.connection
        left = _LEFT.rows(connection, pages=integers(self.read_pages))
        ended = [{"page": page_id, "id": key} for page_id, key in left if key not in awaited]
        _FORGET_LEFT.run_many(connection, ended)
        needed = {page_id for each in awaited.values() for page_id in each.pages} | self._out_of_reach()
        if stale := self._stale - needed:
            _FORGET_PAGES.run(connection, pages=integers(stale))
            pages.forget(connection, stale)

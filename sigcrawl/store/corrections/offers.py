"""What each correction of an offer does to the rows. Each returns what lay beneath it."""

import json
from itertools import groupby
from operator import itemgetter

from sqlalchemy import Connection, bindparam, select, union

from sigcrawl.store.corrections import rows
from sigcrawl.store.corrections.overlay import MisfitError, Overlay
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.schema.offers import PRICING, STATED, absence, offer, price, sighting
from sigcrawl.store.schema.pages import page
from sigcrawl.store.schema.runs import watch
from sigcrawl.store.sql import Row, Sql, to_json

OFFER_TABLES = (offer, sighting, price, absence)

_TERMS = ("price", "currency", "tax_included")
_site_of_page = select(page.c.site_id).where(page.c.page_id == bindparam("page_id")).scalar_subquery()
_ON_PAGE = Sql(
    union(
        select(sighting.c.offer_id).where(sighting.c.page_id == bindparam("page_id")),
        select(offer.c.offer_id).where(
            offer.c.site_id == _site_of_page, offer.c.page_id == bindparam("page_id")
        ),
    )
)


def set_offer(overlay: Overlay, fix: Correction) -> Row:
    row, values = overlay.find(offer, fix.record_id), fix.arguments["values"]
    beneath = {name: row[name] for name in values} | {"is_listed": row["status"] == "listed"}
    history = overlay.rows(price, offer_id=fix.record_id)
    _restate(overlay, row, values, history[: fix.arguments.setdefault("prices_then", len(history))])
    overlay.muted += [("offer", fix.record_id, name) for name in values]
    return beneath


def _restate(overlay: Overlay, row: Row, values: Row, history: list[Row]) -> None:
    """A new price takes the place of the last in `history`, and of any later one."""
    key = {"offer_id": row["offer_id"]}
    if terms := {name: values[name] for name in _TERMS if name in values}:
        history = history if "price" in terms else overlay.rows(price, **key)
        labels = {name: value for name, value in terms.items() if name != "price"}
        earlier = [
            each | {name: labels[name] for name in labels if each[name] == row[name]} for each in history[:-1]
        ]
        repriced = _write_prices(overlay, row["offer_id"], [*earlier, history[-1] | terms])
        values = values | (repriced if "price" in terms else {})
    overlay.update(offer, row, values)
    _keep_true_absences(overlay, row, overlay.rows(absence, **key))
    overlay.touched.add(row["offer_id"])


def _write_prices(overlay: Overlay, offer_id: int, history: list[Row]) -> Row:
    """Returns the offer's columns that follow from its history."""
    changes = [next(run) for _, run in groupby(history, itemgetter(*_TERMS))]
    numbered = [each | {"offer_id": offer_id, "position": at} for at, each in enumerate(changes, 1)]
    overlay.replace(price, numbered, offer_id=offer_id)
    *earlier, last = changes
    is_comparable = earlier and all(earlier[-1][name] == last[name] for name in _TERMS[1:])
    return {
        "previous_price": earlier[-1]["price"] if is_comparable else None,
        "price_changed_at": last["seen_at"] if earlier else None,
    }


def _keep_true_absences(overlay: Overlay, row: Row, absences: list[Row]) -> None:
    true = [
        each
        for each in absences
        if each["ended_at"] or each["reason"] in (row["status"], row["availability"])
    ]
    overlay.replace(
        absence, [each | {"offer_id": row["offer_id"]} for each in true], offer_id=row["offer_id"]
    )


def hide_offer(overlay: Overlay, fix: Correction) -> Row:
    _remove(overlay, overlay.find(offer, fix.record_id)["offer_id"])
    overlay.muted.append(("offer", fix.record_id, None))
    return {}


def _remove(overlay: Overlay, offer_id: int) -> None:
    for table in OFFER_TABLES:
        overlay.replace(table, offer_id=offer_id)
    overlay.touched.add(offer_id)


def offers_on_page(connection: Connection, page_id: int) -> list[int]:
    return sorted(offer_id for (offer_id,) in _ON_PAGE.rows(connection, page_id=page_id))


def hide_offers_of_page(overlay: Overlay, fix: Correction) -> Row:
    """An offer that another page shows too stays, as that page has it."""
    by_url = rows.hidden_pages(overlay.connection, fix.turn, site_id=fix.turn)
    hidden = set(by_url.values())
    for offer_id in offers_on_page(overlay.connection, by_url.get(fix.name, 0)):
        others = [each for each in overlay.rows(sighting, offer_id=offer_id) if each["page_id"] not in hidden]
        if not others:
            _remove(overlay, offer_id)
            overlay.muted.append(("offer", offer_id, None))
            continue
        row, other = overlay.find(offer, offer_id), min(others, key=lambda each: bool(each["left_at"]))
        names = [name for name in (*STATED, "page_id") if row["page_id"] in hidden]
        if row["price"] not in {each["price"] for each in others}:
            names += PRICING
        values = {name: other[name] for name in names if other[name] not in (None, row[name])}
        _restate(overlay, row, values, overlay.rows(price, offer_id=offer_id))
        overlay.muted += [("offer", offer_id, name) for name in values]
    return {}


def merge_offers(overlay: Overlay, fix: Correction) -> Row:
    """The first keeps its id. The one that is still listed gives the facts, and the other their past."""
    kept, other = (overlay.find(offer, key) for key in (fix.record_id, fix.arguments["other"]))
    if kept["site_id"] != other["site_id"]:
        raise MisfitError(f"offers {fix.record_id} and {other['offer_id']} are in two shops, and stay two")
    is_later = kept["status"] == "gone" and other["last_seen"] > kept["last_seen"]
    is_current = other["status"] == "listed" and (
        kept["status"] == "gone" or kept["misses"] > other["misses"]
    )
    current, past = (other, kept) if is_current or is_later else (kept, other)
    now, then = ({"offer_id": row["offer_id"]} for row in (current, past))
    earlier = [each for each in overlay.rows(price, **then) if each["seen_at"] < current["first_seen"]]
    values = current | {"first_seen": min(kept["first_seen"], other["first_seen"]), "offer_id": fix.record_id}
    if earlier or current is other:
        values |= _write_prices(overlay, fix.record_id, earlier + overlay.rows(price, **now))
    absences = [each for each in overlay.rows(absence, **then) if each["ended_at"]]
    _keep_true_absences(overlay, values, absences + overlay.rows(absence, **now))
    sightings = [each | {"offer_id": fix.record_id} for each in overlay.rows(sighting, **now)]
    overlay.replace(sighting, sightings, offer_id=fix.record_id)
    overlay.muted.append(("offer", past["offer_id"], None))
    overlay.kept_ids[other["offer_id"]] = fix.record_id
    for row in overlay.rows(watch, kind="offers"):
        if (query := json.loads(row["query"])).get("offer") == str(other["offer_id"]):
            overlay.update(
                watch, row, {"query": to_json(query | {"offer": str(fix.record_id)})}, may_change=True
            )
    _remove(overlay, other["offer_id"])
    overlay.update(offer, kept, values)
    overlay.touched.add(fix.record_id)
    return {}


def retire_shop(overlay: Overlay, fix: Correction) -> Row:
    for row in overlay.rows(offer, site_id=fix.record_id, status="listed"):
        overlay.update(offer, row, {"status": "gone"})
    return {}

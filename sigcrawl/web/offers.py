"""The pages of offers and their prices."""

from dataclasses import replace

from flask import Blueprint, abort, render_template

from sigcrawl import limits
from sigcrawl.errors import FilterError
from sigcrawl.store.search.filters import OFFER_ORDERS, OfferFilter
from sigcrawl.store.search.offers import count_offers, rival_currencies
from sigcrawl.store.search.records import view_rows
from sigcrawl.store.search.subjects import absences, has_records, offers_elsewhere, price_history
from sigcrawl.store.search.terms import offer_demand
from sigcrawl.web.chart import are_comparable, price_chart
from sigcrawl.web.context import ID, Paging, app_state, typed
from sigcrawl.web.display import refusal

pages = Blueprint("offers", __name__)


@pages.get("/offers")
def search() -> tuple[str, int]:
    return _listing(only_drops=False)


@pages.get("/drops")
def drops() -> tuple[str, int]:
    return _listing(only_drops=True)


def _listing(only_drops: bool) -> tuple[str, int]:
    form = {"only_drops": only_drops, "orders": OFFER_ORDERS}
    try:
        query = OfferFilter.parse(typed())
    except FilterError as error:
        return refusal("offers.html", error, **form)
    if only_drops:
        query = replace(query, sort="dropped", status="listed")
    paging = Paging.requested(limits.SEARCH_OFFERS)
    with app_state().database.reading() as connection:
        if not has_records(connection, "offers"):
            return render_template("empty.html", kind="offers"), 200
        matches = count_offers(connection, query, paging.part)
        offers = view_rows(connection, "offers", matches.ids)
        currencies = rival_currencies(connection, query)
    if paging.number > 1 and not offers:
        abort(404)
    results = {"matches": matches, "offers": offers, "needles": offer_demand(query).needles}
    return render_template(
        "offers.html", query=query, paging=paging, currencies=currencies, **results, **form
    ), 200


@pages.get(f"/offers/<{ID}:offer_id>")
def offer(offer_id: int) -> str:
    with app_state().database.reading() as connection:
        [row] = view_rows(connection, "offers", [offer_id]) or abort(404)
        history, away = price_history(connection, offer_id), absences(connection, offer_id)
        elsewhere = offers_elsewhere(connection, row)
    past = {"history": history, "absences": away, "chart": price_chart(row, history, away)}
    return render_template(
        "offer.html", offer=row, elsewhere=elsewhere, are_comparable=are_comparable, **past
    )

"""The pages of people and institutions."""

from html import escape

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from sqlalchemy import Connection

from sigcrawl.store.people.decisions import current_id
from sigcrawl.store.people.profiles import TalkCount, find_profile, people_named
from sigcrawl.store.people.spellings import Record
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.web.context import ID, app_state
from sigcrawl.web.talks import find_results

pages = Blueprint("people", __name__)

_PEOPLE_AT_FIRST = 500


@pages.get(f"/people/<{ID}:record_id>", endpoint="person", defaults={"record": "person"})
@pages.get(f"/institutions/<{ID}:record_id>", endpoint="institution", defaults={"record": "institution"})
def by_id(record: Record, record_id: int) -> ResponseReturnValue:
    with app_state().database.reading() as connection:
        now = current_id(connection, record, record_id) or abort(404)
        if now != record_id:
            return redirect(url_for(f"people.{record}", record_id=now))
        return _profile(connection, record, record_id)


@pages.get("/person")
def by_name() -> str:
    name = TalkFilter.parse({"person": request.args.get("name")}).person or abort(404)
    with app_state().database.reading() as connection:
        people = people_named(connection, name) or abort(404)
        if len(people) == 1:
            return _profile(connection, "person", people[0].record_id)
    return render_template("namesakes.html", name=name, people=people)


@pages.app_template_filter()
def tally_items(tallies: list[TalkCount], page: str, talks: str) -> Markup:
    """`page` and `talks` are addresses that lack only an id. A template is slow for thousands of items."""
    page, talks = escape(page), escape(talks)
    items = []
    for record_id, name, count, first, last in tallies:
        years = (first or "") if first == last else f"{first}–{last}"
        items.append(
            f'<li><a href="{page}{record_id}">{escape(name)} <small>{years}</small></a> '
            f'<a href="{talks}{record_id}"><b>{count:,}</b></a></li>'
        )
    return Markup("\n".join(items))


def _profile(connection: Connection, record: Record, record_id: int) -> str:
    most = None if "all" in request.args else _PEOPLE_AT_FIRST
    profile = find_profile(connection, record, record_id, most and most + 1) or abort(404)
    results = find_results(connection, TalkFilter.parse({f"{record}_id": str(record_id)}))
    return render_template("profile.html", record=record, profile=profile, most=most, results=results)

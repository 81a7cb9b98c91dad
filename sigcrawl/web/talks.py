"""The search for talks."""

import re
from dataclasses import dataclass
from itertools import groupby

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import Connection

from sigcrawl import limits
from sigcrawl.errors import FilterError
from sigcrawl.store.people.profiles import names_of
from sigcrawl.store.people.spellings import Record
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.matching import Counts, Matches
from sigcrawl.store.search.records import MeetingEntry, TalkEntry, talk_entries
from sigcrawl.store.search.subjects import has_records
from sigcrawl.store.search.talks import count_talks
from sigcrawl.store.search.terms import Needle, meeting_demand, talk_demand
from sigcrawl.web.context import Paging, app_state, typed
from sigcrawl.web.display import refusal

pages = Blueprint("talks", __name__)

_IS_ID = re.compile("[0-9]{1,9}").fullmatch
_RECORDS: dict[str, Record] = {
    "person_id": "person",
    "coauthor_id": "person",
    "institution_id": "institution",
}


@dataclass(frozen=True, slots=True)
class Results:
    query: TalkFilter
    paging: Paging
    matches: Matches
    counts: Counts
    meetings: list[tuple[MeetingEntry, list[TalkEntry]]]
    needles: list[Needle]

    @property
    def reachable(self) -> int:
        return min(self.matches.total, limits.SEARCH_TALKS)


def find_results(connection: Connection, query: TalkFilter) -> Results:
    """The requested page of a search."""
    paging = Paging.requested(limits.SEARCH_TALKS)
    matches, counts = count_talks(connection, query, paging.part)
    if paging.number > 1 and not matches.ids:
        abort(404)
    by_meeting = groupby(talk_entries(connection, matches.ids), lambda talk: talk.meeting)
    meetings = [(meeting, list(talks)) for meeting, talks in by_meeting]
    needles = [*talk_demand(query).needles, *meeting_demand(query).needles]
    return Results(query, paging, matches, counts, meetings, needles)


@pages.get("/talks", alias=True)
@pages.get("/")
def search() -> ResponseReturnValue:
    try:
        query = TalkFilter.parse(typed())
    except FilterError as error:
        with app_state().database.reading() as connection:
            return refusal("talks.html", error, names=_names(connection))
    with app_state().database.reading() as connection:
        if has_records(connection, "talks"):
            results = find_results(connection, query)
            return render_template("talks.html", results=results, names=_names(connection))
        if not request.args and has_records(connection, "offers"):
            return redirect(url_for("offers.search"))
    return render_template("empty.html", kind="talks")


def _names(connection: Connection) -> dict[str, str]:
    """Those of the people and the institution that the address gives by id."""
    given = {field: request.args[field] for field in _RECORDS if _IS_ID(request.args.get(field, ""))}
    names = {field: names_of(connection, _RECORDS[field], int(text)) for field, text in given.items()}
    return {field: spellings[0] for field, spellings in names.items() if spellings}

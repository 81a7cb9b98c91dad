"""The pages of talks, people and meetings."""

from dataclasses import dataclass
from itertools import groupby

from flask import Blueprint, abort, render_template, request
from sqlalchemy import Connection

from sigcrawl import limits
from sigcrawl.errors import FilterError
from sigcrawl.store.search.filters import TalkFilter
from sigcrawl.store.search.matching import Matches
from sigcrawl.store.search.people import find_person
from sigcrawl.store.search.records import MeetingEntry, TalkEntry, find_talks, meeting_entries, talk_entries
from sigcrawl.store.search.subjects import has_records, upcoming_meetings
from sigcrawl.store.search.talks import count_talks
from sigcrawl.store.search.terms import Needle, meeting_demand, talk_demand
from sigcrawl.web.context import ID, Paging, setting, typed
from sigcrawl.web.display import complaint

pages = Blueprint("talks", __name__)


@dataclass(frozen=True, slots=True)
class _Results:
    query: TalkFilter
    paging: Paging
    matches: Matches
    meetings: list[tuple[MeetingEntry, list[TalkEntry]]]
    needles: list[Needle]

    @property
    def reachable(self) -> int:
        return min(self.matches.total, limits.SEARCH_TALKS)


def _paging() -> Paging:
    return Paging.requested(limits.SEARCH_TALKS)


def _results(connection: Connection, query: TalkFilter, matches: Matches) -> _Results:
    paging = _paging()
    if paging.number > 1 and not matches.ids:
        abort(404)
    by_meeting = groupby(talk_entries(connection, matches.ids), lambda talk: talk.meeting)
    meetings = [(meeting, list(talks)) for meeting, talks in by_meeting]
    needles = [*talk_demand(query).needles, *meeting_demand(query).needles]
    return _Results(query, paging, matches, meetings, needles)


@pages.get("/talks", alias=True)
@pages.get("/")
def search() -> tuple[str, int]:
    try:
        query = TalkFilter.parse(typed())
    except FilterError as error:
        return render_template("talks.html", invalid=error.field, complaint=complaint(error)), 400
    with setting().database.reading() as connection:
        if not has_records(connection, "talks"):
            return render_template("empty.html", kind="talks"), 200
        matches, counts = count_talks(connection, query, _paging().part)
        results = _results(connection, query, matches)
    return render_template("talks.html", results=results, counts=counts), 200


@pages.get("/person")
def person() -> str:
    query = TalkFilter.parse({"person": request.args.get("name")})
    with setting().database.reading() as connection:
        found = (query.person and find_person(connection, query.person)) or abort(404)
        results = _results(connection, query, found.talks.part(_paging().part))
    return render_template("person.html", person=found, results=results)


@pages.get(f"/meetings/<{ID}:meeting_id>")
def meeting(meeting_id: int) -> str:
    query = TalkFilter(meeting=meeting_id)
    with setting().database.reading() as connection:
        [entry] = meeting_entries(connection, [meeting_id]) or abort(404)
        talks = list(find_talks(connection, query))
    return render_template("meeting.html", meeting=entry, talks=talks, query=query)


@pages.get("/upcoming")
def upcoming() -> str:
    with setting().database.reading() as connection:
        meetings = upcoming_meetings(connection, setting().clock().date())
    return render_template("upcoming.html", meetings=meetings, paging=Paging.requested(len(meetings)))

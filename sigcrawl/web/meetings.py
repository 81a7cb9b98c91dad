"""The pages of meetings: their search, the coming ones, and one meeting's program."""

from flask import Blueprint, abort, render_template

from sigcrawl import limits
from sigcrawl.errors import FilterError
from sigcrawl.store.search.filters import MeetingFilter, TalkFilter
from sigcrawl.store.search.meetings import count_meetings, upcoming_meeting_ids
from sigcrawl.store.search.records import find_talks, meeting_entries
from sigcrawl.store.search.subjects import has_records
from sigcrawl.store.search.terms import meeting_demand
from sigcrawl.web.context import ID, Paging, app_state, typed
from sigcrawl.web.display import refusal

pages = Blueprint("meetings", __name__)


@pages.get("/meetings")
def search() -> tuple[str, int]:
    try:
        query = MeetingFilter.parse(typed())
    except FilterError as error:
        return refusal("meetings.html", error)
    paging = Paging.requested(limits.SEARCH_TALKS)
    with app_state().database.reading() as connection:
        if not has_records(connection, "meetings"):
            return render_template("empty.html", kind="meetings"), 200
        matches, counts = count_meetings(connection, query, paging.part)
        meetings = meeting_entries(connection, matches.ids)
    if paging.number > 1 and not meetings:
        abort(404)
    results = {"matches": matches, "counts": counts, "needles": meeting_demand(query).needles}
    return render_template("meetings.html", query=query, paging=paging, meetings=meetings, **results), 200


@pages.get(f"/meetings/<{ID}:meeting_id>")
def meeting(meeting_id: int) -> str:
    query = TalkFilter(meeting=meeting_id)
    with app_state().database.reading() as connection:
        [entry] = meeting_entries(connection, [meeting_id]) or abort(404)
        talks = list(find_talks(connection, query))
    return render_template("meeting.html", meeting=entry, talks=talks, query=query)


@pages.get("/upcoming")
def upcoming() -> str:
    with app_state().database.reading() as connection:
        ids = upcoming_meeting_ids(connection, app_state().clock().date())
        paging = Paging.requested(len(ids))
        meetings = meeting_entries(connection, ids[paging.part])
    return render_template("upcoming.html", meetings=meetings, total=len(ids), paging=paging)

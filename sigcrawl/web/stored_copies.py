"""The stored page that a record was read from. Only its text is shown, so nothing in it can run."""

from flask import Blueprint, abort, render_template, request

from sigcrawl.errors import UnreadablePageError
from sigcrawl.store.pages import load_source
from sigcrawl.store.search.subjects import copies_of_meeting, copies_of_offer
from sigcrawl.web.context import ID, app_state

pages = Blueprint("stored_copies", __name__)


@pages.get(f"/<any(meetings, offers):kind>/<{ID}:record_id>/source")
def show(kind: str, record_id: int) -> tuple[str, int]:
    number = request.args.get("copy", 1, type=int)
    with app_state().database.reading() as connection:
        copies = (copies_of_meeting if kind == "meetings" else copies_of_offer)(connection, record_id)
        copy = copies[number - 1] if 0 < number <= len(copies) else abort(404)
        source = load_source(connection, copy.source_id) or abort(404)
    try:
        text = source.page(copy.url).root.to_text()
    except UnreadablePageError as error:
        return render_template("error.html", message=f"{copy.url}: {error}"), 500
    shown = {"copy": copy, "text": text, "fetched_at": source.fetched_at}
    return render_template("stored_copy.html", copies=copies, **shown), 200

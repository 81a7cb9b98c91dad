"""The forms of `serve --edit`, which make the corrections that `sigcrawl fix` does."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, Flask, Response, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from sigcrawl.errors import ConfigError, FilterError
from sigcrawl.store.corrections import making
from sigcrawl.store.corrections.forms import Form, form_for
from sigcrawl.store.corrections.listing import Listed, list_corrections
from sigcrawl.store.corrections.overlay import MisfitError
from sigcrawl.store.corrections.rows import Correction
from sigcrawl.store.corrections.values import FIELDS, read_value
from sigcrawl.store.database import Database
from sigcrawl.text import clean
from sigcrawl.web.context import ID, app_state

pages = Blueprint("editing", __name__, url_prefix="/fix")

_RECORD = f"/<any(talk, meeting, offer, person, institution):record>/<{ID}:record_id>"
_ACTIONS = {
    "talk": ("set", "hide", "hide_page"),
    "meeting": ("set", "merge", "split", "hide", "hide_page"),
    "offer": ("set", "merge", "hide", "hide_page"),
    "person": ("merge", "split"),
    "institution": ("merge",),
}
_CHOICES = {
    ("talk", "status"): ("listed", "withdrawn"),
    ("meeting", "status"): ("scheduled", "postponed", "cancelled"),
    ("offer", "status"): ("listed", "gone"),
    ("offer", "availability"): ("", "in_stock", "out_of_stock", "preorder"),
    ("offer", "tax_included"): ("", "yes", "no"),
}
_AN_ID = FIELDS["talk"]["meeting_id"]._replace(expected="an id")


def allow_editing(app: Flask, open_for_writing: Callable[[], Database]) -> None:
    app.extensions["sigcrawl_writer"] = open_for_writing
    app.jinja_env.globals["editor"] = _editor
    app.register_blueprint(pages)


def _writer() -> Database:
    opened: Database = current_app.extensions["sigcrawl_writer"]()
    return opened


@pages.before_request
def _refuse_other_origins() -> Response | None:
    """A browser says where each form was sent from. A program that says nothing is the user's own."""
    own = request.host_url.rstrip("/")
    is_own = request.headers.get("Origin", own) == own
    if request.method != "POST" or (
        is_own and request.headers.get("Sec-Fetch-Site") in (None, "same-origin")
    ):
        return None
    return Response("Corrections are taken only from this page's own forms.\n", 403, mimetype="text/plain")


def _form(record: str, record_id: int) -> Form:
    with app_state().database.reading() as connection:
        try:
            return form_for(connection, record, record_id)
        except MisfitError:
            abort(404)


def _corrections() -> list[Listed]:
    with app_state().database.reading() as connection:
        return list_corrections(connection)[::-1]


def _editor(record: str, record_id: int, is_open: bool = False, error: ConfigError | None = None) -> Markup:
    """A record's corrections and its forms, for the record's own page."""
    form = _form(record, record_id)
    subjects = {(record, record_id), *(("talk", talk_id) for talk_id in form.talks)}
    render = partial(render_template, "editor.html", record=record, record_id=record_id, form=form)
    return Markup(
        render(
            corrections=[each for each in _corrections() if (each.record, each.record_id) in subjects],
            actions=_ACTIONS[record],
            choices=_CHOICES,
            is_open=is_open,
            error=error,
            invalid=error.field if isinstance(error, FilterError) else None,
        )
    )


def _page_of(record: str, record_id: int) -> str:
    if record == "talk":
        return _page_of("meeting", int(_form(record, record_id).values["meeting_id"]))
    if record in FIELDS:
        return url_for(f"{record}s.{record}", **{f"{record}_id": record_id})  # type: ignore[arg-type]
    return url_for(f"people.{record}", record_id=record_id)


@pages.get("", endpoint="corrections")
def show_corrections() -> str:
    return render_template("corrections.html", corrections=_corrections())


@pages.get(_RECORD)
def edit(record: str, record_id: int, error: ConfigError | None = None) -> str:
    editor = _editor(record, record_id, is_open=True, error=error)
    return render_template("edit.html", record=record, forms=editor, back=_page_of(record, record_id))


@pages.post(_RECORD)
def correct(record: str, record_id: int) -> ResponseReturnValue:
    if (action := request.form.get("action", "")) not in _ACTIONS[record]:
        abort(400)
    try:
        with _writer() as database:
            _make(database, action, record, record_id)
    except ConfigError as error:
        return edit(record, record_id, error), 400
    is_hidden = action in ("hide", "hide_page")
    return redirect(url_for(".corrections") if is_hidden else _page_of(record, record_id), 303)


def _make(database: Database, action: str, record: str, record_id: int) -> Correction | None:
    sent = request.form
    match action:
        case "hide":
            return making.hide(database, record, record_id)
        case "hide_page":
            return making.hide_page(database, _form(record, record_id).page_url or "")
        case "merge":
            other = read_value("other", _AN_ID, sent.get("other", ""))
            return making.merge(database, record, record_id, int(str(other)))
        case "split":
            return making.split(database, record, record_id, sent.getlist("talk", type=int))
    # The form says what it showed, so that a field that a crawl changed meanwhile is not taken for typed.
    typed = {
        name: sent[name]
        for name in FIELDS[record]
        if name in sent and (f"was_{name}" not in sent or clean(sent[name]) != clean(sent[f"was_{name}"]))
    }
    return making.set_fields(database, record, record_id, typed) if typed else None


@pages.post(f"/<{ID}:number>/undo")
def undo(number: int) -> ResponseReturnValue:
    try:
        with _writer() as database:
            fix = making.undo(database, number)
    except ConfigError:
        abort(404)
    is_there = fix.record in FIELDS and fix.says is not None
    return redirect(_page_of(fix.record, fix.record_id) if is_there else url_for(".corrections"), 303)

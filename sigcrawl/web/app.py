"""The Flask application: its pages, its guards and its error pages."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import partial

from flask import Flask, Response, g, render_template, request
from werkzeug.exceptions import HTTPException

from sigcrawl.errors import DatabaseError, FilterError
from sigcrawl.store.database import Database
from sigcrawl.web import display, downloads, meetings, offers, people, sites, stored_copies, talks
from sigcrawl.web.context import AppState
from sigcrawl.web.language import LANGUAGES, say

# No script, and nothing from elsewhere: even markup that escaped us could do nothing.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",  # with none at all, a browser hides the origin of our own forms
    "X-Content-Type-Options": "nosniff",
}


def _local_time() -> datetime:
    return datetime.now().astimezone()


def create_app(
    database: Database,
    hosts: Sequence[str] | None = None,
    clock: Callable[[], datetime] = _local_time,
    open_for_writing: Callable[[], Database] | None = None,
) -> Flask:
    """`hosts` are the only names that the page answers to, if given. `open_for_writing` allows editing."""
    app = Flask(__name__)
    app.extensions["sigcrawl"] = AppState(database, clock)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(display.FILTERS)
    app.jinja_env.globals.update(display.GLOBALS)
    for module in (talks, meetings, people, offers, sites, stored_copies, downloads):
        app.register_blueprint(module.pages)
    if open_for_writing:
        from sigcrawl.web.editing import allow_editing

        allow_editing(app, open_for_writing)
    if hosts:
        app.before_request(partial(_refuse_other_hosts, hosts))
    app.before_request(_choose_language)
    app.after_request(_add_headers)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(FilterError, _filter_error)
    app.register_error_handler(DatabaseError, _database_error)
    return app


def _choose_language() -> None:
    spoken = (tag.partition("-")[0].lower() for tag, quality in request.accept_languages if quality)
    g.language = next((language for language in spoken if language in LANGUAGES), LANGUAGES[0])


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.vary.add("Accept-Language")
    return response


def _refuse_other_hosts(hosts: Sequence[str]) -> Response | None:
    """Flask's own TRUSTED_HOSTS cuts its names at the first colon, and so never trusts [::1]."""
    if re.sub(r":\d+$", "", request.headers.get("Host", "")).lower() in hosts:
        return None
    return Response("This page answers only at localhost.\n", 400, mimetype="text/plain")


def _http_error(error: HTTPException) -> tuple[str, int]:
    message = say("not_found") if error.code == 404 else error.description
    return render_template("error.html", message=message), error.code or 500


def _filter_error(error: FilterError) -> tuple[str, int]:
    return render_template("error.html", message=display.complaint(error)), 400


def _database_error(error: DatabaseError) -> tuple[str, int]:
    return render_template("error.html", message=str(error)), 503

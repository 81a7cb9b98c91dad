"""The page of each site's health."""

from collections import defaultdict

from flask import Blueprint, render_template

from sigcrawl.store.health import site_health
from sigcrawl.store.reports import Problem
from sigcrawl.web.context import Paging, app_state
from sigcrawl.web.language import MESSAGES, say

pages = Blueprint("sites", __name__)

_WORST_FIRST = ("failed", "attention", "interrupted", "running", "ok", "imported", "removed")


@pages.get("/sites")
def health() -> str:
    with app_state().database.reading() as connection:
        sites = site_health(connection)
    sites.sort(key=lambda site: _WORST_FIRST.index(site.status))
    return render_template(
        "sites.html", sites=sites, by_reason=_by_reason, paging=Paging.requested(len(sites))
    )


def _by_reason(problems: list[Problem]) -> dict[str, list[Problem]]:
    grouped = defaultdict(list)
    for problem in problems:
        message = f"cause {problem.cause}"
        grouped[say(message if message in MESSAGES else "other_cause")].append(problem)
    return grouped

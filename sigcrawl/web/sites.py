"""The page of each site's health."""

from flask import Blueprint, render_template

from sigcrawl.store.health import site_health
from sigcrawl.web.context import Paging, app_state

pages = Blueprint("sites", __name__)

_WORST_FIRST = ("failed", "attention", "interrupted", "running", "ok")


@pages.get("/sites")
def health() -> str:
    with app_state().database.reading() as connection:
        sites = site_health(connection)
    sites.sort(key=lambda site: _WORST_FIRST.index(site.status))
    return render_template("sites.html", sites=sites, paging=Paging.requested(len(sites)))

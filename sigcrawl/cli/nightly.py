"""`sigcrawl nightly`: both crawls, for a scheduler."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from sigcrawl.cli.options import database_option, settings_option
from sigcrawl.config import locations
from sigcrawl.errors import ConfigError, Exit, SigcrawlError
from sigcrawl.records import Kind

if TYPE_CHECKING:
    from sigcrawl.crawling.run import CrawlOptions
    from sigcrawl.crawling.sites import Site
    from sigcrawl.nightly.notifier import Notifier

_LIST = click.Path(path_type=Path, dir_okay=False)


@click.command("nightly")
@click.option("--sigs", type=_LIST, help="A list of SIGs to crawl, in place of the two usual lists.")
@click.option("--shops", type=_LIST, help="A list of shops to crawl, in place of the two usual lists.")
@click.option(
    "--notify",
    metavar="URL",
    multiple=True,
    envvar="SIGCRAWL_NOTIFY",
    help="An Apprise URL to send the news to as well; may be repeated. [default: $SIGCRAWL_NOTIFY]",
)
@click.option("--queue", is_flag=True, help="Queue the sites in PostgreSQL for `sigcrawl worker`, and leave.")
@click.option("--wait", is_flag=True, help="With --queue: stay until the workers are done, to tell the news.")
@settings_option
@database_option
def command(
    sigs: Path | None,
    shops: Path | None,
    notify: tuple[str, ...],
    queue: bool,
    wait: bool,
    settings: dict[str, str],
    database: str,
) -> None:
    """Run both crawls and print only the news.

    News is a site that broke or recovered, and new matches for the searches saved with `sigcrawl watch`.
    A quiet night prints nothing. With --queue and no --wait, it tells the news of the night before.
    """
    from sigcrawl.store.database import Database
    from sigcrawl.store.locks import Lock

    if wait and not queue:
        raise click.UsageError("--wait goes with --queue.")
    database = settings.pop(locations.DATABASE_VARIABLE, database)
    if queue:
        from sigcrawl.fleet.requirements import require_postgres

        if settings:
            raise click.UsageError("With --queue the workers crawl, so give -s to `sigcrawl worker`.")
        require_postgres(database)
    sites = _listed_sites({"talks": sigs, "offers": shops})
    options = None if queue else _crawl_options(settings, [sigs, shops])
    notifier = _notifier(notify)
    with Database.open(database) as opened, Lock(opened, "nightly") as lock:

        def keep_lock() -> None:
            if not lock.take():
                raise SigcrawlError(f"another `sigcrawl nightly` is already running on {opened.name}")

        keep_lock()
        if options is None:
            status = _queue(database, sites, keep_lock if wait else None, notifier)
        else:
            if opened.is_postgres:
                _refuse_beside_workers(database)
            status = _crawl(database, sites, options)
            keep_lock()
            _tell_news(database, notifier)
    sys.exit(status)


def _listed_sites(named: dict[Kind, Path | None]) -> "list[Site]":
    from sigcrawl.crawling.sites import load_sites

    lists = {kind: path for kind, path in named.items() if path}
    own = {kind: path for kind in named if (path := locations.own_site_list(kind)).exists()}
    # Whoever has written a list has chosen their sites, so the shipped lists are only for those with none.
    lists = lists or own or {kind: locations.site_list(kind) for kind in named}
    sites = [site for kind, path in lists.items() for site in load_sites(path, kind)]
    if not sites:
        places = " or ".join(map(str, lists.values()))
        raise ConfigError(f"no sites are listed in {places}: add one with `sigcrawl add talks|offers URL`")
    return sites


def _notifier(urls: tuple[str, ...]) -> "Notifier | None":
    if not urls:
        return None
    from sigcrawl.nightly.notifier import Notifier

    return Notifier(urls)


def _refuse_beside_workers(database: str) -> None:
    from sigcrawl.fleet.requirements import has_libraries

    if has_libraries():
        from sigcrawl.fleet.night import jobs_left

        if jobs_left(database):
            raise SigcrawlError("a queued night is not finished yet: `sigcrawl worker --drain` finishes it")


def _crawl_options(given: dict[str, str], lists: list[Path | None]) -> "CrawlOptions":
    from sigcrawl.crawling.run import CrawlOptions
    from sigcrawl.crawling.setup import load_settings

    return CrawlOptions(quiet=True, command="nightly", settings=load_settings(given, lists))


def _crawl(database: str, sites: "list[Site]", options: "CrawlOptions") -> Exit:
    from sigcrawl.crawling.run import crawl

    outcome = crawl(sites, database, options)
    if outcome.interrupted:
        raise SigcrawlError("interrupted; what was stored is kept, and the next run will tell its news")
    if outcome.failure:
        click.echo(f"sigcrawl: {outcome.failure}", err=True)
    return outcome.status


def _queue(
    database: str, sites: "list[Site]", while_waiting: Callable[[], None] | None, notifier: "Notifier | None"
) -> Exit:
    """News is read only while no worker writes, since their changes are not committed in order."""
    from sigcrawl.fleet.night import jobs_left, queue_night, wait_for_night

    if left := jobs_left(database):
        click.echo(f"The last night is still in the queue, so nothing was added. Jobs left: {left:,}.")
    else:
        try:
            if not while_waiting:
                _tell_news(database, notifier)
        finally:
            queue_night(database, sites)
    if not while_waiting:
        return Exit.OK
    status = wait_for_night(database, sites, while_waiting)
    _tell_news(database, notifier)
    return status


def _tell_news(database: str, notifier: "Notifier | None") -> None:
    """News counts as told only once it is out, so a failure here loses none."""
    from sigcrawl.nightly.bulletin import bulletin
    from sigcrawl.store.database import Database
    from sigcrawl.store.news import mark_reported, unreported

    with Database.open(database) as opened:
        with opened.reading() as connection:
            news = unreported(connection)
            text = bulletin(connection, news)
        if text:
            click.echo(text)
            if notifier:
                notifier.send(text)
        with opened.writing() as connection:
            mark_reported(connection, news)

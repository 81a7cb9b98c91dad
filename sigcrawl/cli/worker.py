"""`sigcrawl worker`: one machine's share of a queued night."""

from datetime import timedelta

import click

from sigcrawl.cli.options import database_option, settings_option
from sigcrawl.config import locations


@click.command("worker")
@click.option(
    "--jobs",
    type=click.IntRange(min=2),
    default=32,
    show_default=True,
    metavar="N",
    help="How many jobs to run at a time.",
)
@click.option("--drain", is_flag=True, help="Leave once the queue is empty, instead of waiting for more.")
@click.option(
    "--patience",
    type=click.FloatRange(min=1, max=3600),
    default=30,
    show_default=True,
    metavar="SECONDS",
    help="How long until a silent worker's jobs are taken over, and a failed site is tried again.",
)
@settings_option
@database_option
def command(jobs: int, drain: bool, patience: float, settings: dict[str, str], database: str) -> None:
    """Crawl sites from the PostgreSQL queue that `sigcrawl nightly --queue` fills.

    Start one for each core, on any number of machines. Ctrl-C or SIGTERM hands its jobs back to the queue.
    """
    from sigcrawl.fleet.requirements import require_postgres

    database = settings.get(locations.DATABASE_VARIABLE, database)
    require_postgres(database)
    from sigcrawl.crawling.setup import load_settings
    from sigcrawl.fleet.worker import WorkerOptions, work

    work(database, WorkerOptions(jobs, drain, timedelta(seconds=patience), load_settings(settings)))

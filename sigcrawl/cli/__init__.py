"""The `sigcrawl` command. Each subcommand's module is imported only when it runs."""

from importlib import import_module
from typing import Any

import click

from sigcrawl.errors import SigcrawlError

# name: (module under sigcrawl.cli, one line of help). The module holds a click command called `command`.
COMMANDS = {
    "demo": ("demo", "Crawl the sample sites on this machine and show what was found."),
    "init": ("init", "Write site lists and a formats folder to edit."),
    "add": ("add", "Try a site, show what was found, and add it to its list."),
    "crawl": ("crawl", "Crawl the SIGs or the shops into the database."),
    "extract": ("extract", "Read pages and store nothing."),
    "import": ("import_pages", "Store saved pages."),
    "format": ("format", "Learn and check format files."),
    "search": ("search", "Search the talks, the meetings or the offers."),
    "export": ("export", "Write what a search finds as CSV, JSON, BibTeX, a calendar or a list."),
    "serve": ("serve", "Serve the search page."),
    "watch": ("watch", "Save searches whose new matches `nightly` reports."),
    "nightly": ("nightly", "Run both crawls and print only the news."),
    "status": ("status", "Show each site's health."),
    "changes": ("changes", "Show what is new, changed or lost."),
    "gaps": ("gaps", "List what the sites seem to have and the database lacks."),
    "fix": ("fix", "Correct records, so that no crawl undoes it."),
    "remove": ("remove", "Retire a site, or delete all that it gave."),
    "reextract": ("reextract", "Rebuild the records from the stored pages."),
    "worker": ("worker", "Crawl sites from a shared PostgreSQL queue."),
    "copy": ("copy", "Copy a database between SQLite and PostgreSQL."),
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{COMMANDS[cmd_name][0]}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SigcrawlError as error:
            click.echo(f"sigcrawl: {error}", err=True)
            ctx.exit(error.status)


@click.group(cls=_LazyGroup)
@click.version_option(package_name="sigcrawl")
def main() -> None:
    """Crawl meeting programs and shop listings into one database, and search it."""

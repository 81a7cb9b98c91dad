"""Options that several commands share."""

from collections.abc import Iterable
from difflib import get_close_matches

import click

from sigcrawl.config import locations
from sigcrawl.errors import ConfigError

database_option = click.option(
    "--db",
    "database",
    metavar="PATH-OR-URL",
    callback=lambda _context, _option, given: locations.database(given),
    help=f"The database. [default: ${locations.DATABASE_VARIABLE}, else data/sigcrawl.sqlite]",
)


def named_values(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise click.BadParameter("write it as NAME=VALUE")
    return dict(text.split("=", 1) for text in given)


settings_option = click.option(
    "-s",
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=named_values,
    help="A Scrapy setting. It outranks data/settings.toml.",
)


def check_site(given: str, stored: Iterable[str]) -> None:
    """For a --site option."""
    if given not in (ids := list(stored)):
        nearest = get_close_matches(given, ids, n=1)
        hint = f'did you mean "{nearest[0]}"?' if nearest else "`sigcrawl status` lists them"
        raise ConfigError(f'--site: the database has no site "{given}"; {hint}')

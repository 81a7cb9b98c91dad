"""`sigcrawl fix`: corrections that outlive every crawl."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from sigcrawl.cli.options import database_option
from sigcrawl.cli.tables import harmless, print_table
from sigcrawl.errors import ConfigError
from sigcrawl.store.times import local_minute


def _record(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.argument("record", type=click.Choice(names, case_sensitive=False))


def _make(database: str, how: str, *arguments: object) -> None:
    """`how` names a function of `making`, which is too slow to import for `--help`."""
    from sigcrawl.store.corrections import making
    from sigcrawl.store.corrections.listing import listed
    from sigcrawl.store.database import Database

    with Database.open(database, "update") as opened:
        made = listed(getattr(making, how)(opened, *arguments))
    click.echo(harmless(f"Correction {made.number}: {made.summary}"))
    click.echo(f"To take it back: sigcrawl fix undo {made.number}")


@click.group("fix")
def command() -> None:
    """Correct records. A correction outlives every crawl, and can be undone.

    The ids are those of the views, and of `sigcrawl search`.
    """


@command.command("set")
@_record("talk", "meeting", "offer")
@click.argument("record_id", metavar="ID", type=int)
@click.argument("fields", metavar="FIELD=VALUE...", nargs=-1, required=True)
@database_option
def set_(record: str, record_id: int, fields: tuple[str, ...], database: str) -> None:
    """Correct fields, named as in the views. An empty value clears one."""
    for text in fields:
        if "=" not in text:
            raise ConfigError(f"“{harmless(text)}” is not FIELD=VALUE: put a value with spaces in quotes")
    _make(database, "set_fields", record, record_id, dict(text.split("=", 1) for text in fields))


@command.command()
@_record("talk", "meeting", "offer", "page")
@click.argument("which", metavar="ID-OR-URL")
@database_option
def hide(record: str, which: str, database: str) -> None:
    """Say that something is no record, or that a page has none."""
    if record == "page":
        _make(database, "hide_page", which)
    else:
        _make(database, "hide", record, click.INT(which))


@command.command()
@click.argument("url")
@click.argument("path", metavar="FILE.json", type=click.Path(dir_okay=False, path_type=Path))
@database_option
def page(url: str, path: Path, database: str) -> None:
    """Take corrected `extract` output as a stored page's records."""
    _make(database, "set_page", url, _read_json(path), str(path))


def _read_json(path: Path) -> dict[str, Any]:
    from sigcrawl.config.tomlfile import read_text

    try:
        typed = json.loads(read_text(path), parse_float=str)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid JSON for one page: {error}") from None
    if not isinstance(typed, dict):
        raise ConfigError(f"{path}: needs one object in braces, as `sigcrawl extract` prints for a page")
    return typed


@command.command()
@_record("meeting", "person", "institution", "offer")
@click.argument("ids", metavar="ID ID", type=int, nargs=2)
@database_option
def merge(record: str, ids: tuple[int, int], database: str) -> None:
    """Make two records one. The first meeting or offer keeps its id; of people, the lower id stays."""
    _make(database, "merge", record, *ids)


@command.command()
@_record("meeting", "person")
@click.argument("record_id", metavar="ID", type=int)
@click.argument("talk_ids", metavar="TALK_ID...", type=int, nargs=-1, required=True)
@database_option
def split(record: str, record_id: int, talk_ids: tuple[int, ...], database: str) -> None:
    """Give some of a meeting's or a person's talks to a new one."""
    _make(database, "split", record, record_id, talk_ids)


@command.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines, one correction a line.")
@database_option
def list_(as_json: bool, database: str) -> None:
    """Show the corrections, and what pages have said since."""
    from sigcrawl.store.corrections.listing import list_corrections
    from sigcrawl.store.database import Database

    with Database.open(database, "read") as opened, opened.reading() as connection:
        corrections = list_corrections(connection)
    if as_json:
        for each in corrections:
            click.echo(json.dumps(asdict(each), ensure_ascii=False))
    elif corrections:
        rows = [
            (each.number, local_minute(each.made_at), each.summary, each.record_id and each.name, each.note)
            for each in corrections
        ]
        print_table(("number", "made", "correction", "of", "note"), rows, right=("number",))
    else:
        click.echo("There are no corrections.")


@command.command()
@click.argument("number", metavar="N", type=int)
@database_option
def undo(number: int, database: str) -> None:
    """Take back a correction, by its number in `fix list`."""
    from sigcrawl.store.corrections import making
    from sigcrawl.store.corrections.listing import listed
    from sigcrawl.store.database import Database

    with Database.open(database, "update") as opened:
        click.echo(harmless(f"Undid correction {number}: {listed(making.undo(opened, number)).summary}"))

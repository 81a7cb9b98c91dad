"""`sigcrawl copy`."""

import click

from sigcrawl.cli.options import database_option
from sigcrawl.errors import ConfigError


@click.command("copy")
@click.argument("places", metavar="[SOURCE] TARGET", nargs=-1, required=True)
@click.option("--replace", is_flag=True, help="Overwrite what the target holds.")
@database_option
def command(places: tuple[str, ...], replace: bool, database: str) -> None:
    """Copy a database between SQLite and PostgreSQL, either way.

    SOURCE and TARGET are each a file's path or a postgresql:// URL; SOURCE defaults to --db. The source may
    be in use. The target changes all at once, or not at all.
    """
    if len(places) > 2:
        raise click.UsageError("give one source and one target")
    from sigcrawl.store.copying import copy_database
    from sigcrawl.store.database import Database

    source_place, target_place = (database, *places)[-2:]
    with Database.open(source_place, "read") as source, Database.open(target_place) as target:
        is_one_file = source.path and target.path and source.path.samefile(target.path)
        if is_one_file or source.name == target.name:
            raise ConfigError(f"{source.name} is both the source and the target")
        counts = copy_database(source, target, replace)
    click.echo(
        f"Copied {counts['talk']:,} talks, {counts['offer']:,} offers and {counts['page']:,} pages "
        f"from {source.name} to {target.name}."
    )

"""`sigcrawl init`: the user's own site lists and formats folder."""

from pathlib import Path

import click

from sigcrawl.cli.options import database_option
from sigcrawl.config import locations
from sigcrawl.errors import SigcrawlError


@click.command("init")
@database_option
def command(database: str) -> None:
    """Write site lists and a formats folder to edit.

    They go into the current folder, where the other commands look for them. What is there already is kept.
    """
    try:
        for kind, name in locations.SITE_LISTS.items():
            _write(locations.own_site_list(kind), locations.shipped(name).read_bytes())
        formats = locations.own_formats()
        click.echo(f"{'Kept' if formats.is_dir() else 'Made'} {formats}, for formats of your own")
        formats.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SigcrawlError(f"cannot write {error.filename}: {error.strerror}") from error
    click.echo(
        "Add your own sites with `sigcrawl add talks URL` or `sigcrawl add offers URL`.\n"
        f"A new {locations.SITE_LISTS['talks']} lists IPSJ's SIGs: take out those that you do not want.\n"
        "Then `sigcrawl nightly` crawls both lists."
    )


def _write(path: Path, content: bytes) -> None:
    if path.exists():
        click.echo(f"Kept {path}")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    click.echo(f"Wrote {path}")

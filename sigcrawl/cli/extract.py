"""`sigcrawl extract`: read pages and store nothing."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path

import click

from sigcrawl.cli.pages import Opened, encoding_option, open_pages, url_option
from sigcrawl.cli.readings import print_lines, print_reading
from sigcrawl.cli.tables import harmless
from sigcrawl.config import locations
from sigcrawl.domains import domain
from sigcrawl.errors import ConfigError, Exit, UnreadablePageError
from sigcrawl.extraction import read_page, read_with_format
from sigcrawl.output import as_json, drift_message
from sigcrawl.page import Page
from sigcrawl.records import MINER, Kind, Reading
from sigcrawl.wrapper import Format, Formats, apply_format, load_formats, read_format
from sigcrawl.wrapper.misses import explain_application

kind_argument = click.argument("kind", type=click.Choice(["talks", "offers"], case_sensitive=False))
unused_database_option = click.option("--db", hidden=True, expose_value=False)


@click.command()
@kind_argument
@click.argument("names", metavar="FILE-OR-URL...", nargs=-1, required=True)
@url_option
@click.option(
    "--format",
    "format_path",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Read with this format, even where it seems not to fit.",
)
@click.option("--no-formats", is_flag=True, help="Use the miner on every page.")
@click.option("--explain", is_flag=True, help="Say on standard error how each page was read.")
@encoding_option
@unused_database_option
def command(
    kind: Kind,
    names: tuple[str, ...],
    url: str | None,
    format_path: Path | None,
    no_formats: bool,
    explain: bool,
    encoding: str | None,
) -> None:
    """Read pages and store nothing: a table on a terminal, otherwise JSON Lines.

    Formats are chosen by address, so a saved page goes to the miner unless --url says where it came from.
    """
    if format_path and no_formats:
        raise click.UsageError("give --format or --no-formats, not both")
    if format_path:
        reader = _Extractor(kind, _format_of_kind(format_path, kind), explain)
    else:
        reader = _Extractor(
            kind, Formats() if no_formats else load_formats(locations.format_folders()), explain
        )
    well = [reader.show(opened) for opened in open_pages(names, url, encoding)]
    sys.exit(Exit.OK if all(well) else Exit.ATTENTION)


def _format_of_kind(path: Path, kind: Kind) -> Format:
    format_ = read_format(path)
    if format_.kind != kind:
        raise ConfigError(f"{path}: kind: the format reads {format_.kind}, not {kind}")
    return format_


def warn(message: str) -> None:
    click.echo(f"sigcrawl: {harmless(message)}", err=True)


@dataclass(frozen=True)
class _Extractor:
    kind: Kind
    formats: Format | Formats
    explain: bool

    def show(self, opened: Opened) -> bool:
        """Print one page's records, and say whether all was well with it."""
        if not opened.page:
            warn(f"{opened.name}: {opened.error}")
            return False
        try:
            reading = self.read(opened.page)
        except UnreadablePageError as error:
            warn(f"{opened.name}: {error}")
            return False
        if self.explain:
            print_lines([f"{opened.name}:", *self.explanation(opened.page, reading)], err=True)
        if sys.stdout.isatty():
            print_reading(reading, opened.name)
        else:
            line = json.dumps(as_json(reading, opened.name), ensure_ascii=False)
            click.echo(line.encode(errors="backslashreplace"))
        if reading.drift:
            warn(drift_message(reading.drift, self.kind, opened.name))
        return not reading.drift

    def read(self, page: Page) -> Reading:
        if isinstance(self.formats, Format):
            return read_with_format(page, self.formats)
        return read_page(page, self.kind, self.formats)

    def explanation(self, page: Page, reading: Reading) -> list[str]:
        if reading.extracted_by == MINER:
            return domain(self.kind).explain(page)
        known = [self.formats] if isinstance(self.formats, Format) else self.formats.formats
        format_ = next(format_ for format_ in known if format_.name == reading.extracted_by)
        return explain_application(apply_format(format_, page))

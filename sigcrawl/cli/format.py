"""`sigcrawl format`: learn and check format files."""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import click

from sigcrawl.cli.extract import kind_argument, unused_database_option, warn
from sigcrawl.cli.pages import Opened, encoding_option, open_pages, url_option
from sigcrawl.cli.readings import print_lines, print_reading
from sigcrawl.cli.tables import harmless
from sigcrawl.errors import ConfigError, Exit, SigcrawlError, UnlearnableError, UnreadablePageError
from sigcrawl.extraction import read_page, read_with_format
from sigcrawl.output import as_json
from sigcrawl.page import Page
from sigcrawl.records import MINER, Kind
from sigcrawl.wrapper import Format, Formats, apply_format, learning, read_format
from sigcrawl.wrapper.learning.examples import ExamplePage, example_page, read_examples
from sigcrawl.wrapper.learning.writing import format_text
from sigcrawl.wrapper.misses import explain_application
from sigcrawl.wrapper.notation import REQUIRED

_FILE = click.Path(path_type=Path, dir_okay=False)


@click.group()
def command() -> None:
    """Learn and check format files, which say where a template has its fields."""


@command.command()
@kind_argument
@click.argument("names", metavar="PAGE...", nargs=-1, required=True)
@click.option(
    "--examples", metavar="FILE.json", type=_FILE, help="Records of the first page, as `extract` prints them."
)
@click.option("-o", "--output", metavar="FILE", type=_FILE, required=True, help="The format file to write.")
@url_option
@encoding_option
@unused_database_option
def learn(
    kind: Kind,
    names: tuple[str, ...],
    examples: Path | None,
    output: Path,
    url: str | None,
    encoding: str | None,
) -> None:
    """Write a format for pages of one template, and show what it reads back.

    The miner teaches it, unless --examples gives two or more right records.
    """
    if output.stem == MINER or any(
        output.resolve() == Path(name).resolve() for name in (*names, examples or "")
    ):
        raise ConfigError(
            f"{output}: cannot be the format's file; give -o another name, such as my-site.toml"
        )
    pages = {opened.name: _page(opened) for opened in open_pages(names, url, encoding)}
    try:
        learned = learning.learn(_example_pages(list(pages.values()), kind, examples), kind)
    except (UnlearnableError, UnreadablePageError) as error:
        raise UnlearnableError(
            f"no format was written for {harmless(f'{names[0]}: {error}')}\n"
            f"If no format can express the page, save what `sigcrawl extract {kind}` prints for it, "
            "correct that, and give it to `sigcrawl fix page URL FILE.json`."
        ) from error
    urls = _urls_of(output) or tuple(
        dict.fromkeys(_url_pattern(page.url) for page in pages.values() if page.url)
    )
    _write(output, format_text(replace(learned.format, urls=urls)))
    format_ = read_format(output)
    well = [_show(format_, page, name, explain=False) for name, page in pages.items()]
    for example in learned.unread:
        warn(f'the format does not read "{example[REQUIRED[kind][0]]}" as it was taught')
    click.echo(harmless(f"Wrote {output}. {_reach(format_)}"))
    sys.exit(Exit.OK if all(well) else Exit.ATTENTION)


@command.command()
@click.argument("path", metavar="FILE", type=_FILE)
@click.argument("names", metavar="[PAGE]...", nargs=-1)
@url_option
@encoding_option
@unused_database_option
def check(path: Path, names: tuple[str, ...], url: str | None, encoding: str | None) -> None:
    """Validate a format, and show what it reads from each page and which delimiters it misses."""
    format_ = read_format(path)
    click.echo(harmless(f"{path} is a valid format for {format_.kind}. {_reach(format_)}"))
    well = True
    for opened in open_pages(names, url, encoding):
        try:
            well &= _show(format_, _page(opened), opened.name, explain=True)
        except UnreadablePageError as error:
            warn(str(error))
            well = False
    sys.exit(Exit.OK if well else Exit.ATTENTION)


def _page(opened: Opened) -> Page:
    if not opened.page:
        raise UnreadablePageError(f"{opened.name}: {opened.error}")
    return opened.page


def _example_pages(pages: Sequence[Page], kind: Kind, examples: Path | None) -> list[ExamplePage]:
    def mined(page: Page) -> ExamplePage:
        return example_page(page, as_json(read_page(page, kind, Formats()), ""), kind)

    if examples:
        taught = read_examples(examples, pages[0], kind)
        if kind == "talks" and not taught.common:
            taught = replace(taught, common=mined(pages[0]).common)
        return [taught, *map(ExamplePage, pages[1:])]
    best_first = sorted(map(mined, pages), key=lambda each: not each.examples)
    if not best_first[0].examples:
        raise UnlearnableError(f"the miner finds no {kind} there; give two of them with --examples")
    return best_first


def _urls_of(path: Path) -> tuple[str, ...]:
    """A format that is learned again keeps its addresses."""
    try:
        return read_format(path).urls
    except ConfigError:
        return ()


def _url_pattern(url: str) -> str:
    """Next month's page, or the next page of a listing, differs in its numbers."""
    parts = urlsplit(url)
    rest = f"{parts.path or '/'}?{parts.query}" if parts.query else parts.path or "/"
    general = re.sub(r"(%[0-9A-Fa-f]{2})|\d+", lambda found: found[1] or "*", rest)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{general}"


def _write(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file() and (earlier := path.read_bytes()) and earlier != text.encode():
            backup = path.with_name(f"{path.name}.bak")
            backup.write_bytes(earlier)
            click.echo(harmless(f"Kept the earlier file as {backup}."))
        path.write_bytes(text.encode())
    except OSError as error:
        raise SigcrawlError(f"{path}: cannot be written: {error.strerror}") from error


def _reach(format_: Format) -> str:
    if not format_.urls:
        return "It has no `urls` yet, so only --format uses it."
    return f"It claims {', '.join(format_.urls)} (to claim more pages, edit `urls`; * is any text)."


def _show(format_: Format, page: Page, name: str, explain: bool) -> bool:
    """Print what a format reads, and say whether it fits."""
    reading = read_with_format(page, format_)
    print_reading(reading, name)
    if explain or reading.drift:
        print_lines(explain_application(apply_format(format_, page)))
    if page.url and not Formats((format_,)).claiming(page.url, format_.kind):
        warn(f"{name}: `urls` does not match {page.url}, so a crawl would not use the format there")
    for doubt in reading.drift.doubts if reading.drift else ():
        warn(f"{name}: drift: {doubt}")
    return not reading.drift

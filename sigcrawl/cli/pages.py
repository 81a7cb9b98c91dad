"""The pages that a command line names: files, folders and addresses."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urljoin

import click

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Page
from sigcrawl.page.decoding import codec_for

_ADDRESS = re.compile(r"https?://[^/\s]", re.IGNORECASE)
_PAGE_SUFFIXES = frozenset((".html", ".htm", ".xhtml", ".shtml", ".pdf"))


def _checked_url(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url is not None and not is_address(url):
        raise click.BadParameter(f'"{url}" is no web address; it must start with https:// or http://')
    return url


def _checked_encoding(_context: click.Context, _option: click.Parameter, label: str | None) -> str | None:
    if label is not None and not codec_for(label):
        raise click.BadParameter(f'no encoding is called "{label}"; try utf-8, shift_jis or euc-jp')
    return label


url_option = click.option(
    "--url",
    metavar="URL",
    callback=_checked_url,
    help="Where a saved page or folder came from. It chooses the format and resolves links.",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    callback=_checked_encoding,
    help="The pages' encoding, if their label is wrong.",
)


@dataclass(frozen=True, slots=True)
class Opened:
    """A page that decodes, or else why there is none."""

    name: str
    page: Page | None = None
    error: str | None = None


def is_address(name: str) -> bool:
    return bool(_ADDRESS.match(name))


def open_pages(names: Sequence[str], url: str | None = None, encoding: str | None = None) -> Iterator[Opened]:
    """One page at a time, in the order given. `-` is standard input."""
    fetched = _fetch([name for name in names if is_address(name)], encoding)
    for name in names:
        if is_address(name):
            found = fetched[name]
            yield _decoded(name, found) if isinstance(found, Page) else Opened(name, error=found)
        elif name != "-" and Path(name).is_dir():
            yield from _open_folder(Path(name), url, encoding)
        else:
            yield _open_file(name, url, encoding)


def _fetch(urls: list[str], encoding: str | None) -> dict[str, Page | str]:
    if not urls:
        return {}
    from sigcrawl.crawling.fetch import fetch_pages

    return fetch_pages(urls, encoding)


def _open_folder(folder: Path, url: str | None, encoding: str | None) -> Iterator[Opened]:
    paths = sorted(
        path for path in folder.rglob("*") if path.suffix.lower() in _PAGE_SUFFIXES and path.is_file()
    )
    if not paths:
        yield Opened(str(folder), error="the folder holds no .html or .pdf files")
    for path in paths:
        relative = quote(os.fsencode(path.relative_to(folder).as_posix()))
        address = urljoin(url.removesuffix("/") + "/", relative) if url else None
        yield _open_file(str(path), address, encoding)


def _open_file(name: str, url: str | None, encoding: str | None) -> Opened:
    try:
        with click.open_file(name, "rb") as file:
            body = file.read(limits.PAGE_BYTES + 1)
    except OSError as error:
        return Opened(name, error=error.strerror)
    return _decoded(name, Page(body, url, encoding))


def _decoded(name: str, page: Page) -> Opened:
    try:
        _ = page.source
    except UnreadablePageError as error:
        return Opened(name, error=str(error))
    return Opened(name, page)

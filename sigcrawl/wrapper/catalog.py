"""The formats in a set of folders, and which of them claim an address."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from sigcrawl.config.url_patterns import UrlPatterns
from sigcrawl.records import Kind
from sigcrawl.wrapper.files import read_format
from sigcrawl.wrapper.notation import Format


@dataclass(frozen=True)
class Formats:
    formats: tuple[Format, ...] = ()

    def claiming(self, url: str | None, kind: Kind) -> list[Format]:
        """The formats to try on a page, in order."""
        return [format_ for format_, urls in self._claims if url and format_.kind == kind and urls.match(url)]

    @cached_property
    def _claims(self) -> list[tuple[Format, UrlPatterns]]:
        return [(format_, UrlPatterns(format_.urls, whole=True)) for format_ in self.formats]


def load_formats(folders: Iterable[Path]) -> Formats:
    """A format hides one of the same name in a later folder. Raises `ConfigError`."""
    paths: dict[str, Path] = {}
    for folder in folders:
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
            paths.setdefault(path.stem, path)
    return Formats(tuple(map(read_format, paths.values())))

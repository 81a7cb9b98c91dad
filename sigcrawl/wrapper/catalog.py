"""The formats in a set of folders, and which of them claim an address."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import translate
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from sigcrawl.records import Kind
from sigcrawl.wrapper.notation import Format
from sigcrawl.wrapper.reading import read_format

_SCHEME = re.compile(r"^https?://")


@dataclass(frozen=True)
class Formats:
    formats: tuple[Format, ...] = ()

    def claiming(self, url: str | None, kind: Kind) -> list[Format]:
        """The formats to try on a page, in order."""
        if not url:
            return []
        address = _address(url)
        return [format_ for format_, urls in self._claims if format_.kind == kind and urls.match(address)]

    @cached_property
    def _claims(self) -> list[tuple[Format, re.Pattern[str]]]:
        return [
            (format_, re.compile("|".join(map(_expression, format_.urls))))
            for format_ in self.formats
            if format_.urls
        ]


def load_formats(folders: Iterable[Path]) -> Formats:
    """A format hides one of the same name in a later folder. Raises `ConfigError`."""
    paths: dict[str, Path] = {}
    for folder in folders:
        for path in sorted(folder.glob("[!.]*.[tT][oO][mM][lL]")):
            paths.setdefault(path.stem, path)
    return Formats(tuple(map(read_format, paths.values())))


def _address(url: str) -> str:
    """A URL less what never tells two templates apart: scheme, fragment, letter case and escapes."""
    return _SCHEME.sub("", unquote(url.partition("#")[0]).lower())


def _expression(url_pattern: str) -> str:
    """Only `*` is special: `?` and `[` are common in addresses."""
    return translate(re.sub(r"[?[]", r"[\g<0>]", _address(url_pattern)))

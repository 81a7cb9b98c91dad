"""Reading the files that people write: format files, examples and site lists."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sigcrawl.errors import ConfigError, UnreadablePageError
from sigcrawl.page.decoding import decode


def read_text(path: Path) -> str:
    """A file as any editor may have saved it."""
    try:
        body = path.read_bytes()
        return decode(body, None).replace("\r\n", "\n").replace("\r", "\n") if body.strip() else ""
    except OSError as error:
        raise ConfigError(f"{path}: {error.strerror}") from error
    except UnreadablePageError as error:
        raise ConfigError(f"{path}: not a text file that can be read; save it as UTF-8") from error


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{path}: not valid TOML: {error}") from error


def unknown_name(name: str, known: Iterable[str]) -> str:
    """`name` in quotes, then the nearest right one, or else all of them."""
    from difflib import get_close_matches

    choices = list(known)
    nearest = get_close_matches(name.lower().replace("-", "_")[:80], choices, n=1)
    return f'"{name}"; ' + (f'did you mean "{nearest[0]}"?' if nearest else f"use {', '.join(choices)}")

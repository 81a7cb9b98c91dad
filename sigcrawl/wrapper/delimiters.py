"""A delimiter as a search of the source, blind to letter case and to white space beside tags.

Each expression starts with a fixed character and never backtracks, so a search takes linear time.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from sigcrawl.wrapper.source import FILLER, lower_ascii

Delimiter = re.Pattern[str]

_PIECES = re.compile(r"<(?=[a-zA-Z/!]|\Z)|[ \t\n]*+/?>|[ \t\n]++|.", re.DOTALL)
_STARTS_INSIDE_TAG = re.compile(r"[^<>=]*+=[^<>]*+(?:>|(?<=[\"'])\Z)|[^<>\"']*+[\"'] ?/?>")
_GOES_ON_IN_TAG = re.compile(r"[^<>\"'=]*+[>\"'=]")
_ENDS_IN_TAG_NAME = re.compile(r"</?[a-zA-Z]++\Z")


def compile_delimiters(literals: Sequence[str]) -> list[Delimiter]:
    """Consecutive delimiters, for a source in lower case. A tag may run on from one to the next."""
    in_tag = bool(_STARTS_INSIDE_TAG.match(literals[0]))
    delimiters = []
    for literal in literals:
        delimiter, in_tag = _compile(literal, in_tag and bool(_GOES_ON_IN_TAG.match(literal)))
        delimiters.append(delimiter)
    return delimiters


@lru_cache(maxsize=4096)
def _compile(literal: str, in_tag: bool) -> tuple[Delimiter, bool]:
    parts = list(_translate(literal.replace("\r\n", "\n"), in_tag))
    expression = "".join(part for part, _ in parts)
    if _ENDS_IN_TAG_NAME.search(literal):
        expression += "(?![a-z])"
    return re.compile(lower_ascii(expression), re.ASCII), bool(parts) and parts[-1][1]


def _translate(literal: str, in_tag: bool) -> Iterator[tuple[str, bool]]:
    """An expression for each piece of the delimiter, and whether a tag is open after it."""
    pieces = _PIECES.findall(literal)
    after_tag = False
    for at, piece in enumerate(pieces):
        blank = not piece.strip(" \t\n")
        loose = r"\s*+" if after_tag and not blank else ""
        ends_tag = in_tag and piece.endswith(">")
        if ends_tag:
            part = r"\s*+/?>" if at else ">"
        elif blank and in_tag:
            part = r"\s++" if at else r"\s"
        elif blank and (after_tag or _opens_tag(pieces, at + 1)):
            part = r"\s*+" if at else ""
        elif blank:
            part = _blank(piece, leading=not at)
        elif _opens_tag(pieces, at):
            part, in_tag = (r"\s*+<" if at and pieces[at - 1].strip(" \t\n") else "<"), True
        else:
            part = loose + re.escape(piece)
        after_tag = ends_tag
        in_tag = in_tag and not ends_tag
        yield part, in_tag


def _opens_tag(pieces: list[str], at: int) -> bool:
    following = "".join(pieces[at : at + 2])
    return bool(re.match(r"<(?:[a-zA-Z/!]|\Z)", following))


def _blank(piece: str, leading: bool) -> str:
    """White space in plain text counts as written, but for the blanks that nobody sees at a line's end."""
    *ended, last = piece.split("\n")
    line_ends = [r"\n" if leading and not at else rf"[ \t{FILLER}]*+\n" for at in range(len(ended))]
    return "".join(line_ends) + re.escape(last)

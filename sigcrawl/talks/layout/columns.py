"""Cells that only their column's header explains, rewritten to read as they would anywhere else."""

import re
from itertools import pairwise

from sigcrawl.page import Element
from sigcrawl.talks.layout.lines import Piece

NUMBER_HEADER = re.compile(r"\W*(?:開催|通算)?回次?数?\W*")

_BARE_NUMBER = re.compile(r"(\d{1,3})\s?回?")
_NAME_HEADERS = re.compile(r"姓 名|(?:First|Given) name (?:Last name|Family name|Surname)", re.IGNORECASE)
_HEADER_ROWS = 2

Column = tuple[Element | None, int]


def with_headers_applied(pieces: list[Piece]) -> list[Piece]:
    headers = [piece for piece in pieces if piece.line.cell and piece.line.cell.row < _HEADER_ROWS]
    if numbered := {_column(each) for each in headers if NUMBER_HEADER.fullmatch(each.text)}:
        _spell_out_numbers(pieces, numbered)
    halves = {_column(b) for a, b in pairwise(headers) if _NAME_HEADERS.fullmatch(f"{a.text} {b.text}")}
    return _with_names_joined(pieces, halves) if halves else pieces


def _column(piece: Piece) -> Column:
    return piece.line.table, piece.line.cell.column if piece.line.cell else -1


def _spell_out_numbers(pieces: list[Piece], columns: set[Column]) -> None:
    """They are meetings' numbers, which would pass for talks' serials."""
    for piece in pieces:
        if _column(piece) in columns and (number := _BARE_NUMBER.fullmatch(piece.text)):
            piece.whole = piece.text = f"第{number[1]}回"


def _with_names_joined(pieces: list[Piece], second_halves: set[Column]) -> list[Piece]:
    joined = pieces[:1]
    for before, piece in pairwise(pieces):
        table, column = _column(piece)
        if (table, column) in second_halves and _column(before) == (table, column - 1):
            name = f"{before.text} {piece.text}"
            before.whole = before.text = "Name" if _NAME_HEADERS.fullmatch(name) else name
        else:
            joined.append(piece)
    return joined

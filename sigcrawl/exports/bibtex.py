"""Talks as BibTeX entries."""

import calendar
import re
from collections.abc import Iterable, Iterator

from sigcrawl.exports.links import web_link
from sigcrawl.store.search.records import TalkEntry
from sigcrawl.text import clean, fold

# BibTeX counts even escaped braces, so those get names.
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_"},
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)
_WESTERN_NAME = re.compile(r"[A-Za-zÀ-ɏ.' -]+")
_NAME_KEYWORD = re.compile(r"\b(?:and|others)\b", re.IGNORECASE)


def as_bibtex(talks: Iterable[TalkEntry]) -> Iterator[str]:
    for talk in talks:
        fields = "".join(f"  {name} = {{{value}}},\n" for name, value in _fields(talk).items() if value)
        yield f"@inproceedings{{sigcrawl{talk.row['talk_id']},\n{fields}}}\n\n"


def _fields(talk: TalkEntry) -> dict[str, str | None]:
    row = talk.row
    day = row["date"] or row["meeting_start"]
    return {
        "author": " and ".join(_name(author.name) for author in talk.authors),
        "title": f"{{{_text(row['title'])}}}",  # the second braces keep its capitals
        "booktitle": _text(_booktitle(talk)),
        "series": _text(row["sig"]),
        "number": _text(row["number"]),
        "organization": _text(row["society"]),
        "address": _text(row["venue"]),
        "year": _text(row["year"]),
        "month": day and calendar.month_name[int(day[5:7])],
        "url": web_link(row["url"]),
        "note": talk.setback and talk.setback.capitalize(),
    }


def _booktitle(talk: TalkEntry) -> str:
    name, year = talk.meeting.name, talk.row["year"]
    return f"{name} ({year})" if name and year and str(year) not in fold(name) else name


def _text(value: object) -> str:
    return "" if value is None else clean(str(value)).translate(_ESCAPES)


def _name(name: str) -> str:
    """Braces keep whole a name that BibTeX would split, or take the last word of for the family name."""
    is_plain = _WESTERN_NAME.fullmatch(name) and not _NAME_KEYWORD.search(name)
    return _text(name) if is_plain else f"{{{_text(name)}}}"

"""Affiliations given as footnotes: `山田†, 佐藤‡ (†東大, ‡京大)`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import COMPANY_FORM, affiliation_score
from sigcrawl.talks.characters import CLOSE, KANJI, OPEN

Legend = dict[str, str]  # the affiliation that each key stands for; "" is the key of the names that have none

_SIGN = "[*＊†‡§¶#♯※+＋]"
_RAISED = "[¹²³⁴⁵⁶⁷⁸⁹①-⑨]"
# One or several keys after a name.
REFERENCE = rf"""(?x:
    \^\{{[^}}]{{0,20}}\}} | {_RAISED}+(?:[,˒]{_RAISED}+)*
    | {OPEN}{_SIGN}?\d\d?(?:[,，]\s?\d\d?)*{CLOSE} | {OPEN}{_SIGN}+{CLOSE} | \[\d\d?(?:,\s?\d\d?)*\]
    | (?<={KANJI}) [a-fA-F](?:,\s?[a-fA-F](?![a-zA-Z.]))* {CLOSE}? (?=$|[,，、・(（]|\s(?![A-Za-z]))
    | (?: {_SIGN}+\d? | (?<=[^\W\dA-Z]) \s?\d\d?{CLOSE}? (?=$|[\s,，、・･;；(（*†]|(?<=[)）])\d) )
      (?: [,，]?\s?\d\d?{CLOSE}? (?=$|[\s,，、・･;；(（*†]) )*
)"""
_REFERENCE = re.compile(REFERENCE)
# One key before its affiliation.
_ENTRY = re.compile(
    rf"""
    (?: (?<![^\s,，、・;；/／(（]) | (?=\^) )
    ( \^\{{[^}}]{{1,4}}\}} | {_RAISED}+ | {OPEN}(?:{_SIGN}?\d\d?|{_SIGN}+){CLOSE} | \[\d\d?\] | {_SIGN}+\d?
      | \d\d?(?!\d){CLOSE}? | [a-f](?:{CLOSE}|(?={KANJI})) )
    [ \u3000]*+ [.．:：]? [ \u3000]*+ (?=[^\W\d]|{COMPANY_FORM}|㈱)
    """,
    re.VERBOSE,
)
opens_with_key = _ENTRY.match
_LEGEND_FIRST = re.compile(r"([^:：\n]+\})\s*[:：\n](?=.+\}$)", re.DOTALL).match
_KEY = re.compile(r"\d+|([†‡§¶#♯※*+])\1*+(?!\d)|[a-zA-Z]")
_RANGE = re.compile(r"(\d)[-–](\d)\b")
_CIRCLED = re.compile("[①-⑨]")
_HAS_KEY = re.compile(rf"[0-9０-９{_SIGN[1:-1]}^{_RAISED[1:-1]}aA](?:(?<![aA])|(?<={KANJI}.)\W)").search
_BEFORE_BRACKET = re.compile(rf"(?:{COMPANY_FORM}|[^(（])*")
_LAST_ITEM = re.compile(r"(.+)[,，、;；]\s*(.+)|(.+)[・/](.+)").fullmatch
_BETWEEN = " \n\u3000,，、・;；/／．"
_STOP = re.compile(r"(?<!Inc|Ltd|niv|Lab|orp|\sCo)\.$")


@lru_cache(maxsize=1024)
def keys(mark: str) -> tuple[str, ...]:
    mark = unicodedata.normalize("NFKC", _CIRCLED.sub(r"\g<0>,", mark))
    mark = _RANGE.sub(lambda ends: ",".join(map(str, range(int(ends[1]), int(ends[2]) + 1))), mark)
    return tuple(key[0] for key in _KEY.finditer(mark))


def references(text: str) -> set[str]:
    """The keys that stand after names in the text."""
    return {key for mark in _REFERENCE.findall(text) for key in keys(mark)} if _HAS_KEY(text) else set()


def opening_legend(text: str) -> Legend:
    """The footnotes in a text that opens with a key."""
    return legend_in(text) if opens_with_key(text) else {}


def legend_in(text: str, has_keyless: bool = False) -> Legend:
    """Keys stand before their affiliations, or after them as in `東大¹・京大²`.

    If some names have no key, the first affiliation has none either.
    """
    marks = list(_REFERENCE.finditer(text))
    if marks and marks[-1].end() == len(text) and not opens_with_key(text):
        starts = (0, *(mark.end() for mark in marks))
        notes = [(keys(mark[0]), text[at : mark.start()]) for mark, at in zip(marks, starts, strict=False)]
        if both := has_keyless and _LAST_ITEM(notes[0][1]):
            notes[:1] = zip((("",), notes[0][0]), filter(None, both.groups()), strict=True)
    else:
        keyless, *rest = _ENTRY.split(text)
        notes = [(("",), keyless), *zip(map(keys, rest[::2]), rest[1::2], strict=True)]
    return {key: place for each, body in notes if (place := _trimmed(body)) for key in each}


def _trimmed(body: str) -> str:
    body = body.strip(_BETWEEN)
    return _STOP.sub("", body if "(" in body or "（" in body else body.rstrip(")）"))


def bare_legend(text: str, start: int, end: int, brackets: Iterable[range]) -> tuple[int, int, Legend]:
    """Where the people stand in this part of a line, and the footnotes that stand by them in no bracket."""
    if (first := _LEGEND_FIRST(text, start, end)) and affiliation_score(first[1].partition("^")[0]) > 0:
        return first.end(), end, legend_in(first[1])
    enclosed = {at for bracket in brackets for at in bracket}
    entries = [entry for entry in _ENTRY.finditer(text, start, end) if entry.start() not in enclosed]
    for entry, stop in zip(entries, [*(entry.start() for entry in entries[1:]), end], strict=False):
        before = text[start : entry.start()]
        body = _BEFORE_BRACKET.findall(text, entry.end(), stop)[0].strip(_BETWEEN)
        is_set_apart = before.rstrip(" \u3000").endswith("\n")
        if before and before[-1] in _BETWEEN and (is_set_apart or affiliation_score(body) > 0):
            return start, entry.start(), legend_in(text[entry.start() : end])
    return start, end, {}

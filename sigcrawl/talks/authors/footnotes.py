"""Affiliations given as footnotes: `山田†, 佐藤‡ (†東大, ‡京大)`."""

import re
import unicodedata
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.characters import CLOSE, KANJI, OPEN

_SIGN = "[*＊†‡§¶#♯※+＋]"
_RAISED = "[¹²³⁴⁵⁶⁷⁸⁹]"
# One or several keys after a name.
REFERENCE = rf"""(?x:
    \^\{{[^}}]{{0,20}}\}} | {_RAISED}+(?:[,˒]{_RAISED}+)*
    | {OPEN}{_SIGN}?\d\d?(?:[,，]\s?\d\d?)*{CLOSE} | {OPEN}{_SIGN}+{CLOSE} | \[\d\d?(?:,\s?\d\d?)*\]
    | (?<={KANJI}) [a-fA-F](?:,\s?[a-fA-F](?![a-zA-Z.]))* {CLOSE}? (?=$|[,，、・(（]|\s(?![A-Za-z]))
    | (?: {_SIGN}+\d? | (?<=[^\W\dA-Z]) \s?\d\d?{CLOSE}? (?=$|[\s,，、・･;；(（*†]|(?<=[)）])\d) )
      (?: [,，]?\s?\d\d?{CLOSE}? (?=$|[\s,，、・･;；(（*†]) )*
)"""
# One key before its affiliation.
_ENTRY = re.compile(
    rf"""
    (?: ^ | (?<=[\s,，、・;；/／(（]) )
    ( \^\{{[^}}]{{1,4}}\}} | {_RAISED}+ | {OPEN}(?:{_SIGN}?\d\d?|{_SIGN}+){CLOSE} | \[\d\d?\] | {_SIGN}+\d?
      | \d\d?(?!\d){CLOSE}? | [a-f](?:{CLOSE}|(?={KANJI})) )
    [ \u3000]* [.．:：]? [ \u3000]* (?=[^\W\d]|[(（][株独財]|㈱)
    """,
    re.VERBOSE,
)
_ANY_REFERENCE = re.compile(REFERENCE).search
_LEADING_LEGEND = re.compile(rf"({OPEN}(?:\^|\d|{_SIGN})[^()（）]+{CLOSE})(.+)", re.DOTALL)
_PLACES_FIRST = re.compile(r"([^:：\n]+\})\s*[:：\n](.+\})", re.DOTALL).fullmatch
_KEY = re.compile(r"\d+|([†‡§¶#♯※*+])\1*+(?!\d)|[a-zA-Z]")
_HAS_KEY = re.compile(rf"[0-9０-９{_SIGN[1:-1]}^{_RAISED[1:-1]}aA](?:(?<![aA])|(?<={KANJI}.)\W)").search
_GOES_ON = re.compile(r"[^()（）]*[)）]\W*\w").match  # text follows the bracket that holds the footnotes
_BETWEEN = " \n\u3000,，、・;；/／．"
_STOP = re.compile(r"(?<!Inc|Ltd|niv|Lab|orp|\sCo)\.$")


@lru_cache(maxsize=1024)
def keys(mark: str) -> tuple[str, ...]:
    return tuple(key[0] for key in _KEY.finditer(unicodedata.normalize("NFKC", mark)))


def may_open_legend(text: str) -> bool:
    return not text[0].isalpha() and _HAS_KEY(text, 0, 4) is not None


def has_references(text: str) -> bool:
    return _HAS_KEY(text) is not None and _ANY_REFERENCE(text) is not None


def trailing_legend(text: str) -> dict[str, str]:
    """Keys that follow their affiliations: `東大¹・京大²`."""
    legend: dict[str, str] = {}
    at = 0
    for mark in re.finditer(REFERENCE, text):
        legend |= dict.fromkeys(keys(mark[0]), text[at : mark.start()].strip(_BETWEEN + "."))
        at = mark.end()
    return legend


def split_legend(text: str) -> tuple[str, dict[str, str]]:
    """The text before the footnotes, and the affiliation that each key stands for."""
    if not _HAS_KEY(text):
        return text, {}
    if (leading := _LEADING_LEGEND.fullmatch(text)) and has_references(leading[2]):
        text = f"{leading[2]}\n{leading[1]}"
    if (first := _PLACES_FIRST(text)) and affiliation_score(first[1].partition("^")[0]) > 0:
        return first[2], trailing_legend(first[1])
    entries = list(_ENTRY.finditer(text))
    ends = [*(entry.start() for entry in entries[1:]), len(text)]
    bodies = [text[entry.end() : end].strip(_BETWEEN) for entry, end in zip(entries, ends, strict=False)]
    for at, entry in enumerate(entries):
        head = text[: entry.start()].rstrip(" \u3000")
        set_apart = head.endswith(("\n", "(", "（")) and _HAS_KEY(head)
        if set_apart or affiliation_score(re.split(r"[(（](?![株独財])", bodies[at])[0]) > 0:
            legend = {
                key: _balanced(body)
                for later, body in zip(entries[at:], bodies[at:], strict=True)
                for key in keys(later[1])
            }
            return (text, {}) if _GOES_ON(bodies[-1]) else (head.rstrip("(（"), legend)
    return text, {}


def _balanced(body: str) -> str:
    surplus = len(re.findall(CLOSE, body)) > len(re.findall(OPEN, body))
    return _STOP.sub("", (body.rstrip(")）") if surplus else body.rstrip("(（")).strip(_BETWEEN))

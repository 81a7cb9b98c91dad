"""A title as it is stored: on one line, without quotes or remarks, and apart from its translation."""

import re
from functools import lru_cache
from typing import NamedTuple

from sigcrawl.talks.characters import DASH, JAPANESE, SPEAKER_MARKS, has_japanese, unmarked, unwrap
from sigcrawl.talks.layout.affixes import LINK_WORD, find_affixes
from sigcrawl.text import clean

_QUOTES = {
    "「": "」｣",
    "｢": "」｣",
    "『": "』」",
    "“": '”"',
    '"': '"”',
    "”": "”",
    "＂": "＂",
    "‘": "’",
    "`": "'",
}
_WHERE_IT_APPEARED = re.compile(
    r"""
    (?<=[」』"”])
    (?: \s?[(（\[] [^()（）「」"]{1,40} [)）\]] | ,\ [^「」"“ぁ-ん]{0,40} \d [^「」"“ぁ-ん]{0,12} ) \.? $
    """,
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""
    \W* (?: 例[)）:：].* | (?<=○○|〇〇|△△).*
          | (?: (?:講演)?(?:タイトル|題目|演題)?は? (?:未定|調整中) | TB[AD] | To\ be\ \w+ ) \W* )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_TRAILING_LINKS = re.compile(rf"(?<=[\s,，、」』]){LINK_WORD}$", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(
    r"""
    (?: (?<=\S)\s? | ^(?=[(（]) )
    (?: [※★☆] .{1,30}
      | [(（,]\s? (?:[Jj]oint(?:\ work)?|work)\ with\ .{1,120}
      | [(（] (?:[^()（）]|[(（][^()（）]*[)）]){0,60} 共同研究 [)）]
      | (?<=\s) [\w-]{1,40}\.(?:pdf|pptx?)
      | \[[A-Z]\d\] .{0,30}
    )$
    """,
    re.VERBOSE,
)
_MAY_HAVE_AFTERTHOUGHT = re.compile(r"[※★☆\[]|\.p|with |共同研究").search
_TWO_LANGUAGES = (
    re.compile(
        rf"""
        (?=.*[a-z?][)）\]]?$)                                  # for speed
        (.{{4,200}}? (?:[^\x00-\x7f]|[\w)](?=\s))) \s*
        (?: \s[{DASH}]+\s | [/／(（\[] | ―\s ) \s*
        ([A-Z][ -~‐–’]{{10,}} [a-z?]) [)）\]]?
        """,
        re.VERBOSE,
    ),
    re.compile(r"([ -~]{12,200}?)(?:\s[/／]\s|\s?[(（])(.{4,}?)[)）]?"),
)
_JAPANESE_LETTER = re.compile(f"{JAPANESE}")
_BLANK = re.compile("^[○〇]{2}|[○〇]{2}[のにをと]").search  # as in a form's example
_EDGES = " \u3000,，、:：;；/／|"
_UNFINISHED = re.compile(
    rf"""
    (?: [のをにとへやでがはなたる、，,:：・(（{DASH}]
      | \b (?: among|between|without|through|at|as|towards?|of|for|in|on|with|the|and|to|from|by|via|using
             | an?|its|over|under )
    )$
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GOES_ON = re.compile(rf"[a-zぁ-んァィゥェォッャュョー{DASH}]")


class Title(NamedTuple):
    text: str
    other: str | None = None  # in the page's second language


def unquoted(text: str) -> str:
    """The text inside quotes that surround it whole; otherwise the very same object."""
    closers = _QUOTES.get(text[:1])
    if not closers:
        return text
    quoted = text if text[-1] in closers else _WHERE_IT_APPEARED.sub("", text).removesuffix(".")
    if len(quoted) < 3 or quoted[-1] not in closers:
        return text
    inner = quoted[1:-1]
    first_close = min((at for closer in closers if (at := inner.find(closer)) >= 0), default=-1)
    return text if first_close >= 0 and not 0 <= inner.find(text[0]) < first_close else inner.strip()


def is_placeholder(text: str) -> bool:
    return _PLACEHOLDER.fullmatch(text) is not None


def is_unfinished(text: str) -> bool:
    return _UNFINISHED.search(text[-8:]) is not None


def goes_on(text: str) -> bool:
    """Whether the text starts as no title does."""
    return _GOES_ON.match(text) is not None


def is_translation(first: str, second: str) -> bool:
    """One is Japanese, and the other is English that is long enough to say the same."""
    english, other = (second, first) if has_japanese(first) else (first, second)
    if has_japanese(english) or len(_JAPANESE_LETTER.findall(other)) < 4:
        return False
    if (is_unfinished(first) and first[-1] not in "るた") or goes_on(second):
        return False
    return english.count(" ") > 2 or (" " in english and len(english) > 1.5 * len(other))


def clean_title(written: str) -> str:
    return read_title(written).text


@lru_cache(maxsize=4096)
def read_title(written: str) -> Title:
    lines = list(dict.fromkeys(filter(None, map(_bare, unmarked(written).split("\n")))))
    for at in range(1, len(lines)):
        if is_translation(unquoted(" ".join(lines[:at])), unquoted(" ".join(lines[at:]))):
            return Title(_finished(_joined(lines[:at])), _finished(_joined(lines[at:])) or None)
    title = _joined(lines)
    if not title.isascii() and " " in title:
        for pattern in _TWO_LANGUAGES:
            if (both := pattern.fullmatch(title)) and is_translation(both[1], both[2]):
                return Title(_finished(both[1]), _finished(both[2]) or None)
    return Title(_finished(title))


def _joined(lines: list[str]) -> str:
    title = unwrap("\n".join(lines))
    return "" if _BLANK(title) else title.lstrip(SPEAKER_MARKS + _EDGES).rstrip(_EDGES)


def _finished(title: str) -> str:
    half = len(title) // 2
    if half > 8 and title[:half].strip() == title[half:].strip():
        title = title[:half].strip()  # pasted twice
    inner = unquoted(title)
    return "" if is_placeholder(inner) else clean(title if inner is title else _bare(inner))


def _bare(line: str) -> str:
    line = _AFTERTHOUGHT.sub("", line.strip()) if _MAY_HAVE_AFTERTHOUGHT(line) else line
    line = line.strip()
    if not line[-10:].isalpha() and has_japanese(line[-8:]):
        line = _TRAILING_LINKS.sub("", line).rstrip()
    found = find_affixes(line)
    # A subtitle keeps the dash that opens it.
    only_a_dash = found.bullet and not (found.time or found.serial or found.kind or found.field)
    start = 0 if only_a_dash and goes_on(line) else found.start
    return line[start : found.end] if found.field in ("", "title") else line

"""A page's markup as the wrapper searches it, and the text of any stretch of it."""

import html
import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from sigcrawl.page import Page, runs
from sigcrawl.page.nesting import CONTAINERS, Nesting

ATTRIBUTES = r"""[^<>=]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|)[^<>=]*+)*+"""
LINE_BREAKS = runs.BLOCKS | {"br"}
_LINKS = frozenset(("url", "image"))

_TAG = re.compile(rf"<(?:/?([a-zA-Z][\w-]*+){ATTRIBUTES}|![^<>]*+)>")
_CENTS_APART = re.compile(r"(?<=\d)(?=(?:<[^<>]*+>){1,6}\d\d(?!\d))")
_UNSEEN = re.compile(
    r"<(?:(script|style|rt|rp|svg|select)\b.*?(?:</\1\s*+>|\Z)|!--.*?(?:-->|\Z))", re.I | re.S
)
_STRUCK = re.compile(
    r"<(?:(s|del|strike)[\s>]|([a-z]++)\s[^<>]{0,200}?line-through).*?(?:</(?:\1|\2)>|\Z)", re.I | re.S
)
_STRUCK_TAG = re.compile(r"<(?:s|del|strike)[\s>]", re.I)
_RAISED = re.compile(r"<sup\b[^<>]*+>([^<>]*+)</sup>", re.I)
_UNDERLINE = re.compile(r"<u>", re.I)  # marks the speaker
_COMMENT = re.compile(rb"<!--[^-]*+(?:-(?!->)[^-]*+)*+(?:-->|(\Z))")
_PREFORMATTED = re.compile(rb"<(/?)pre[\s>]")
_BRACKET = re.compile(rb"[<>]")
_LINE_END = re.compile(rf"</?(?:{'|'.join(sorted(LINE_BREAKS))})(?![\w-]){ATTRIBUTES}>".encode())
_ANY_LINE_END = re.compile(rb"\n|" + _LINE_END.pattern)
_ENTITY = re.compile(r"&#?\w{1,32};")
# Passes over the rest of a tag that a stretch may start in, then over whole tags and other characters.
_UP_TO_DIGIT = re.compile(
    rb"(?:[^<>]*+>)?+(?:[^<\d\xef]++|<[^>]*+>|\xef(?!\xbc[\x90-\x99]))*+[\d\xef]"  # narrow or wide
)
_WRAP = re.compile(r"\n[ \t\n\f]*+")


class Span(NamedTuple):
    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


def uncovered(spans: list[Span], covers: list[Span]) -> Iterator[Span]:
    """The parts of `spans`, which are in page order, that lie in none of `covers`."""
    waiting = sorted(covers, reverse=True)
    covered_to = 0
    for start, end in spans:
        while waiting and waiting[-1].start < end:
            cover = waiting.pop()
            if (at := max(start, covered_to)) < cover.start:
                yield Span(at, cover.start)
            covered_to = max(covered_to, cover.end)
        if (at := max(start, covered_to)) < end:
            yield Span(at, end)


class Source:
    """Positions count bytes of UTF-8, where folding ASCII case is quick and moves nothing."""

    def __init__(self, page: Page) -> None:
        self.page = page
        data = page.source.encode(errors="replace")
        if b"\r" in data:
            data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.data = _COMMENT.sub(_without_markup, data)
        self.folded = self.data.lower()

    def written(self, start: int, end: int) -> str:
        return self.data[start:end].decode(errors="ignore")

    def value(self, item: str, start: int, end: int) -> str:
        """An item's raw text. Struck-out text is no part of it, unless it is a list price."""
        markup = self.written(start, end)
        if item in _LINKS:
            return _ENTITY.sub(_unescaped, markup).strip()
        if "\n" in markup and not self.is_preformatted(start):
            markup = _WRAP.sub(" ", markup)
        if "<" in markup:
            markup = _without_tags(markup, item)
        return (_unescape(markup) if "&" in markup else markup).strip()

    def text(self, start: int, end: int) -> str:
        """What a reader sees of a stretch whose ends may fall inside tags."""
        first, last = _BRACKET.search(self.data, start, end), self.data.rfind(b"<", start, end)
        if last > self.data.rfind(b">", start, end):
            end = last
        return self.value("", first.end() if first and first[0] == b">" else start, end)

    def shows_digit(self, start: int, end: int) -> bool:
        """Quicker than looking in `text`."""
        return bool(_UP_TO_DIGIT.match(self.data, start, end))

    def line_end(self, at: int, limit: int) -> int:
        """Where the line that a reader sees at `at` ends."""
        found = (_ANY_LINE_END if self.is_preformatted(at) else _LINE_END).search(self.folded, at, limit)
        return found.start() if found else limit

    def is_preformatted(self, at: int) -> bool:
        starts, opens = self._pre_tags
        return opens[bisect(starts, at)]

    def line_number(self, at: int) -> int:
        return self.data.count(b"\n", 0, at) + 1

    @cached_property
    def containers(self) -> Nesting:
        """The elements that may hold a record."""
        return Nesting(self.folded, CONTAINERS)

    @cached_property
    def _pre_tags(self) -> tuple[list[int], list[bool]]:
        tags = list(_PREFORMATTED.finditer(self.folded))
        return [tag.start() for tag in tags], [b"</" not in self.data, *(not tag[1] for tag in tags)]


def _without_markup(comment: re.Match[bytes]) -> bytes:
    """Commented-out records must not be read, but a plain comment may serve as a delimiter."""
    text = comment[0]
    if comment[1] is not None or text.find(b"<", 1) < 0:
        return text
    inside_script = text.lower().count(b"</script") > text.lower().count(b"<script")
    return text if inside_script else b"\n" * text.count(b"\n")


def _without_tags(markup: str, item: str) -> str:
    markup = _UNSEEN.sub("", markup)
    if item != "list_price" and (_STRUCK_TAG.search(markup) or "line-through" in markup.lower()):
        markup = _STRUCK.sub("", markup)
    if item in ("authors", "affiliation"):
        markup = _UNDERLINE.sub("○", _RAISED.sub(r"^{\1}", markup))
    if item.endswith("price"):
        markup = _CENTS_APART.sub(" ", markup)
    pieces = _TAG.split(markup)
    pieces[1::2] = ["\n" if name and name.lower() in LINE_BREAKS else "" for name in pieces[1::2]]
    text = "".join(pieces)
    return "\n".join(filter(None, map(str.strip, text.split("\n")))) if "\n" in text else text


def _unescape(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # a character reference of thousands of digits
        return text


def _unescaped(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])

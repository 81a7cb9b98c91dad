"""A page's markup as the wrapper searches it, and the text of any stretch of it."""

import html
import re
from bisect import bisect
from functools import cached_property
from typing import NamedTuple

from sigcrawl.page import Page

ATTRIBUTES = r"""(?:[^<>=]++|=\s*+(?:"[^"]*+"|'[^']*+'|))*+"""
BLOCKS = frozenset(
    "address article aside blockquote body br caption center dd details div dl dt figcaption figure footer "
    "form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td tfoot th thead tr "
    "ul".split()
)
_LINKS = frozenset(("url", "image"))

_TAG = re.compile(rf"<(?:/?[a-zA-Z]{ATTRIBUTES}|![^<>]*+)>")
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(sorted(BLOCKS))})(?![\w-]){ATTRIBUTES}>", re.I)
_CENTS_APART = re.compile(r"(?<=\d)(?=(?:<[^<>]*+>){1,6}\d\d(?!\d))")
_UNSEEN = re.compile(r"<(script|style|rt|rp|svg|select)\b.*?(?:</\1\s*+>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_STRUCK = re.compile(
    r"<(?:(s|del|strike)[\s>]|([a-z]++)\s[^<>]{0,200}?line-through).*?(?:</(?:\1|\2)>|\Z)", re.I | re.S
)
_RAISED = re.compile(r"<sup\b[^<>]*+>([^<>]*+)</sup>", re.I)
_UNDERLINE = re.compile(r"<u>", re.I)  # marks the speaker
# A quick sign that one of the four above may apply.
_MORE_THAN_TEXT = re.compile(
    r"<(?:!|s(?!pan|trong|mall)|del|r[tp]|u>|[a-z]++\s[^<>]{0,200}?line-through)", re.I
)
_COMMENT = re.compile(rb"<!--.*?(?:-->|(\Z))", re.S)
_PREFORMATTED = re.compile(rb"<(/?)pre[\s>]")
_BRACKET = re.compile(rb"[<>]")
_LINE_END = re.compile(_BLOCK_TAG.pattern.encode())
_ANY_LINE_END = re.compile(rb"\n|" + _LINE_END.pattern)
_ENTITY = re.compile(r"&#?\w{1,32};")
_WRAP = re.compile(r"\n[ \t\n\f]*+")


class Span(NamedTuple):
    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Source:
    """Positions count bytes of UTF-8, where folding ASCII case is quick and moves nothing."""

    def __init__(self, page: Page) -> None:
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
    def _pre_tags(self) -> tuple[list[int], list[bool]]:
        tags = list(_PREFORMATTED.finditer(self.folded))
        return [tag.start() for tag in tags], [b"</" not in self.data, *(not tag[1] for tag in tags)]


def _without_markup(comment: re.Match[bytes]) -> bytes:
    """Commented-out records must not be read, but a plain comment may serve as a delimiter."""
    text = comment[0]
    inside_script = text.lower().count(b"</script") > text.lower().count(b"<script")
    if comment[1] is not None or inside_script or text.find(b"<", 1) < 0:
        return text
    return b"\n" * text.count(b"\n")


def _without_tags(markup: str, item: str) -> str:
    if _MORE_THAN_TEXT.search(markup):
        markup = _UNSEEN.sub("", markup)
        if item != "list_price":
            markup = _STRUCK.sub("", markup)
        if item in ("authors", "affiliation"):
            markup = _UNDERLINE.sub("○", _RAISED.sub(r"^{\1}", markup))
    if item.endswith("price"):
        markup = _CENTS_APART.sub(" ", markup)
    text = _TAG.sub("", _BLOCK_TAG.sub("\n", markup))
    return "\n".join(filter(None, map(str.strip, text.split("\n")))) if "\n" in text else text


def _unescape(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # a character reference of thousands of digits
        return text


def _unescaped(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])

"""A page's markup as the wrapper searches it, and the text of any stretch of it."""

import html
import re
from bisect import bisect
from functools import cached_property
from io import IncrementalNewlineDecoder
from typing import NamedTuple

from sigcrawl.page import Page, runs

ATTRIBUTES = r"""[^<>=\r]*+(?:=\s*+(?:"[^"]*+"|'[^']*+'|)[^<>=\r]*+)*+"""
LINE_BREAKS = runs.BLOCKS | {"br"}
FILLER = "\v"  # white space that stands in for a comment, so that no position moves

_LINKS = frozenset(("url", "image"))
_TAG = re.compile(rf"<(?:/?[a-zA-Z]{ATTRIBUTES}|![^<>]*+)>", re.ASCII)
_LINE_END = re.compile(rf"</?(?i:{'|'.join(sorted(LINE_BREAKS))})(?![\w-]){ATTRIBUTES}>", re.ASCII)
_LINE_END_AND_TAGS = re.compile(rf"{_LINE_END.pattern}(?:\s*+{_TAG.pattern})*+", re.ASCII)
_ANY_LINE_END = re.compile(rf"\n|{_LINE_END.pattern}", re.ASCII)
_TEXT_NODE = re.compile(r">\s*+([^<]++)")
_CENTS_APART = re.compile(r"<(?<=\d<)(?=[^<>]*+>(?:<[^<>]*+>){0,5}\d\d(?!\d))")
_UNSEEN_START = re.compile(r"<(?:script|style|rt|rp|svg|select|!--)")
_UNSEEN = re.compile(
    r"<(?:(script|style|rt|rp|svg|select)\b(?:[^<]++|<(?!/\1\s*+>))*+(?:<[^>]*+>)?|!--.*?(?:-->|\Z))",
    re.I | re.S,
)
_STRUCK_START = re.compile(r"<(?:s|del|strike)[\s>]")
_STRUCK = re.compile(
    r"<(?:(s|del|strike)[\s>]|([a-z]++)\s[^<>]{0,200}?line-through).*?(?:</(?:\1|\2)>|\Z)", re.I | re.S
)
_RAISED = re.compile(r"<sup\b[^<>]*+>([^<>]*+)</sup>", re.I)
_UNDERLINE = re.compile(r"<u>", re.I)  # marks the speaker
_COMMENT = re.compile(r"<!--[^-]*+(?:-(?!->)[^-]*+)*+(?:-->|(\Z))")
_PREFORMATTED = re.compile(r"<(/?)pre[\s>]")
_BRACKET = re.compile(r"[<>]")
_ENTITY = re.compile(r"&#?\w{1,32};")
_WRAP = re.compile(r"\n[ \t\n\f]*+")


class Span(NamedTuple):
    start: int
    end: int

    def covers(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


class Source:
    """Positions are those of the page's tree: characters, where every line end is one."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._has_pre = bool(page.located_document.select_one("pre"))
        markup = IncrementalNewlineDecoder(None, translate=True).decode(page.source, final=True)
        self.markup = _COMMENT.sub(_without_markup, markup)
        self.folded = lower_ascii(self.markup)

    def value(self, item: str, start: int, end: int) -> str:
        """An item's raw text. Struck-out text is no part of it, unless it is a list price."""
        text = self.markup[start:end].replace(FILLER, "")
        if item in _LINKS:
            return (_ENTITY.sub(_unescaped, text) if "&" in text else text).strip()
        if has_tags := "<" in text:
            # No "\r" is left in the source, so it can stand for the line breaks that a reader sees.
            text = _LINE_END_AND_TAGS.sub("\r", _as_shown(text, self.folded[start:end], item))
        if "\n" in text and not self.is_preformatted(start):
            text = _WRAP.sub(" ", text)
        if has_tags:
            lines = _TAG.sub("", text).replace("\r", "\n").split("\n")
            text = "\n".join(filter(None, map(str.strip, lines)))
        return (_unescape(text) if "&" in text else text).strip()

    def text(self, start: int, end: int) -> str:
        """What a reader sees of a stretch whose ends may fall inside tags."""
        return self.value("", *self._outside_tags(start, end))

    def text_nodes(self, start: int, end: int) -> list[str]:
        """What stands between the tags, as written and even if unseen. Far quicker than `text`."""
        start, end = self._outside_tags(start, end)
        return _TEXT_NODE.findall(f">{self.markup[start:end]}")

    def _outside_tags(self, start: int, end: int) -> tuple[int, int]:
        first, last = _BRACKET.search(self.markup, start, end), self.markup.rfind("<", start, end)
        if last > self.markup.rfind(">", start, end):
            end = last
        return first.end() if first and first[0] == ">" else start, end

    def line_end(self, at: int, limit: int) -> int:
        """Where the line that a reader sees at `at` ends."""
        found = (_ANY_LINE_END if self.is_preformatted(at) else _LINE_END).search(self.markup, at, limit)
        return found.start() if found else limit

    def is_preformatted(self, at: int) -> bool:
        starts, opens = self._pre_tags
        return opens[bisect(starts, at)]

    def line_number(self, at: int) -> int:
        return self.markup.count("\n", 0, at) + 1

    @cached_property
    def _pre_tags(self) -> tuple[list[int], list[bool]]:
        tags = list(_PREFORMATTED.finditer(self.folded)) if self._has_pre else []
        return [tag.start() for tag in tags], ["</" not in self.markup, *(not tag[1] for tag in tags)]


def lower_ascii(text: str) -> str:
    """Quicker than `str.lower`, and it never changes the length."""
    return text.encode(errors="replace").lower().decode()


def _without_markup(comment: re.Match[str]) -> str:
    """Commented-out records must not be read, but a plain comment may serve as a delimiter."""
    text = comment[0]
    if comment[1] is not None or text.find("<", 1) < 0:
        return text
    inside_script = text.lower().count("</script") > text.lower().count("<script")
    return text if inside_script else ("\n" * text.count("\n")).ljust(len(text), FILLER)


def _as_shown(markup: str, folded: str, item: str) -> str:
    """Less what is unseen or struck out, and with a sign for what only a tag says of an item."""
    if _UNSEEN_START.search(folded):
        markup = _UNSEEN.sub("", markup)
    if item != "list_price" and (_STRUCK_START.search(folded) or "line-through" in folded):
        markup = _STRUCK.sub("", markup)
    if item in ("authors", "affiliation"):
        return _UNDERLINE.sub("○", _RAISED.sub(r"^{\1}", markup))
    return _CENTS_APART.sub(" <", markup) if item.endswith("price") else markup


def _unescape(text: str) -> str:
    try:
        return html.unescape(text)
    except ValueError:  # a character reference of thousands of digits
        return text


def _unescaped(entity: re.Match[str]) -> str:
    return html.unescape(entity[0])

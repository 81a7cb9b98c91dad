"""A page as the learner sees it: tags, lines of text and elements, each with its place in the source."""

import html
import re
from bisect import bisect, bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from string import whitespace
from typing import NamedTuple
from unicodedata import normalize

from sigcrawl.text import fold
from sigcrawl.wrapper.nesting import Nesting, Node
from sigcrawl.wrapper.source import ATTRIBUTES, LINE_BREAKS, Source, Span

_UNIT = re.compile(r"&#?\w{1,32};|.[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.DOTALL)
_SPACES = str.maketrans("\t\n\f", "   ")
_CLASS = re.compile(r"""\sclass\s*=\s*["']?([^"'>]*)""")
_TAG = re.compile(
    rf"""<(?:
        (?P<unseen>script|style|svg)\b (?:[^<]++|<(?!/(?P=unseen)\s*+>))*+ (?:<[^>]*+>)?
        | !--.*?(?:-->|\Z)
        | (?P<closing>/?) (?P<name>[a-z][\w-]*+) {ATTRIBUTES}>
    )""",
    re.DOTALL | re.VERBOSE | re.ASCII,
)
_PRE_LINE = re.compile(r"[^\n]+")

Step = tuple[str, frozenset[str]]


class Token(NamedTuple):
    start: int
    end: int
    name: str  # of a tag; empty for text
    closing: bool = False


@dataclass(eq=False)
class SourceLine:
    """Text between two line breaks. It is NFKC, with a tab where a tag stood."""

    source: Source
    pieces: list[Span] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return "\t".join(_plain(self.source.markup[piece.start : piece.end]) for piece in self.pieces)

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    def whole(self) -> Span:
        return Span(self.pieces[0].start, self.pieces[-1].end)

    def span(self, start: int, end: int) -> Span:
        """The source of a stretch of `text`."""
        units = self._units
        return Span(units[min(start, len(units) - 1)].start, units[min(end, len(units)) - 1].end)

    def folded_span(self, start: int, end: int) -> Span:
        """The source of a stretch of `folded`."""
        return self.span(bisect(self._folded_counts, start), bisect_left(self._folded_counts, end) + 1)

    @cached_property
    def _folded_counts(self) -> list[int]:
        return list(accumulate(len(fold(char)) for char in self.text))

    @cached_property
    def _units(self) -> list[Span]:
        """For each character of `text`, where it is written."""
        units = []
        for start, end in self.pieces:
            for unit in _UNIT.finditer(self.source.markup, start, end):
                units += [Span(*unit.span())] * len(_plain(unit[0]))
            units.append(Span(end, end))
        return units


def _plain(written: str) -> str:
    return normalize("NFKC", html.unescape(written) if "&" in written else written).translate(_SPACES)


class Markup:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.nesting = Nesting(source.page, len(source.markup))
        self.tokens: list[Token] = []
        self.lines = [SourceLine(source)]
        at = 0
        for tag in _TAG.finditer(source.folded):
            self._add_text(at, tag.start())
            at = tag.end()
            if name := tag["name"]:
                self.tokens.append(Token(tag.start(), at, name, bool(tag["closing"])))
                if name in LINE_BREAKS or name == "title":
                    self._break_line()
        self._add_text(at, len(source.markup))
        self.lines = [line for line in self.lines if line.pieces]
        self._starts = [token.start for token in self.tokens]
        self._line_starts = [line.pieces[0].start for line in self.lines]
        self._paths: dict[Node, tuple[Step, ...]] = {}

    def _add_text(self, start: int, end: int) -> None:
        data = self.source.markup
        if start == end or not data[start:end].strip(whitespace) or data.startswith("<!", start):
            return
        self.tokens.append(Token(start, end, ""))
        if not self.source.is_preformatted(start):
            self.lines[-1].pieces.append(Span(start, end))
            return
        for piece in _PRE_LINE.finditer(data, start, end):
            if piece.start() > start:
                self._break_line()
            if piece[0].strip(whitespace):
                self.lines[-1].pieces.append(Span(*piece.span()))
        if data.endswith("\n", start, end):
            self._break_line()

    def _break_line(self) -> None:
        if self.lines[-1].pieces:
            self.lines.append(SourceLine(self.source))

    def token_index(self, at: int) -> int:
        """Of the last token that starts at or before a position."""
        return max(bisect(self._starts, at) - 1, 0)

    def token_at(self, at: int) -> Token:
        return self.tokens[self.token_index(at)]

    def is_in_tag(self, span: Span) -> bool:
        token = self.token_at(span.start)
        return bool(token.name) and token.start < span.start and span.end < token.end

    def line_index(self, at: int) -> int:
        return max(bisect(self._line_starts, at) - 1, 0)

    def lines_in(self, span: Span) -> list[SourceLine]:
        lines = self.lines[self.line_index(span.start) : self.line_index(span.end) + 1]
        return [line for line in lines if line.whole.end > span.start and line.whole.start < span.end]

    def first_text(self, start: int, end: int) -> int:
        """Where the text of a stretch begins."""
        for index in range(self.token_index(start), len(self.tokens)):
            token = self.tokens[index]
            if token.start >= end or (not token.name and token.end > start):
                return max(min(token.start, end), start)
        return start

    def occurrences(self, text: str, within: Span) -> Iterator[Span]:
        """The places of a text, whatever its width, case, spacing and punctuation."""
        whole, starts = self._folded
        wanted = fold(text)
        at, end = starts[self.line_index(within.start)], starts[self.line_index(within.end) + 1]
        while wanted and (at := whole.find(wanted, at, end)) >= 0:
            stop = at + len(wanted)
            first, last = bisect(starts, at) - 1, bisect_left(starts, stop) - 1
            found = Span(
                self.lines[first].folded_span(at - starts[first], at - starts[first] + 1).start,
                self.lines[last].folded_span(0, stop - starts[last]).end,
            )
            if within.start <= found.start and found.end <= within.end:
                yield found
            at = stop

    @cached_property
    def _folded(self) -> tuple[str, list[int]]:
        texts = [line.folded for line in self.lines] or [""]
        return "".join(texts), list(accumulate(map(len, texts), initial=0))

    def path(self, at: int) -> tuple[Step, ...]:
        """The blocks around a position, from the root down, each with its classes."""
        node = self.nesting.around(at, at)
        if node not in self._paths:
            blocks = [each for each in node.lineage() if each.name in LINE_BREAKS]
            self._paths[node] = tuple((each.name, self.classes(each)) for each in reversed(blocks))
        return self._paths[node]

    def classes(self, node: Node) -> frozenset[str]:
        found = _CLASS.search(self.source.folded, node.start, node.inner_start)
        return frozenset(found[1].split() if found else ())

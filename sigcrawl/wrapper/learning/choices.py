"""The pieces of source near a value that could serve as delimiters, each with a cost.

A cheap choice is short, says what it marks, and holds nothing that belongs to one record.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sigcrawl.records import MEETING_ITEMS
from sigcrawl.wrapper.delimiters import compile_delimiters
from sigcrawl.wrapper.learning.markup import Markup, Token
from sigcrawl.wrapper.nesting import Node
from sigcrawl.wrapper.source import Span

_TAGS_BESIDE = 8
_TOKENS_BEFORE = 10
_HOLDERS = 5
_LONGEST_LITERAL = 70
_LONGEST_CAPTION = 14
_REACH = 120
_LABEL_COST = 1.7  # above a tag: labels are typed by hand, and the normalisers drop them anyway

_SPACE = "&nbsp;"  # the white space that is typed beside it varies
_ATTRIBUTE = re.compile(r"""(?<=\s)([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([^\s>]++))""")
_OWN_ATTRIBUTES = frozenset("href src srcset title alt value name style action for target rel".split())
_NAMING_ATTRIBUTES = frozenset(("class", "itemprop", "id"))
_LAYOUT_ATTRIBUTES = frozenset("colspan rowspan width bgcolor color size".split())
# A class name that a build tool made up, and will change.
_GENERATED = re.compile(r"[A-Za-z]*+\d++[A-Za-z]|[A-Za-z]{0,4}?[A-Z]{2}|(?:css|sc|jsx)-")
_STABLE_WORDS = re.compile(r"(?:[A-Za-z_][A-Za-z_-]*+\d?(?![\w-]) ?)*+[A-Za-z_-]*+")
_LABEL_BEFORE = re.compile(r"[^\W\d]{1,12}\s?[:：】\]]\s*\Z")
_MARK_BEFORE = re.compile(r"( ?)([^\w\s{}<>&]|&\w+;)(\s*)\Z")
_MARK_AFTER = re.compile(r"( ?)((?:(?<!&)[^\w\s{}<>&;#]|&\w+;))( |\n|)")
_LABEL_AFTER = re.compile(r"[^\W\d]{1,12}\s?[:：]")
_PUNCTUATION = re.compile(r"[^\w\s]\s*")
_UNFIT_TEXT = re.compile(r"[\d{}<>\n]")
_EMPHASES = frozenset("a em i u font".split())  # which one talk has and the next lacks
# The elements that may hold a caption, and the longest that is unlikely to be a value instead.
_CAPTIONS = dict.fromkeys("th dt h2 h3 h4 h5 h6".split(), _LONGEST_CAPTION) | dict.fromkeys(
    "td b strong span".split(), 5
)


class Mark(NamedTuple):
    """A delimiter, where it stands in the example."""

    start: int
    end: int
    literal: str


class DelimiterChoice(NamedTuple):
    cost: float
    marks: tuple[Mark, ...]  # a tag whose attributes vary is two: its beginning and its `>`

    @property
    def start(self) -> int:
        return self.marks[0].start

    @property
    def end(self) -> int:
        return self.marks[-1].end


def openers(markup: Markup, item: str, value: Span, after: int) -> list[DelimiterChoice]:
    """What may stand just before a value. The tags of the elements that hold it are the safest."""
    index = markup.token_index(value.start)
    label_cost = 0.8 if item in MEETING_ITEMS else _LABEL_COST
    found = list(_text_before(markup, markup.tokens[index], value.start, label_cost))
    own = {node.start: cost for node, cost in _holders(markup, item, value)}
    nearby = markup.tokens[max(index - _TAGS_BESIDE, 0) : index][::-1]
    found += _of_tokens_beside(markup, nearby, own, whole=True)
    return sorted(choice for choice in found if choice.end >= after)


def closers(markup: Markup, item: str, value: Span, before: int) -> list[DelimiterChoice]:
    """What may stand just after a value, and does not stand inside it."""
    index = markup.token_index(value.end - 1)
    found = list(_text_after(markup, value.end, markup.tokens[index].end))
    own = {node.inner_end: cost for node, cost in _holders(markup, item, value)}
    nearby = markup.tokens[index + 1 : index + 1 + _TAGS_BESIDE]
    found += _of_tokens_beside(markup, nearby, own, whole=False)
    inside = markup.source.folded[value.start : value.end]
    return sorted(
        choice
        for choice in found
        if value.end <= choice.start <= before
        and not compile_delimiters([choice.marks[0].literal])[0].search(inside)
    )


def _holders(markup: Markup, item: str, value: Span) -> Iterator[tuple[Node, float]]:
    """The elements around a value. A whole price box still serves on the day that a sale price joins it."""
    lineage = list(markup.nesting.around(*value).lineage())[:-1]
    for level, node in enumerate(lineage[:_HOLDERS]):
        is_box = item == "price" and any("price" in name for name in markup.classes(node))
        comes_and_goes = item in ("title", "authors") and node.name in _EMPHASES
        cost = 0.1 * level - 0.3 * (node.name == "h1") + 0.8 * comes_and_goes
        yield node, -0.15 * level if is_box else cost


def skips_to(markup: Markup, value: Span, after: int) -> list[DelimiterChoice]:
    """What a pattern may skip to first, so that the next opener is the value's own."""
    index = markup.token_index(value.start)
    nearby = markup.tokens[max(index - _TOKENS_BEFORE, 0) : index][::-1]
    tokens = [token for token in dict.fromkeys(ancestors(markup, value) + nearby) if token.start >= after]
    return sorted(
        choice for token in tokens if token.name != "body" for choice in _of_tag(markup, token, whole=False)
    )


def attribute_edges(markup: Markup, value: Span) -> tuple[DelimiterChoice, DelimiterChoice]:
    """The opener and the closer of an attribute's value."""
    tag = markup.token_at(value.start)
    name = markup.source.markup[tag.start : value.start].split()[-1]
    name = f" {name}" if name.lower().startswith("src=") else name  # lest data-src be taken for it
    opener = Mark(value.start - len(name), value.start, name)
    quote, end = Mark(value.end, value.end + 1, name[-1]), Mark(tag.end - 1, tag.end, ">")
    return DelimiterChoice(0.5, (opener,)), DelimiterChoice(0.0, (quote, end))


def of_token(markup: Markup, token: Token) -> list[DelimiterChoice]:
    """Any choices that a tag or a caption gives."""
    return list(_of_tag(markup, token, whole=False) if token.name else _of_caption(markup, token))


def _of_caption(markup: Markup, token: Token) -> Iterator[DelimiterChoice]:
    written = markup.source.markup[token.start : token.end]
    label = written.strip()
    element = markup.nesting.around(token.start, token.end)
    if not 1 < len(label) <= _LONGEST_CAPTION or _UNFIT_TEXT.search(label):
        return
    mark = _mark(token, written, written.index(label), written.index(label) + len(label))
    if _LABEL_BEFORE.search(label):
        yield DelimiterChoice(0.6, (mark,))
    elif len(label) <= _CAPTIONS.get(element.name, 0) and element.inner_end == token.end:
        yield DelimiterChoice(0.6, (Mark(mark.start, element.end, f"{label}</{element.name}>"),))


def ancestors(markup: Markup, value: Span, most: int = 7) -> list[Token]:
    lineage = list(markup.nesting.around(value.start, value.start).lineage())[:-1]
    return [markup.token_at(node.start) for node in lineage[:most]]


def _of_tokens_beside(
    markup: Markup, nearby: list[Token], own: dict[int, float], whole: bool
) -> Iterator[DelimiterChoice]:
    """`own` has the cost of each tag of the value's own elements, by its position. Other tags cost more."""
    for distance, token in enumerate(dict.fromkeys([*nearby, *map(markup.token_at, own)])):
        extra = own.get(token.start, 0.1 * distance + 0.9 * (token.name != "br"))
        extra -= 0.3 * (token.closing and not whole)
        yield from (DelimiterChoice(cost + extra, marks) for cost, marks in _of_tag(markup, token, whole))


def _mark(token: Token, written: str, start: int, end: int) -> Mark:
    return Mark(token.start + start, token.start + end, written[start:end])


def _of_tag(markup: Markup, token: Token, whole: bool) -> Iterator[DelimiterChoice]:
    """With `whole`, each choice ends where the token does."""
    written, name = markup.source.markup[token.start : token.end], token.name
    if name in ("", "html", "head"):
        return
    if token.closing or "=" not in written:
        yield DelimiterChoice(1.0, (Mark(token.start, token.end, f"<{'/' * token.closing}{name}>"),))
    if token.closing:
        return
    end = (Mark(token.end - 1, token.end, ">"),) if whole else ()
    yield DelimiterChoice(1.4, (Mark(token.start, token.start + 1 + len(token.name), f"<{name}"), *end))
    for cost, start, stop in _attribute_parts(written):
        if written[:start].lower() == f"<{name} ":
            start = 0
        if written[stop:].strip(" /") == ">" and written[stop - 1] in "\"'":
            yield DelimiterChoice(cost, (_mark(token, written, start, len(written)),))
        else:
            yield DelimiterChoice(cost + 0.05, (_mark(token, written, start, stop), *end))


def _attribute_parts(tag: str) -> Iterator[tuple[float, int, int]]:
    for attribute in list(_ATTRIBUTE.finditer(tag))[:8]:
        name, group = attribute[1].lower(), attribute.lastindex or 0
        value, start = attribute[group], attribute.start(group)
        if name in _OWN_ATTRIBUTES or name.startswith(("on", "aria-l")) or re.search(r"[{}<>\n]", value):
            continue
        cost = 0.7 if name in _NAMING_ATTRIBUTES else 1.1 if name.startswith("data-") else 1.8
        cost += 1.0 * bool(_GENERATED.match(value))
        stable = _STABLE_WORDS.match(value)
        stem = stable[0].rstrip() if stable else ""
        if (stem == value.rstrip() or name in _LAYOUT_ATTRIBUTES) and len(attribute[0]) <= _LONGEST_LITERAL:
            yield cost + 0.1 * value.count(" ") + 0.3 * (name == "id"), *attribute.span()
        first = stem.partition(" ")[0]
        if len(first) > 2 and name in _NAMING_ATTRIBUTES:
            yield cost + 0.15 * (first == value), attribute.start(), start + len(first)


def _text_before(markup: Markup, token: Token, at: int, label_cost: float) -> Iterator[DelimiterChoice]:
    written = markup.source.markup[token.start : at]
    line = written.rpartition("\n")[2] if markup.source.is_preformatted(at) else written
    # Marks and labels are tried outwards, as a value may begin before the text that an example gives.
    reach = len(written) - len(line[-_REACH:])
    for end in [mark.end() for mark in _PUNCTUATION.finditer(written, reach)][::-1][:4]:
        before = written[max(0, end - 24) : end]
        shift = end - len(before)
        if label := _LABEL_BEFORE.search(before):
            yield DelimiterChoice(
                label_cost, (_mark(token, written, shift + label.start(), shift + len(before.rstrip())),)
            )
        if mark := _MARK_BEFORE.search(before):
            yield DelimiterChoice(2.0, (_mark(token, written, shift + mark.start(2), shift + mark.end(2)),))
            if (mark[1] or mark[3][:1] == " ") and mark[2] != _SPACE:
                stop = mark.end(2) + (mark[3][:1] == " ")
                yield DelimiterChoice(1.9, (_mark(token, written, shift + mark.start(), shift + stop),))
    if "\n" in written and markup.source.is_preformatted(at):
        start = written.rindex("\n")
        indent = len(line) - len(line.lstrip(" \t\u3000"))
        for size in {1, 1 + indent, 2 + indent if line.strip()[:1] in "*-・○●■(（" and line.strip() else 1}:
            yield DelimiterChoice(1.5, (_mark(token, written, start, start + size),))
        if written[:start].endswith("\n"):
            yield DelimiterChoice(1.5, (_mark(token, written, start - 1, start + 1),))


def _text_after(markup: Markup, at: int, end: int) -> Iterator[DelimiterChoice]:
    token = Token(at, min(end, at + 600), "")
    written = markup.source.markup[token.start : token.end]
    for distance, mark in enumerate(list(_MARK_AFTER.finditer(written))[:4]):
        yield DelimiterChoice(2.0 + 0.1 * distance, (_mark(token, written, *mark.span(2)),))
        if (mark[1] or mark[3]) and mark[2] != _SPACE:
            yield DelimiterChoice(1.9 + 0.1 * distance, (_mark(token, written, *mark.span()),))
    if label := _LABEL_AFTER.search(written):
        yield DelimiterChoice(_LABEL_COST, (_mark(token, written, *label.span()),))
    if markup.source.is_preformatted(at):
        for line_end in list(re.finditer(r"\n\n?", written))[:3]:
            yield DelimiterChoice(1.4, (_mark(token, written, line_end.start(), line_end.start() + 1),))
            yield DelimiterChoice(1.5, (_mark(token, written, *line_end.span()),))

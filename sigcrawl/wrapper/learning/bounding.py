"""Learning heads and tails: of each COMMONDATA item, and of the region."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from sigcrawl.wrapper.applying import common_value
from sigcrawl.wrapper.delimiters import compile_delimiters
from sigcrawl.wrapper.learning import landmarks
from sigcrawl.wrapper.learning.judging import Judge
from sigcrawl.wrapper.learning.landmarks import Landmark, Mark
from sigcrawl.wrapper.matching import find_bounds
from sigcrawl.wrapper.notation import Bounds
from sigcrawl.wrapper.source import Span

_PLACES = 6
_MOST_COUNTED = 4
_COUNT_COST = 0.8
_TOKENS_TO_CAPTION = 6
_TOKENS_TO_BOUND = 60
_TRIALS = 8
_WORTH_HAVING = 0.9  # the cost of a head that is taken though the pages at hand could do without
_LEAST_AGREEMENT = 0.3
_SAYS_NOTHING = re.compile(r"</\w+>|<(?!h\d|address)\w+>?|\W+")


def learn_commondata(judges: list[Judge]) -> dict[str, Bounds]:
    """Only bounds that every page has, since a page that lacks one counts as drift."""
    judge = judges[0]
    wanted = judge.lesson.common
    learned: dict[str, Bounds] = {}
    read: dict[str, str] = {}
    for item in wanted:
        if judge.teaching.says(read, item, wanted):
            continue
        options = []
        for order, value in enumerate(islice(judge.locator.find(item, wanted, judge.page), _PLACES)):
            for cost, bounds in _around(judge, item, value):
                agreements = [_agreement(other, item, bounds) for other in judges]
                if min(agreements) > _LEAST_AGREEMENT:
                    options.append((8 * sum(agreements) / len(judges) - cost - 0.05 * order, bounds))
        if options:
            learned[item] = max(options, key=lambda option: option[0])[1]
            read[item] = _read(judge, item, learned[item])
    return learned


def _read(judge: Judge, item: str, bounds: Bounds) -> str:
    span = find_bounds(bounds, judge.source)
    return common_value(item, bounds, span, judge.source) if isinstance(span, Span) else ""


def _agreement(judge: Judge, item: str, bounds: Bounds) -> float:
    value, wanted = _read(judge, item, bounds), judge.lesson.common
    return judge.teaching.agreement(item, wanted, {item: value}) if item in wanted else float(bool(value))


def _around(judge: Judge, item: str, value: Span) -> Iterator[tuple[float, Bounds]]:
    outline = judge.outline
    index = outline.token_index(value.start)
    before = [token for token in outline.tokens[max(index - _TOKENS_TO_CAPTION, 0) : index] if not token.name]
    heads = [
        (landmark.cost + _COUNT_COST * (count - 1), landmark.marks[0], count)
        for landmark in landmarks.of_tokens(outline, before[-1:]) + landmarks.openers(outline, item, value, 0)
        if _can_be_head(landmark, item) and (count := _occurrence(judge, landmark.marks[0], 0))
    ]
    for cost, head, h_num in sorted(heads)[:5]:
        tails = [
            (closer.cost + _COUNT_COST * (count - 1), closer.marks[0].literal, count)
            for closer in landmarks.closers(outline, item, value, judge.page.end)
            if (count := _occurrence(judge, closer.marks[0], head.end))
        ]
        for more, tail, t_num in sorted(tails)[:4]:
            yield cost + more, Bounds(head.literal, tail, h_num, t_num)


def _can_be_head(landmark: Landmark, item: str) -> bool:
    """Any text passes for a venue, so no check would notice that some third paragraph had ceased to be it."""
    literal = landmark.marks[0].literal
    if item == "venue" and _SAYS_NOTHING.fullmatch(literal):
        return False
    return len(landmark.marks) == 1 or literal.startswith("<")


def _occurrence(judge: Judge, mark: Mark, start: int) -> int | None:
    """Which occurrence after `start` a mark is, if it is among the first few."""
    (delimiter,) = compile_delimiters([mark.literal])
    found = islice(delimiter.finditer(judge.source.folded, start), _MOST_COUNTED)
    return next((count for count, other in enumerate(found, 1) if other.end() > mark.start), None)


def learn_region(judges: list[Judge], hulls: list[Span], strays: Callable[[Bounds], list[int]]) -> Bounds:
    """The cheapest bounds around `hulls`, the records of each page, that keep out what is no record.

    `strays` gives where the first page has such things, when it is read within some bounds.
    """
    hull = hulls[0]

    def keeps_records(bounds: Bounds) -> bool:
        spans = (find_bounds(bounds, judge.source) for judge in judges)
        return all(isinstance(span, Span) and span.covers(h) for span, h in zip(spans, hulls, strict=True))

    def cheapest(options: list[Bounds], is_outside: Callable[[int], bool]) -> Bounds:
        counted: list[tuple[int, int, Bounds]] = []
        for bounds in islice(filter(keeps_records, options), _TRIALS):
            if not (count := sum(map(is_outside, strays(bounds)))):
                return bounds
            counted.append((count, len(counted), bounds))
        return min(counted)[2]

    found = strays(Bounds())
    after = max((at for at in found if at < hull.start), default=0)
    heads = [(_WORTH_HAVING, Bounds()), *_heads(judges[0], Span(after, hull.start), hull)]
    region = cheapest(_by_cost(heads), lambda at: at < hull.start)
    before = min((at for at in strays(region) if at >= hull.end), default=None)
    if before is None:
        return region
    tails = [(0.0, region), *_tails(judges[0], region, Span(hull.end, before), hull)]
    return cheapest(_by_cost(tails), lambda at: at >= hull.end)


def _by_cost(options: list[tuple[float, Bounds]]) -> list[Bounds]:
    return list(dict.fromkeys(bounds for _, bounds in sorted(options, key=lambda option: option[0])))


def _heads(judge: Judge, room: Span, hull: Span) -> Iterator[tuple[float, Bounds]]:
    """What holds all the records is likelier to be on every page than what merely precedes them."""
    outline = judge.outline
    holders = [outline.token_at(node.start) for node in outline.nesting.around(*hull).lineage()]
    index = outline.token_index(room.end)
    nearby = outline.tokens[max(index - _TOKENS_TO_BOUND, 0) : index][::-1]
    for tokens, extra, step in ((holders[:1], 0.0, 0.0), (holders[1:-1], 0.25, 0.04), (nearby, 0.6, 0.01)):
        for distance, token in enumerate(tokens):
            for landmark in landmarks.of_tokens(outline, [token]):
                mark = landmark.marks[0]
                if room.covers(Span(mark.start, mark.end)) and (count := _occurrence(judge, mark, 0)):
                    cost = landmark.cost + extra + step * distance + _COUNT_COST * (count - 1)
                    yield cost, Bounds(head=mark.literal, h_num=count)


def _tails(judge: Judge, region: Bounds, room: Span, hull: Span) -> Iterator[tuple[float, Bounds]]:
    """A tail is never counted, as the next page has another number of records."""
    outline = judge.outline
    holders = outline.nesting.around(*hull).lineage()
    ends = [outline.token_at(node.inner_end) for node in holders if node.parent]
    around_stray = landmarks.ancestors(outline, Span(room.end, room.end), most=20)[::-1]
    index = outline.token_index(room.start) + 1
    nearby = outline.tokens[index : index + _TOKENS_TO_BOUND]
    for tokens, extra in ((ends, -0.4), (around_stray, 0.0), (nearby, 0.4)):
        for distance, token in enumerate(token for token in tokens if room.start <= token.start <= room.end):
            for landmark in landmarks.of_tokens(outline, [token]):
                yield landmark.cost + extra + 0.02 * distance, replace(region, tail=landmark.marks[0].literal)

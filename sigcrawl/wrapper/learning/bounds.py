"""Learning heads and tails: of each COMMONDATA item, and of the region."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from sigcrawl.wrapper.applying import apply_to_source, common_value
from sigcrawl.wrapper.cards import RecordCards
from sigcrawl.wrapper.delimiters import compile_delimiters
from sigcrawl.wrapper.drift import record_rows
from sigcrawl.wrapper.learning import choices
from sigcrawl.wrapper.learning.choices import DelimiterChoice, Mark
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.matching import find_bounds
from sigcrawl.wrapper.notation import Bounds, Format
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


def learn_commondata(scorers: list[Scorer]) -> dict[str, Bounds]:
    """Only bounds that every page has, since a page that lacks one counts as drift."""
    scorer = scorers[0]
    wanted = scorer.given.common
    learned: dict[str, Bounds] = {}
    read: dict[str, str] = {}
    for item in wanted:
        if scorer.rules.is_implied(read, item, wanted):
            continue
        options = []
        for order, value in enumerate(islice(scorer.locator.find(item, wanted, scorer.page), _PLACES)):
            for cost, bounds in _around(scorer, item, value):
                agreements = [_agreement(other, item, bounds) for other in scorers]
                if min(agreements) > _LEAST_AGREEMENT:
                    options.append((8 * sum(agreements) / len(scorers) - cost - 0.05 * order, bounds))
        if options:
            learned[item] = max(options, key=lambda option: option[0])[1]
            read[item] = _read(scorer, item, learned[item])
    return learned


def _read(scorer: Scorer, item: str, bounds: Bounds) -> str:
    span = find_bounds(bounds, scorer.source)
    return common_value(item, bounds, span, scorer.source) if isinstance(span, Span) else ""


def _agreement(scorer: Scorer, item: str, bounds: Bounds) -> float:
    value, wanted = _read(scorer, item, bounds), scorer.given.common
    return scorer.rules.agreement(item, wanted, {item: value}) if item in wanted else float(bool(value))


def _around(scorer: Scorer, item: str, value: Span) -> Iterator[tuple[float, Bounds]]:
    markup = scorer.markup
    index = markup.token_index(value.start)
    before = [token for token in markup.tokens[max(index - _TOKENS_TO_CAPTION, 0) : index] if not token.name]
    captions = choices.of_token(markup, before[-1]) if before else []
    heads = [
        (choice.cost + _COUNT_COST * (count - 1), choice.marks[0], count)
        for choice in captions + choices.openers(markup, item, value, 0)
        if _can_be_head(choice, item) and (count := _occurrence(scorer, choice.marks[0], 0))
    ]
    for cost, head, h_num in sorted(heads)[:5]:
        tails = [
            (closer.cost + _COUNT_COST * (count - 1), closer.marks[0].literal, count)
            for closer in choices.closers(markup, item, value, scorer.page.end)
            if (count := _occurrence(scorer, closer.marks[0], head.end))
        ]
        for more, tail, t_num in sorted(tails)[:4]:
            yield cost + more, Bounds(head.literal, tail, h_num, t_num)


def _can_be_head(choice: DelimiterChoice, item: str) -> bool:
    """Any text passes for a venue, so no check would notice that some third paragraph had ceased to be it."""
    literal = choice.marks[0].literal
    if item == "venue" and _SAYS_NOTHING.fullmatch(literal):
        return False
    return len(choice.marks) == 1 or literal.startswith("<")


def _occurrence(scorer: Scorer, mark: Mark, start: int) -> int | None:
    """Which occurrence after `start` a mark is, if it is among the first few."""
    (delimiter,) = compile_delimiters([mark.literal])
    found = islice(delimiter.finditer(scorer.source.folded, start), _MOST_COUNTED)
    return next((count for count, other in enumerate(found, 1) if other.end() > mark.start), None)


def learn_region(format_: Format, scorers: list[Scorer], context_start: int) -> Bounds:
    """The cheapest bounds that hold the records of every page, and keep out what is none on the first."""
    read = {scorer: good for scorer in scorers if (good := scorer.evaluate(format_.patterns).good)}
    extents = {scorer: Span(good[0].start, good[-1].last_value_end) for scorer, good in read.items()}
    first = scorers[0]
    extent = extents[first] = Span(min(extents[first].start, context_start), extents[first].end)

    def unwanted(bounds: Bounds) -> list[int]:
        return [span.start for span in unwanted_spans(replace(format_, region=bounds), first)]

    def keeps_records(bounds: Bounds) -> bool:
        spans = ((find_bounds(bounds, scorer.source), own) for scorer, own in extents.items())
        return all(isinstance(span, Span) and span.covers(own) for span, own in spans)

    def cheapest(options: list[tuple[float, Bounds]], is_outside: Callable[[int], bool]) -> Bounds:
        by_cost = dict.fromkeys(bounds for _, bounds in sorted(options, key=lambda option: option[0]))
        counts = {}
        for bounds in islice(filter(keeps_records, by_cost), _TRIALS):
            counts[bounds] = sum(map(is_outside, unwanted(bounds)))
            if not counts[bounds]:
                break
        return min(counts, key=counts.__getitem__)

    after = max((at for at in unwanted(Bounds()) if at < extent.start), default=0)
    no_head = 0 if first.rules.STRUCTURE_VARIES else _WORTH_HAVING  # there the next page may lack any head
    heads = [(no_head, Bounds()), *_heads(first, Span(after, extent.start), extent)]
    region = cheapest(heads, lambda at: at < extent.start)
    before = min((at for at in unwanted(region) if at >= extent.end), default=None)
    if before is None:
        return region
    tails = [(0.0, region), *_tails(first, region, Span(extent.end, before), extent)]
    return cheapest(tails, lambda at: at >= extent.end)


def unwanted_spans(format_: Format, scorer: Scorer) -> list[Span]:
    """Where a format reads something wrong, or leaves what its drift check would take for a record."""
    application = apply_to_source(replace(format_, commondata={}), scorer.source)
    read, rows = {record.first_value for record in application.records}, record_rows(application)
    wrong = [match for match in scorer.evaluate(format_.patterns).bad if match.first_value in read]
    anchors = (
        next(scorer.markup.occurrences(anchor, span), span)
        for span, text in RecordCards(application).unread_texts()
        for anchor in scorer.checks.anchors(text, rows)
    )
    return sorted({*(Span(*match.gaps[match.pattern.lead]) for match in wrong), *anchors})


def _heads(scorer: Scorer, room: Span, extent: Span) -> Iterator[tuple[float, Bounds]]:
    """What holds all the records is likelier to be on every page than what merely precedes them."""
    markup = scorer.markup
    holders = [markup.token_at(node.start) for node in markup.nesting.around(*extent).lineage()]
    index = markup.token_index(room.end)
    nearby = markup.tokens[max(index - _TOKENS_TO_BOUND, 0) : index][::-1]
    for tokens, extra, step in ((holders[:1], 0.0, 0.0), (holders[1:-1], 0.25, 0.04), (nearby, 0.6, 0.01)):
        for distance, token in enumerate(tokens):
            for choice in choices.of_token(markup, token):
                mark = choice.marks[0]
                if room.covers(Span(mark.start, mark.end)) and (count := _occurrence(scorer, mark, 0)):
                    cost = choice.cost + extra + step * distance + _COUNT_COST * (count - 1)
                    yield cost, Bounds(head=mark.literal, h_num=count)


def _tails(scorer: Scorer, region: Bounds, room: Span, extent: Span) -> Iterator[tuple[float, Bounds]]:
    """A tail is never counted, as the next page has another number of records."""
    markup = scorer.markup
    holders = markup.nesting.around(*extent).lineage()
    ends = [markup.token_at(node.inner_end) for node in holders if node.parent]
    around_unwanted = choices.ancestors(markup, Span(room.end, room.end), most=20)[::-1]
    index = markup.token_index(room.start) + 1
    nearby = markup.tokens[index : index + _TOKENS_TO_BOUND]
    for tokens, extra in ((ends, -0.4), (around_unwanted, 0.0), (nearby, 0.4)):
        for distance, token in enumerate(token for token in tokens if room.start <= token.start <= room.end):
            for choice in choices.of_token(markup, token):
                yield choice.cost + extra + 0.02 * distance, replace(region, tail=choice.marks[0].literal)

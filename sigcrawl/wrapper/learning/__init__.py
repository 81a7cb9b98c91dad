"""Learning a format from pages and examples of their records. The miner takes no part.

1. `locating` finds each example's values in the source. Such a located example is a `Place`.
2. `candidates` lists the delimiters that could open and close each value.
3. `search` tries combinations of them, called `drafts`, and `scoring` applies each to the whole page.
4. `patterns` repeats that until every example is read, then for the records that `guesses` suspects.
5. `bounds` adds COMMONDATA and the region, `context` the headings and what to ignore, `extra_items` the rest.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from sigcrawl.errors import UnlearnableError
from sigcrawl.records import Kind
from sigcrawl.wrapper.applying import apply_to_source
from sigcrawl.wrapper.cards import Cards
from sigcrawl.wrapper.drift import record_rows
from sigcrawl.wrapper.learning.bounds import learn_commondata, learn_region
from sigcrawl.wrapper.learning.context import learn_context, learn_ignored
from sigcrawl.wrapper.learning.examples import ExamplePage
from sigcrawl.wrapper.learning.extra_items import ItemAdder
from sigcrawl.wrapper.learning.guesses import guess_places
from sigcrawl.wrapper.learning.patterns import PatternSet
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.matching import find_bounds
from sigcrawl.wrapper.notation import Bounds, Format, Row
from sigcrawl.wrapper.source import Span

_LEAST_SHARE_READ = 0.6
_SHARE_THAT_MEANS_ALL = 0.75


@dataclass(frozen=True, slots=True)
class Learned:
    format: Format
    unread: list[Row]  # the examples that it does not read as they are given


def learn(pages: list[ExamplePage], kind: Kind) -> Learned:
    """The first page has examples; the others need none. Raises `UnlearnableError`."""
    first = Scorer(pages[0], kind)
    scorers = [first, *(Scorer(page, kind, first) for page in pages[1:])]
    _require_places(first)
    pattern_set = _find_patterns(scorers)
    unread = _require_examples_read(pattern_set)
    for scorer in scorers:
        scorer.allow_more_effort()
    format_ = Format(kind, (), commondata=learn_commondata(scorers))
    format_, context_start = _with_context(format_, first)
    from_context = {item for pattern in format_.context for item in pattern.items}
    ItemAdder(pattern_set, [item for item in first.rules.EXTRA_ITEMS if item not in from_context]).extend()
    if first.rules.STRUCTURE_VARIES:
        pattern_set.loosen()
    format_ = _with_region(replace(format_, patterns=tuple(pattern_set.patterns)), scorers, context_start)
    if first.examples_are_all:
        unwanted = [
            span for span in _unwanted(format_, first, format_.region) if not first.is_in_example(span)
        ]
        ignored = learn_ignored(first, unwanted, first.evaluate(pattern_set.patterns).good)
        format_ = replace(format_, ignore=tuple(ignored))
    return Learned(format_, unread)


def _require_places(scorer: Scorer) -> None:
    examples, places = scorer.given.examples, scorer.places
    key, second = scorer.key_item, scorer.second_item
    if len(places) < _LEAST_SHARE_READ * len(examples):
        found = [place.example for place in places]
        lost = next((example for example in examples if example not in found), examples[-1])
        if next(scorer.markup.occurrences(lost[key], scorer.page), None):
            wanted = lost[second].replace("\n", ", ")
            raise UnlearnableError(
                f'the page has the {key} "{lost[key]}", but not the {second} "{wanted}" near it'
            )
        raise UnlearnableError(f'the {key} "{lost[key]}" is not in the text of the page')
    crossed = [pair for pair in pairwise(places) if pair[1].whole.start < pair[0].whole.end]
    if len(crossed) > (1 - _LEAST_SHARE_READ) * len(places):
        one, other = (place.example[key] for place in crossed[0])
        raise UnlearnableError(
            f'the fields of "{one}" and "{other}" alternate in the source, '
            "and a pattern reads one record at a time"
        )


def _find_patterns(scorers: list[Scorer]) -> PatternSet:
    pattern_set = _patterns_for_examples(scorers)
    for scorer in scorers:
        evaluation = scorer.evaluate(pattern_set.patterns)
        listed = len(evaluation.placed)
        scorer.examples_are_all = listed > 2 and listed > _SHARE_THAT_MEANS_ALL * len(evaluation.good)
    if any(scorer.examples_are_all and scorer.evaluate(pattern_set.patterns).bad for scorer in scorers):
        pattern_set.patterns = max(
            pattern_set.pruned(pattern_set.patterns),
            _patterns_for_examples(scorers).patterns,
            key=pattern_set.score,
        )
    for scorer in scorers:
        if not scorer.examples_are_all:
            guesses = guess_places(
                scorer, scorer.evaluate(pattern_set.patterns).good, scorers[0].places[0].key_first
            )
            scorer.add_guesses(guesses)
            pattern_set.read(scorer, guesses)
    return pattern_set


def _patterns_for_examples(scorers: list[Scorer]) -> PatternSet:
    pattern_set = PatternSet(scorers)
    for scorer in scorers:
        pattern_set.read(scorer, scorer.places)
    return pattern_set


def _require_examples_read(pattern_set: PatternSet) -> list[Row]:
    scorer = pattern_set.scorers[0]
    read = {id(place.example) for place in scorer.evaluate(pattern_set.patterns).placed}
    unread = [example for example in scorer.given.examples if id(example) not in read]
    if len(unread) > (1 - _LEAST_SHARE_READ) * len(scorer.given.examples):
        raise UnlearnableError(
            f"no delimiters set the {scorer.key_item} and the {scorer.second_item} apart in {len(unread)} of "
            f'{len(scorer.given.examples)} records, such as "{unread[0][scorer.key_item]}"'
        )
    return unread


def _with_context(format_: Format, scorer: Scorer) -> tuple[Format, int]:
    """Also where the first heading begins, which the region must take in."""
    found = (find_bounds(bounds, scorer.source) for bounds in format_.commondata.values())
    stated_once = [span for span in found if isinstance(span, Span)]
    start = scorer.page.end
    for item in scorer.rules.CONTEXT_ITEMS:
        patterns, first = learn_context(scorer, item, stated_once)
        format_, start = replace(format_, context=(*format_.context, *patterns)), min(start, first)
    return format_, start


def _with_region(format_: Format, scorers: list[Scorer], context_start: int) -> Format:
    read = [(scorer, good) for scorer in scorers if (good := scorer.evaluate(format_.patterns).good)]
    extents = [Span(good[0].start, good[-1].last_value_end) for _, good in read]
    extents[0] = Span(min(extents[0].start, context_start), extents[0].end)
    unwanted = partial(_unwanted, format_, scorers[0])
    region = learn_region(
        [scorer for scorer, _ in read], extents, lambda b: [span.start for span in unwanted(b)]
    )
    return replace(format_, region=region)


def _unwanted(format_: Format, scorer: Scorer, region: Bounds) -> list[Span]:
    """Where the format reads something wrong, or leaves what its drift check would take for a record."""
    application = apply_to_source(replace(format_, region=region, commondata={}), scorer.source)
    read = {record.first_value for record in application.records}
    wrong = [
        Span(*m.gaps[m.pattern.lead]) for m in scorer.evaluate(format_.patterns).bad if m.first_value in read
    ]
    rows = record_rows(application)
    anchors = (
        next(scorer.markup.occurrences(text, span), span)
        for span, unread in Cards(application).unread_texts()
        for text in scorer.checks.anchors(unread, rows)
    )
    return sorted({*wrong, *anchors})

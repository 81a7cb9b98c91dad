"""Learning a format from pages and examples of their records. The miner takes no part.

1. `locating` finds each example's values in the source. Such a located example is a `Place`.
2. `choices` lists the delimiters that could open and close each value.
3. `search` tries combinations of them, called `drafts`, and `scoring` applies each to the whole page.
4. `patterns` repeats that until every example is read, then for the records that `guesses` suspects.
5. `context` adds the headings and what to ignore, `extra_items` the other items, and `bounds` the rest.

`talks` and `offers` hold all that depends on the kind of record.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

from sigcrawl.errors import UnlearnableError
from sigcrawl.records import Kind
from sigcrawl.wrapper.learning.bounds import learn_commondata, learn_region, unwanted_spans
from sigcrawl.wrapper.learning.context import learn_context, learn_ignored
from sigcrawl.wrapper.learning.examples import ExamplePage
from sigcrawl.wrapper.learning.extra_items import ItemAdder
from sigcrawl.wrapper.learning.patterns import PatternSet
from sigcrawl.wrapper.learning.scoring import Scorer
from sigcrawl.wrapper.notation import Format, Row

_LEAST_SHARE_READ = 0.6


@dataclass(frozen=True, slots=True)
class Learned:
    format: Format
    unread: list[Row]  # the examples that it does not read as they are given


def learn(pages: list[ExamplePage], kind: Kind) -> Learned:
    """The first page has examples; the others need none. Raises `UnlearnableError`."""
    first = Scorer(pages[0], kind)
    scorers = [first, *(Scorer(page, kind, first) for page in pages[1:])]
    _require_places(first)
    pattern_set = PatternSet(scorers)
    pattern_set.find()
    unread = _require_examples_read(pattern_set)
    for scorer in scorers:
        scorer.allow_more_effort()
    commondata = learn_commondata(scorers)
    context, context_start = learn_context(first, commondata)
    from_context = {item for pattern in context for item in pattern.items}
    ItemAdder(pattern_set, [item for item in first.rules.EXTRA_ITEMS if item not in from_context]).extend()
    if first.rules.STRUCTURE_VARIES:
        pattern_set.loosen()
    format_ = Format(kind, tuple(pattern_set.patterns), commondata=commondata, context=tuple(context))
    format_ = replace(format_, region=learn_region(format_, scorers, context_start))
    if first.examples_are_all:
        unwanted = [span for span in unwanted_spans(format_, first) if not first.is_in_example(span)]
        format_ = replace(
            format_, ignore=learn_ignored(first, unwanted, first.evaluate(format_.patterns).good)
        )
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

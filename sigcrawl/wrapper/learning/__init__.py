"""Learning a format from pages and examples of their records.

The examples are located in the source; patterns are drafted from the landmarks around them and marked by
really applying them; records of other shapes are guessed; then come COMMONDATA, context, the further items,
the region and what to ignore. The miner takes no part, so this works where it fails.
"""

from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from sigcrawl.errors import UnlearnableError
from sigcrawl.records import Kind
from sigcrawl.wrapper.applying import apply_to_source
from sigcrawl.wrapper.drift import record_rows, unread_anchors
from sigcrawl.wrapper.learning.asides import learn_context, learn_ignored
from sigcrawl.wrapper.learning.bounding import learn_commondata, learn_region
from sigcrawl.wrapper.learning.covering import Cover
from sigcrawl.wrapper.learning.extending import Extender
from sigcrawl.wrapper.learning.guessing import guess_places
from sigcrawl.wrapper.learning.judging import Judge
from sigcrawl.wrapper.learning.lesson import Lesson, Row
from sigcrawl.wrapper.matching import find_bounds
from sigcrawl.wrapper.notation import Bounds, Format
from sigcrawl.wrapper.source import Span

_LEAST_SHARE_READ = 0.6
_SHARE_THAT_MEANS_ALL = 0.75


@dataclass(frozen=True, slots=True)
class Learned:
    format: Format
    unread: list[Row]  # the examples that it does not read as they are given


def learn(lessons: list[Lesson], kind: Kind) -> Learned:
    """The first lesson has examples; the others need none. Raises `UnlearnableError`."""
    first = Judge(lessons[0], kind)
    judges = [first, *(Judge(lesson, kind, first) for lesson in lessons[1:])]
    _require_places(first)
    cover = _find_patterns(judges)
    unread = _require_examples_read(cover)
    for judge in judges:
        judge.allow_more_effort()
    format_ = Format(kind, (), commondata=learn_commondata(judges))
    format_, context_start = _with_context(format_, first)
    from_context = {item for pattern in format_.context for item in pattern.items}
    Extender(cover, [item for item in first.teaching.EXTRA_ITEMS if item not in from_context]).extend()
    format_ = _with_region(replace(format_, patterns=tuple(cover.patterns)), judges, context_start)
    if first.examples_are_all:
        unwanted = [span for span in _strays(format_, first, format_.region) if not first.is_in_example(span)]
        ignored = learn_ignored(first, unwanted, first.mark(cover.patterns).good)
        format_ = replace(format_, ignore=tuple(ignored))
    return Learned(format_, unread)


def _require_places(judge: Judge) -> None:
    examples, places = judge.lesson.examples, judge.places
    key, second = judge.key_item, judge.second_item
    if len(places) < _LEAST_SHARE_READ * len(examples):
        found = [place.example for place in places]
        lost = next((example for example in examples if example not in found), examples[-1])
        if next(judge.outline.occurrences(lost[key], judge.page), None):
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


def _find_patterns(judges: list[Judge]) -> Cover:
    cover = _cover_examples(judges)
    for judge in judges:
        marking = judge.mark(cover.patterns)
        listed = len(marking.placed)
        judge.examples_are_all = listed > 2 and listed > _SHARE_THAT_MEANS_ALL * len(marking.good)
    if any(judge.examples_are_all and judge.mark(cover.patterns).bad for judge in judges):
        cover.patterns = max(cover.pruned(cover.patterns), _cover_examples(judges).patterns, key=cover.score)
    for judge in judges:
        if not judge.examples_are_all:
            guesses = guess_places(judge, judge.mark(cover.patterns).good, judges[0].places[0].key_first)
            judge.suppose(guesses)
            cover.read(judge, guesses)
    return cover


def _cover_examples(judges: list[Judge]) -> Cover:
    cover = Cover(judges)
    for judge in judges:
        cover.read(judge, judge.places)
    return cover


def _require_examples_read(cover: Cover) -> list[Row]:
    judge = cover.judges[0]
    read = {id(place.example) for place in judge.mark(cover.patterns).placed}
    unread = [example for example in judge.lesson.examples if id(example) not in read]
    if len(unread) > (1 - _LEAST_SHARE_READ) * len(judge.lesson.examples):
        raise UnlearnableError(
            f"no delimiters set the {judge.key_item} and the {judge.second_item} apart in {len(unread)} of "
            f'{len(judge.lesson.examples)} records, such as "{unread[0][judge.key_item]}"'
        )
    return unread


def _with_context(format_: Format, judge: Judge) -> tuple[Format, int]:
    """Also where the first heading begins, which the region must take in."""
    found = (find_bounds(bounds, judge.source) for bounds in format_.commondata.values())
    stated_once = [span for span in found if isinstance(span, Span)]
    start = judge.page.end
    for item in judge.teaching.CONTEXT_ITEMS:
        patterns, first = learn_context(judge, item, stated_once)
        format_, start = replace(format_, context=(*format_.context, *patterns)), min(start, first)
    return format_, start


def _with_region(format_: Format, judges: list[Judge], context_start: int) -> Format:
    read = [(judge, good) for judge in judges if (good := judge.mark(format_.patterns).good)]
    hulls = [Span(good[0].start, good[-1].last_value_end) for _, good in read]
    hulls[0] = Span(min(hulls[0].start, context_start), hulls[0].end)
    strays = partial(_strays, format_, judges[0])
    region = learn_region([judge for judge, _ in read], hulls, lambda b: [span.start for span in strays(b)])
    return replace(format_, region=region)


def _strays(format_: Format, judge: Judge, region: Bounds) -> list[Span]:
    """Where the format reads something wrong, or leaves what its drift check would take for a record."""
    application = apply_to_source(replace(format_, region=region, commondata={}), judge.source)
    read = {record.first_value for record in application.records}
    wrong = [Span(*m.gaps[m.pattern.lead]) for m in judge.mark(format_.patterns).bad if m.first_value in read]
    rows = record_rows(application)
    anchors = (
        next(judge.outline.occurrences(text, span), span) for span, text in unread_anchors(application, rows)
    )
    return sorted({*wrong, *anchors})

"""The shapes that a talk can take, and the search for the page's best reading in them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sigcrawl.miner.lines import HEADINGS
from sigcrawl.miner.sequence import Grammar, Move, best_reading
from sigcrawl.talks.candidates import Candidate
from sigcrawl.talks.evidence import SURE, WEAKEST
from sigcrawl.talks.titles import goes_on, is_translation, is_unfinished

_RECORD = -3.0  # what a talk must outweigh
_OTHER_ORDER = -1.3  # a page seldom changes between title first and people first
_INTRODUCED = 0.8
_INTERRUPTED = -3.5  # a serial number or a time inside a talk
_SKIP = -2.5
_SKIP_NAMED = -0.6
_ONE_LINE = 4.0  # for a title and people that share a line
_FULL_LINE = 55  # bytes of UTF-8, past which a line may have been wrapped
_SEPARATORS = ",，、・;；"


def _openings(title_first: float, people_first: float) -> dict[str, Move]:
    return {
        "open title": Move("title", title_first, opens=True),
        "open title_people": Move("title, people", title_first, opens=True),
        "open people": Move("people", people_first, opens=True),
        "open affiliation": Move("affiliation", people_first - 1.5, opens=True),
        "open people_title": Move("people, title", people_first, opens=True),
    }


_AFTER_TITLE_FIRST = {"other": Move("after title first"), **_openings(0.0, _OTHER_ORDER)}
_AFTER_PEOPLE_FIRST = {"other": Move("after people first"), **_openings(_OTHER_ORDER, 0.0)}
_GRAMMAR = Grammar(
    moves={
        "after title first": _AFTER_TITLE_FIRST,
        "title": {
            "more title": Move("title"),
            "skip": Move("title, aside"),
            "affiliation": Move("title, affiliation", -0.5),
            "people": Move("title, people"),
            "more title_people": Move("title, people"),
        },
        "title, aside": {"skip": Move("title, aside"), "people": Move("title, people")},
        "title, affiliation": {"people": Move("title, people")},
        "title, people": {
            **_AFTER_TITLE_FIRST,
            "more people": Move("title, people"),
            "affiliation": Move("title, people"),
        },
        "after people first": _AFTER_PEOPLE_FIRST,
        "affiliation": {"people": Move("people"), "people_title": Move("people, title")},
        "people": {
            "more people": Move("people"),
            "affiliation": Move("people"),
            "skip": Move("people, aside"),
            "title": Move("people, title"),
            "more people_title": Move("people, title"),
        },
        "people, aside": {"skip": Move("people, aside"), "title": Move("people, title")},
        "people, title": {
            **_AFTER_PEOPLE_FIRST,
            "further title": Move("people, title"),
            "affiliation": Move("people, title", -0.3),
        },
    },
    start=("after title first", "after people first"),
    complete=frozenset(("after title first", "after people first", "title, people", "people, title")),
)


@dataclass(slots=True, eq=False)
class Record:
    members: list[tuple[str, Candidate]] = field(default_factory=list)  # each with one of ROLES, or "skip"
    score: float = 0.0


class _Place(NamedTuple):
    before: Candidate
    own: Candidate
    after: Candidate


def find_records(candidates: list[Candidate]) -> list[Record]:
    options = [
        _options(_Place(candidates[at - 1], candidate, candidates[(at + 1) % len(candidates)]))
        for at, candidate in enumerate(candidates)
    ]
    records: list[Record] = []
    for candidate, offered, step in zip(candidates, options, best_reading(options, _GRAMMAR), strict=True):
        if step.opens:
            records.append(Record())
        if step.role != "other":
            records[-1].members.append((step.role.split()[-1], candidate))
            records[-1].score += offered[step.role] if step.role != "more people" else 0.0
    return records


def _options(place: _Place) -> dict[str, float]:
    candidate = place.own
    starts_anew = _INTERRUPTED * (candidate.serial or candidate.timed) + -1.0 * candidate.announced
    if candidate.piece.day and candidate.piece.field != "time":
        starts_anew += _INTERRUPTED
    adds = candidate.cohesion + starts_anew
    # A time may well stand between a title and its people, unless it starts a line of its own kind.
    completes = adds if candidate.serial or candidate.piece.time else candidate.cohesion + starts_anew / 2.5
    aside = candidate.column or (
        candidate.field and (candidate.field != "officials" or place.after.field == "people")
    )
    options = {"other": 0.0, "skip": min(completes, 0.0) + (_SKIP_NAMED if aside else _SKIP)}
    if candidate.scores is None:
        return options
    opening = _RECORD + _INTRODUCED * candidate.introduced
    title, people, affiliation, title_people, people_title = candidate.scores
    if title > WEAKEST:
        options["open title"] = title + opening
        options["title"] = title + completes
    if max(title, title_people) > WEAKEST and place.before.scores:
        goes_on = adds + 2 * min(candidate.cohesion + 0.3, 0.0) + _title_goes_on(place)
        # The end of a title need not look like one, so long as it looks like nothing else.
        fragment = (
            goes_on
            + min(title + 2.5, 0.0)
            - max(people, affiliation, title_people + 1, people_title + 1, 0.0)
        )
        options["further title"] = fragment
        options["more title"] = fragment + 0.7 * min(max(title - place.before.scores[0], 0.0), 2.5)
        options["more title_people"] = goes_on + _people_after_fragment(candidate) - max(people + 1, 0.0)
    if people > WEAKEST:
        options["open people"] = people + opening
        options["people"] = people + completes
        options["more people"] = min(people, SURE) + adds + _people_go_on(place)
    if affiliation > WEAKEST:
        options["open affiliation"] = min(affiliation, 2.0) + opening
        options["affiliation"] = min(affiliation, 2.0) + min(adds, 0.6) - 0.6
    if title_people > WEAKEST:
        options["open title_people"] = title_people + opening + _ONE_LINE
    if people_title > WEAKEST:
        options["open people_title"] = people_title + opening + _ONE_LINE
        options["people_title"] = people_title + completes + SURE
        options["more people_title"] = people_title + adds + SURE + _people_go_on(place)
    return options


def _people_after_fragment(candidate: Candidate) -> float:
    split = candidate.splits[0]
    return min(split.people_score, SURE) + split.joint + 0.5 if split else WEAKEST * 3


def _title_goes_on(place: _Place) -> float:
    first, second = place.before.piece, place.own.piece
    closed = first.text[-1] in "」』" and first.text[0] in "「『" and not goes_on(second.whole)
    if (
        place.own.field
        or first.struck != second.struck
        or (closed and not is_translation(first.text, second.text))
    ):
        return -7.0
    score = -1.8 + 0.5 * place.before.serial
    if is_unfinished(first.text) or goes_on(second.whole):
        score += 2.6 if second.line.place or second.line.label == first.line.label else 1.6
    elif is_translation(first.text, second.text):
        score += 1.2
    if second.line.place and first.line.label == second.line.label:
        after = place.after
        closes = (
            after.introduced
            or after.cohesion < 1
            or after.field
            or (after.scores and max(after.scores[1:4]) > 0)
        )
        score += (
            1.3 if len(first.whole.encode()) > _FULL_LINE and (closes or is_unfinished(second.text)) else 0.0
        )
    elif second.line.place:
        score -= 0.5
    return score


def _people_go_on(place: _Place) -> float:
    first, second = place.before.piece, place.own.piece
    if first.whole.endswith((*_SEPARATORS, " and")) or second.whole.startswith((*_SEPARATORS, "and ")):
        return 0.5
    if second.line.place and len(first.whole.encode()) > _FULL_LINE and first.text[-1] not in ")）":
        return 0.0
    return -3.2 if second.line.tag in HEADINGS else -2.1

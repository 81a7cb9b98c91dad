"""The shapes that a talk can take, and the search for the page's best reading in them."""

from dataclasses import dataclass, field

from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.continuations import (
    FAR_APART,
    Neighbours,
    ends_row,
    fills_cell,
    in_one_row,
    people_go_on,
    title_goes_on,
)
from sigcrawl.talks.search.evidence import WEAKEST
from sigcrawl.talks.search.viterbi import OTHER, Grammar, Move, best_reading
from sigcrawl.talks.search.weights import weights

_OTHER_ORDER = -1.0  # a page seldom changes between title first and people first
_LEAST_PEOPLE = -1.5
_LEAST_MEMBER = -2.4
_REACH = 5


def _openings(title_first: float, people_first: float) -> dict[str, Move]:
    return {
        "open title": Move("title", title_first),
        "open title_people": Move("title, people", title_first),
        "open people": Move("people", people_first),
        "open affiliation": Move("affiliation", people_first - 1.5),
        "open people_title": Move("people, title", people_first),
    }


_AFTER_TITLE_FIRST = {OTHER: Move("after title first"), **_openings(0.0, _OTHER_ORDER)}
_AFTER_PEOPLE_FIRST = {OTHER: Move("after people first"), **_openings(_OTHER_ORDER, 0.0)}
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
        "affiliation": {
            "people": Move("people"),
            "people_title": Move("people, title"),
            "beside title": Move("title"),
        },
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
            "coauthors": Move("people, title"),
            "affiliation": Move("people, title", -0.3),
        },
    },
    start=("after title first", "after people first"),
)
_ROLE_OF = {move: move.split()[-1] for moves in _GRAMMAR.moves.values() for move in moves} | {
    "coauthors": "people"
}


@dataclass(slots=True, eq=False)
class TalkRecord:
    members: list[tuple[str, Candidate]] = field(default_factory=list)  # each with one of ROLES, or "skip"
    score: float = 0.0
    shared: list[tuple[str, Candidate]] = field(
        default_factory=list
    )  # members of a talk above, in tall cells


def find_records(candidates: list[Candidate]) -> list[TalkRecord]:
    last = len(candidates) - 1
    options = {
        at: _options(Neighbours(candidates[at - 1], candidates[at], candidates[at + 1 if at < last else 0]))
        for at in _near_people(candidates)
    }
    records: list[TalkRecord] = []
    for at, move in best_reading(options, _GRAMMAR):
        if move.startswith("open"):
            records.append(TalkRecord())
        record, role = records[-1], _ROLE_OF[move]
        # A long list of people is no better a talk than a short one.
        if role not in ("people", "affiliation") or not any(role in taken for taken, _ in record.members):
            record.score += options[at][move]
        record.members.append((role, candidates[at]))
    return records


def _near_people(candidates: list[Candidate]) -> list[int]:
    """The places of the lines that may be in a talk, since one near them may name its people."""
    near = set[int]()
    for at, candidate in enumerate(candidates):
        if (scores := candidate.scores) and max(scores[1], scores[3], scores[4]) > _LEAST_PEOPLE:
            near.update(range(max(at - _REACH, 0), min(at + _REACH + 1, len(candidates))))
    return sorted(near)


def _options(place: Neighbours) -> dict[str, float]:
    """Each role that the candidate can take, in the grammar's words, with its score."""
    candidate = place.own
    piece = candidate.piece
    bond = (
        weights.cohesion if candidate.cohesion > 0 else weights.separation
    ) * candidate.cohesion + weights.announced_between * candidate.announced
    if piece.day and piece.field != "time":
        bond += weights.interrupted
    adds = bond + weights.interrupted * (candidate.serial or candidate.timed)
    # A time on a line of its own may well stand between a title and its people.
    completes = adds if candidate.serial or piece.time else bond + weights.time_between * candidate.timed
    is_aside = (
        candidate.column
        or (piece.line.cell and fills_cell(place))
        or candidate.field not in ("", "officials")
        or (candidate.field and place.after.field == "people")
    )
    options = {OTHER: 0.0}
    if candidate.cohesion > FAR_APART:
        options["skip"] = min(completes, 0.0) + (weights.skip_named if is_aside else weights.skip)
    if candidate.scores is None:
        return options
    opening = (
        weights.record
        + weights.introduced * candidate.introduced
        + weights.at_edge * (candidate.cohesion < 0)
    )
    title, _, _, title_people, _ = candidate.scores
    if place.after.field == "officials" and place.after.cohesion >= 1:
        title += weights.chaired
    if title > WEAKEST:
        options["open title"] = title + opening
        options["title"] = title + completes
        if piece.line.cell and in_one_row(place.before, candidate):
            options["beside title"] = title + completes
    before = place.before.scores
    if max(title, title_people) > WEAKEST and adds > -1.5 and before and _may_end_in_title(before):
        options |= _title_continuations(place, candidate.scores, adds)
    return options | _people_options(place, candidate.scores, opening, completes, adds)


def _people_options(
    place: Neighbours, scores: list[float], opening: float, completes: float, adds: float
) -> dict[str, float]:
    """The last three are what it gains if it opens a talk, gives it its other half, or only adds to it."""
    _, people, affiliation, title_people, people_title = scores
    options = {}
    if people > _LEAST_MEMBER:
        options["open people"] = people + opening
        options["people"] = people + completes
        options["more people"] = min(people, weights.sure) + adds + people_go_on(place)
        if place.own.coauthors or ends_row(place):
            options["coauthors"] = min(people, weights.sure) + adds
    if affiliation > (_LEAST_MEMBER if place.own.cohesion > FAR_APART else 0.0):
        options["open affiliation"] = min(affiliation, 2.0) + opening
        options["affiliation"] = min(affiliation, 2.0) + min(adds, 0.6) + weights.affiliation
    if title_people > WEAKEST:
        options["open title_people"] = title_people + opening + weights.one_line
    if people_title > WEAKEST:
        options["open people_title"] = people_title + opening + weights.one_line
        options["people_title"] = people_title + completes + weights.sure
        options["more people_title"] = people_title + adds + weights.sure + people_go_on(place)
    return options


def _may_end_in_title(scores: list[float]) -> bool:
    return max(scores[0], scores[-1]) > WEAKEST


def _title_continuations(place: Neighbours, scores: list[float], bond: float) -> dict[str, float]:
    title, people, affiliation, title_people, people_title = scores
    goes_on = bond + 2 * min(place.own.cohesion + 0.3, 0.0) + title_goes_on(place)
    # The end of a title need not look like one, so long as it looks like nothing else.
    fragment = (
        goes_on + min(title + 2.5, 0.0) - max(people, affiliation, title_people + 1, people_title + 1, 0.0)
    )
    # Where the title comes first, the better of its lines speaks for both.
    lead = title - place.before.scores[0] if place.before.scores else 0.0
    if place.own.field == "title":
        fragment = goes_on + weights.sure
    options = {"further title": fragment, "more title": fragment + 0.7 * min(max(lead, 0.0), 2.5)}
    if split := place.own.splits[0]:
        reads_whole = people_score(place.own.piece.text) > split.people_score - 0.5
        ending = min(split.people_score, weights.sure) + split.joint + 0.5
        options["more title_people"] = goes_on + ending - max(people + 1, 0.0) * reads_whole
    return options

"""The shapes that a talk can take, and the search for the page's best reading in them."""

from dataclasses import dataclass, field

from sigcrawl.miner.sequence import Grammar, Move, best_reading
from sigcrawl.talks.evidence import ROLES, Candidate
from sigcrawl.talks.titles import goes_on, is_translation, is_unfinished

_RECORD = -3.0  # what a talk must outweigh
_OTHER_ORDER = -1.3  # a page seldom changes between title first and people first
_INTRODUCED = 0.8
_INTERRUPTED = -3.5  # a serial number or a time inside a talk
_SKIP = -2.5
_SKIP_NAMED = -0.6
_WEAKEST = -3.5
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
            "more title": Move("people, title"),
            "affiliation": Move("people, title", -1.0),
        },
    },
    start=("after title first", "after people first"),
    complete=frozenset(("after title first", "after people first", "title, people", "people, title")),
)


@dataclass(slots=True, eq=False)
class Record:
    members: list[tuple[str, Candidate]] = field(default_factory=list)  # each with one of ROLES, or "skip"
    score: float = 0.0


def find_records(candidates: list[Candidate]) -> list[Record]:
    options = [_options(candidate, candidates[at - 1]) for at, candidate in enumerate(candidates)]
    records: list[Record] = []
    for candidate, offered, step in zip(candidates, options, best_reading(options, _GRAMMAR), strict=True):
        if step.opens:
            records.append(Record())
        if step.role != "other":
            records[-1].members.append((step.role.split()[-1], candidate))
            records[-1].score += offered[step.role]
    return records


def _options(candidate: Candidate, before: Candidate) -> dict[str, float]:
    piece = candidate.piece
    bound = candidate.cohesion
    if candidate.numbered:
        in_row = candidate.cohesion >= 1 and piece.line.cell is not before.piece.line.cell
        bound += _INTERRUPTED if piece.serial or (candidate.timed and not in_row and piece.time) else -1.0
    if piece.day and piece.field != "time":
        bound += _INTERRUPTED
    options = {
        "other": 0.0,
        "skip": min(bound, 0.0) + (_SKIP_NAMED if candidate.field or candidate.column else _SKIP),
    }
    if candidate.scores is None:
        return options
    opening = _RECORD + (_INTRODUCED if candidate.numbered else 0.0)
    for role, score in zip(ROLES, candidate.scores, strict=True):
        if score < _WEAKEST:
            continue
        both = "_" in role
        options[f"open {role}"] = score + opening + (4.0 if both else 0.0)
        options[role] = score + bound + (3.0 if both else 0.0)
        if role == "affiliation":
            options[role] = min(score, 2.0) + min(bound, 0.6) - 0.6
        elif role.startswith("title"):
            options[f"more {role}"] = options[role] + _title_goes_on(before, candidate)
        else:
            options[f"more {role}"] = options[role] + _people_go_on(before, candidate)
    return options


def _title_goes_on(before: Candidate, candidate: Candidate) -> float:
    first, second = before.piece, candidate.piece
    if (
        candidate.field
        or first.struck != second.struck
        or first.text[-1] in "」』"
        and not goes_on(second.text)
    ):
        return -7.0
    score = -3.9
    if is_unfinished(first.text) or goes_on(second.text) or second.bullet in tuple("-－―—~〜～"):
        score += 3.0
    elif is_translation(first.text, second.text):
        score += 1.2
    if first.line.runs[0].block == second.line.runs[0].block and first.line.label == second.line.label:
        score += 1.2 if len(first.whole.encode()) > 55 else 0.0
    return score


def _people_go_on(before: Candidate, candidate: Candidate) -> float:
    first, second = before.piece, candidate.piece
    if first.whole[-1] in _SEPARATORS or second.whole[0] in _SEPARATORS or first.text.endswith(" and"):
        return 0.5
    return -2.4

"""The shapes that a talk can take, and the search for the page's best reading in them."""

from dataclasses import dataclass

from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.continuations import FAR_APART, in_one_row, is_full, people_go_on, title_goes_on
from sigcrawl.talks.search.evidence import WEAKEST
from sigcrawl.talks.search.line_scores import SURE

# What the shape of a talk adds to its lines' own scores, in log-odds.
_TALK = -3.0  # what a talk must outweigh
_ONE_LINE = 3.5  # its title and people share a line
_INTRODUCED = 0.8  # a serial number, a time or a word such as 招待講演 opens it
_AT_EDGE = 0.3  # it opens where the markup breaks
_BOUND = 0.7  # times the markup's cohesion between its lines, where that binds them
_PARTED = 1.3  # and where it parts them
_CHAIRED = -1.5  # a chair follows its title, as one follows a session's
_INTERRUPTED = -3.5  # a serial number or a time stands inside it
_TIME_BETWEEN = -1.7
_ANNOUNCED_BETWEEN = -1.0
_SKIP = -2.5  # other text stands between its title and its people
_SKIP_NAMED = -0.6  # that text has a field name or a cell of its own
_AFFILIATION_LINE = -0.6  # a line of affiliations
_OTHER_ORDER = -1.0  # a page seldom changes between title first and people first

_LEAST_PEOPLE = -1.5
_LEAST_MEMBER = -2.4
_LEAST_OPENING_PLACE = -1.2
_REACH = 5  # how far a talk's lines may stand from its people
_BEAM = 6.5  # a reading this far behind the best never catches up in practice

# A talk's state says what it has so far. Each move is a line's role, the state after it, and its cost.
_TITLE_FIRST, _PEOPLE_FIRST = "title, people", "people, title"  # the two states of a whole talk
_MOVES = {
    "title": (
        ("more title", "title", 0.0),
        ("skip", "title, aside", 0.0),
        ("affiliation", "title, affiliation", -0.5),
        ("people", _TITLE_FIRST, 0.0),
        ("more title_people", _TITLE_FIRST, 0.0),
    ),
    "title, aside": (("skip", "title, aside", 0.0), ("people", _TITLE_FIRST, 0.0)),
    "title, affiliation": (("people", _TITLE_FIRST, 0.0),),
    _TITLE_FIRST: (("more people", _TITLE_FIRST, 0.0), ("affiliation", _TITLE_FIRST, 0.0)),
    "affiliation": (
        ("people", "people", 0.0),
        ("people_title", _PEOPLE_FIRST, 0.0),
        ("beside title", "title", 0.0),
    ),
    "people": (
        ("more people", "people", 0.0),
        ("affiliation", "people", 0.0),
        ("skip", "people, aside", 0.0),
        ("title", _PEOPLE_FIRST, 0.0),
        ("more people_title", _PEOPLE_FIRST, 0.0),
    ),
    "people, aside": (("skip", "people, aside", 0.0), ("title", _PEOPLE_FIRST, 0.0)),
    _PEOPLE_FIRST: (
        ("further title", _PEOPLE_FIRST, 0.0),
        ("coauthor people", _PEOPLE_FIRST, 0.0),
        ("affiliation", _PEOPLE_FIRST, -0.3),
    ),
}

# A reading's last step: its total, the line, the line's role and score, and the step before.
_Step = tuple[float, Candidate | None, str, float, "_Step | None"]
_Live = dict[str, _Step]  # the best reading that ends in each state


@dataclass(slots=True, eq=False)
class TalkRecord:
    members: list[tuple[str, Candidate]]  # each with one of ROLES, or "skip"
    score: float
    shared: list[tuple[str, Candidate]]  # members of a talk above, in tall cells


def find_records(candidates: list[Candidate]) -> list[TalkRecord]:
    """The Viterbi path through the lines, as the talks on it."""
    start: _Step = (0.0, None, "", 0.0, None)
    title_first = people_first = start  # the best readings with no talk unfinished, by their last one's order
    live: _Live = {}
    near = _near_people(candidates)
    for at, line in enumerate(candidates):
        if at not in near or not (live or line.scores):
            live = {}
            continue
        before, after = candidates[at - 1], candidates[at + 1 - len(candidates)]
        floor = (title_first if title_first[0] > people_first[0] else people_first)[0] - _BEAM
        following = _continued(live, _options(before, line, after, live), line, floor) if live else {}
        for role, state, score, cost in _openings(line, after):
            same, other = (title_first, people_first) if state[:5] == "title" else (people_first, title_first)
            step, total = same, same[0]
            if other[0] + _OTHER_ORDER > total:
                step, total = other, other[0] + _OTHER_ORDER
            total += score + cost
            if total > (following[state][0] if state in following else floor):
                following[state] = total, line, role, score, step
        live = following
        if _TITLE_FIRST in live and live[_TITLE_FIRST][0] > title_first[0]:
            title_first = live[_TITLE_FIRST]
        if _PEOPLE_FIRST in live and live[_PEOPLE_FIRST][0] > people_first[0]:
            people_first = live[_PEOPLE_FIRST]
    return _records(title_first if title_first[0] >= people_first[0] else people_first)


def _continued(live: _Live, options: dict[str, float], line: Candidate, floor: float) -> _Live:
    following: _Live = {}
    for state, step in live.items():
        for role, target, cost in _MOVES[state]:
            if role in options:
                total = step[0] + options[role] + cost
                if total > (following[target][0] if target in following else floor):
                    following[target] = total, line, role, options[role], step
    return following


def _records(last: _Step) -> list[TalkRecord]:
    steps = []
    while last[1] and last[4]:
        steps.append((last[1], last[2], last[3]))
        last = last[4]
    records: list[TalkRecord] = []
    counted = ""
    for line, move, score in reversed(steps):
        kind, _, role = move.rpartition(" ")
        if kind == "open":
            records.append(TalkRecord([], 0.0, []))
            counted = ""
        # A long list of people is no better a talk than a short one.
        if role not in ("people", "affiliation") or role not in counted:
            records[-1].score += score
        records[-1].members.append((role, line))
        counted += role
    return records


def _near_people(candidates: list[Candidate]) -> set[int]:
    """The places of the lines that may be in a talk, since one near them may name its people."""
    near = set[int]()
    for at, candidate in enumerate(candidates):
        scores = candidate.scores
        if scores and (scores[1] > _LEAST_PEOPLE or scores[3] > _LEAST_PEOPLE or scores[4] > _LEAST_PEOPLE):
            near.update(range(at - _REACH, at + _REACH + 1))
    return near


def _openings(line: Candidate, after: Candidate) -> list[tuple[str, str, float, float]]:
    """The roles in which the line can open a talk, each with the state after it, its score and its cost."""
    if line.scores is None:
        return []
    title, people, affiliation, title_people, people_title = line.scores
    title += _CHAIRED * (after.field == "officials" and after.cohesion >= 1)
    opening = _TALK + _INTRODUCED * line.introduced + _AT_EDGE * (line.cohesion < 0)
    openings = []
    if title > WEAKEST:
        openings.append(("open title", "title", title + opening, 0.0))
    if people > _LEAST_MEMBER:
        openings.append(("open people", "people", people + opening, 0.0))
    if affiliation > (_LEAST_OPENING_PLACE if line.cohesion > FAR_APART else 0.0):
        openings.append(("open affiliation", "affiliation", min(affiliation, 2.0) + opening, -1.5))
    if title_people > WEAKEST:
        openings.append(("open title_people", _TITLE_FIRST, title_people + opening + _ONE_LINE, 0.0))
    if people_title > WEAKEST:
        openings.append(("open people_title", _PEOPLE_FIRST, people_title + opening + _ONE_LINE, 0.0))
    return openings


def _options(before: Candidate, line: Candidate, after: Candidate, live: _Live) -> dict[str, float]:
    """Each role that the line can take within a talk, in the grammar's words, with its score."""
    piece, cohesion = line.piece, line.cohesion
    # What it gains if it gives a talk its other half, and if it only adds to one.
    completes = cohesion * (_BOUND if cohesion > 0 else _PARTED)
    completes += _INTERRUPTED if piece.day and piece.field != "time" else 0.0
    adds = completes
    if line.introduced:
        completes += _ANNOUNCED_BETWEEN * line.announced
        adds = completes + _INTERRUPTED * (line.serial or line.timed)
        # A time on a line of its own may well stand between a title and its people.
        completes = adds if line.serial or piece.time else completes + _TIME_BETWEEN * line.timed
    options = {}
    if cohesion > FAR_APART:
        is_aside = (
            line.column
            or (line.field and (line.field != "officials" or after.field == "people"))
            or (piece.line.cell and in_one_row(before, line) and in_one_row(line, after))
        )
        options["skip"] = (_SKIP_NAMED if is_aside else _SKIP) + (completes < 0) * completes
    if line.scores is None:
        return options
    title, people, affiliation, title_people, people_title = line.scores
    title += _CHAIRED * (after.field == "officials" and after.cohesion >= 1)
    if title > WEAKEST:
        options["title"] = title + completes
        if "affiliation" in live and in_one_row(before, line):
            options["beside title"] = title + completes
    if adds > -1.5 and ("title" in live or _PEOPLE_FIRST in live) and max(title, title_people) > WEAKEST:
        options |= _more_title(before, line, after, adds)
    if people > _LEAST_MEMBER:
        options["people"] = people + completes
        if "people" in live or _TITLE_FIRST in live:
            options["more people"] = min(people, SURE) + adds + people_go_on(before, line)
        if _PEOPLE_FIRST in live and (line.coauthors or (after.cohesion < 0.5 and in_one_row(before, line))):
            options["coauthor people"] = min(people, SURE) + adds
    if affiliation > _LEAST_MEMBER and cohesion > FAR_APART and not _has_its_places(before, line):
        options["affiliation"] = min(affiliation, 2.0) + min(adds, 0.6) + _AFFILIATION_LINE
    if people_title > WEAKEST:
        options["people_title"] = people_title + completes + SURE
        options["more people_title"] = people_title + adds + SURE + people_go_on(before, line)
    return options


def _has_its_places(before: Candidate, line: Candidate) -> bool:
    """The people of the block before have their affiliations, so an organisation here is something else."""
    is_people = line.cohesion <= 0 and not line.field and before.scores and before.scores[1] > SURE
    return bool(is_people) and all(name.affiliation for name in read_people(before.piece.text).names)


def _more_title(before: Candidate, line: Candidate, after: Candidate, bond: float) -> dict[str, float]:
    assert line.scores is not None
    if not before.scores or (before.scores[0] <= WEAKEST and before.scores[4] <= WEAKEST):
        return {}
    title, people, affiliation, title_people, people_title = line.scores
    goes_on = bond + 2 * min(line.cohesion + 0.3, 0.0) + title_goes_on(before, line, after)
    # The end of a title need not look like one, so long as it looks like nothing else.
    rival = max(people, affiliation, title_people + 1, people_title + 1, 0.0)
    fragment = goes_on + (SURE if line.field == "title" else min(title + 2.5, 0.0) - rival)
    # Where the title comes first, the better of its lines speaks for both.
    lead = min(max(title - before.scores[0], 0.0), 2.5)
    options = {"further title": fragment, "more title": fragment + 0.7 * lead}
    if split := line.splits[0]:
        reads_whole = people_score(line.piece.text) > split.people_score - 0.5
        ending = min(split.people_score, SURE) + split.joint + (0.5 if is_full(before) else -0.5)
        options["more title_people"] = goes_on + ending - max(people + 1, 0.0) * reads_whole
    return options

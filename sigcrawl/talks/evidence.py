"""How well each candidate would serve in each role: by its own text, and by the rest of its label."""

import re

from sigcrawl.miner.roles import label_opinions
from sigcrawl.talks import footnotes
from sigcrawl.talks.affiliations import affiliation_score
from sigcrawl.talks.candidates import Candidate
from sigcrawl.talks.people import people_score, read_people
from sigcrawl.talks.splitting import Split, best_splits
from sigcrawl.talks.titles import is_citation, is_prose, title_score

ROLES = ("title", "people", "affiliation", "title_people", "people_title")
WEAKEST = -3.5  # a role that scores less is not considered
SURE = 3.0  # no single piece of evidence counts for more

_NEVER = -9.0
_NAMED = 3.5  # a field's name, such as 題目
_COLUMN = 2.0  # the same as a column's heading
_LABEL = 1.6
_OFF_PROGRAM = -4.0
_IN_PROSE = -3.0
_PARTED = 2.9  # a name and an affiliation that only markup tells apart
_HAS_ROLE = ("", "title", "people", "affiliation")
_BEFORE_BRACKET = re.compile(r"[(（](?![株有独財社][)）])")
_ENDS_SENTENCE = re.compile(r"[。．.!?！？][)）」\s]*$").search

_VOTES = {
    winner: [0.0 if not winner else 1.0 if role == winner else -1.0 for role in ROLES]
    for winner in (*ROLES, None)
}


def weigh(candidates: list[Candidate]) -> None:
    """Fill in each candidate's label and scores."""
    place = 0
    in_prose = False
    for candidate in candidates:
        piece, line = candidate.piece, candidate.piece.line
        place = 0 if candidate.introduced or candidate.cohesion < 0 else min(place + 1, 3)
        column = line.cell.column if line.cell else None
        candidate.label = (line.label, column, line.indent // 2, place, candidate.field, piece.bullet)
        named = candidate.field or candidate.column
        in_prose = in_prose and line.place > 0 and not (named or candidate.introduced or piece.bullet)
        prose = named == "abstract" or (not named and is_prose(piece.text))
        if named in _HAS_ROLE and not prose:
            shift = _OFF_PROGRAM * (candidate.off_program or is_citation(piece.text)) + _IN_PROSE * in_prose
            _score(candidate, shift)
        in_prose = (
            (prose or in_prose)
            and len(piece.whole) > 24
            and not _ENDS_SENTENCE(piece.text[-4:])
            and "http" not in piece.text
        )
    labels = [candidate.label for candidate in candidates]
    for candidate, opinions in zip(
        candidates, label_opinions(labels, [_VOTES[best_role(c)] for c in candidates]), strict=True
    ):
        if candidate.scores:
            candidate.scores = [
                own + _LABEL * (opinion if opinion > 0 else opinion / 2)
                for own, opinion in zip(candidate.scores, opinions, strict=True)
            ]


def _score(candidate: Candidate, shift: float) -> None:
    piece = candidate.piece
    text = piece.text
    reading = read_people(text)
    people = reading.score
    if reading.is_plain and people > SURE and not candidate.field + candidate.column:
        candidate.scores = [_NEVER, SURE + shift, _NEVER, _NEVER, _NEVER]
        return
    if people < 1 and len(piece.cuts) == 1 and people_score(piece.parted) > _PARTED:
        text = piece.text = piece.parted
        people, piece.cuts = people_score(text), ()
    title = title_score(piece.title) - 1.5 * max(people, 0.0)
    affiliation = _affiliation_score(text) - max(people, 0.0)
    if not reading.is_plain or people < SURE:
        candidate.splits = best_splits(piece)
    both = [_split_score(split, people) for split in candidate.splits]
    title -= 1.5 * max(*both, 0.0)
    if len(text) < 24 and title < 1:
        people = max(people, -3.0)
    scores = [title, people, affiliation, *both]
    if named := candidate.field or candidate.column:
        weight = _NAMED if candidate.field else _COLUMN
        scores = [
            score + (weight if role == named else -1.0 if "_" in role else -weight)
            for role, score in zip(ROLES, scores, strict=True)
        ]
        if named == "people" and (split := candidate.splits[1]):
            scores[1] = max(scores[1], split.people_score)
    if max(scores) + shift > WEAKEST:
        most = SURE + bool(candidate.field)
        candidate.scores = [min(score, most) + shift for score in scores]


def _split_score(split: Split | None, as_people: float) -> float:
    if split is None:
        return _NEVER
    merit = min(split.title_score, SURE) + min(split.people_score, SURE) + split.joint - SURE
    return merit - max(as_people - split.people_score + 1, 0.0)


def _affiliation_score(text: str) -> float:
    if text[0] in "(（" and text[-1] in ")）":
        return affiliation_score(text[1:-1]) + 1.5
    head, legend = footnotes.split_legend("*\n" + text) if not text[0].isalpha() else ("", {})
    if legend and len(head) < 3:
        return SURE if text[0] == "^" else max(map(affiliation_score, legend.values())) + 0.5
    return affiliation_score(_BEFORE_BRACKET.split(text, 1)[0] or text)


def best_role(candidate: Candidate) -> str | None:
    """The role that the candidate plainly has, if any."""
    if not candidate.scores:
        return None
    best = max(candidate.scores)
    role = ROLES[candidate.scores.index(best)]
    return role if best > (0.0 if "_" in role else 1.0) else None

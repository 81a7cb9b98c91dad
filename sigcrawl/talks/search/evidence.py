"""How well each candidate would serve in each role: by its own text, and by the rest of its label."""

import re
from collections.abc import Sequence

from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.search import weights
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.roles import role_shares
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, is_citation, is_prose, title_score
from sigcrawl.talks.titles.splitting import Split, best_splits

ROLES = ("title", "people", "affiliation", "title_people", "people_title")
WEAKEST = -3.5  # a role that scores less is not considered

_NEVER = -9.0
_PARTED = 2.9
_FEW_WORDS = 24
_HAS_ROLE = ("", "title", "people", "affiliation")
_BEFORE_BRACKET = re.compile(r"[(（](?![株有独財社][)）])")
_ENDS_SENTENCE = re.compile(r"[。．.!?！？][)）」\s]*$|http").search


def weigh(candidates: list[Candidate]) -> None:
    """Fill in each candidate's label and scores."""
    place = 0
    for candidate, prose in zip(candidates, _prose(candidates), strict=True):
        piece, line = candidate.piece, candidate.piece.line
        place = 0 if candidate.introduced or candidate.cohesion < 0 else min(place + 1, 3)
        column = line.cell.column if line.cell else None
        candidate.label = (line.label, column, line.indent // 2, place, candidate.field, piece.bullet)
        if (candidate.field or candidate.column) in _HAS_ROLE and prose != "plainly":
            off_program = candidate.off_program or is_citation(piece.text)
            _score(candidate, weights.OFF_PROGRAM * off_program + weights.IN_PROSE * bool(prose))

    consult_labels(candidates, [best_role(c) for c in candidates], weights.LABEL_FOR, weights.LABEL_AGAINST)


def _prose(candidates: list[Candidate]) -> list[str]:
    """Which candidates are "plainly" prose, and which are "wrapped" lines of a sentence that is."""
    found = [
        "plainly" if named == "abstract" or (not named and is_prose(c.piece.text)) else ""
        for c in candidates
        for named in [c.field or c.column]
    ]
    wraps = [at for at in range(1, len(candidates)) if _wraps(candidates[at - 1], candidates[at])]
    for at in wraps:
        found[at] = found[at] or (found[at - 1] and "wrapped")
    for at in reversed(wraps):
        before = candidates[at - 1]
        if found[at] and not (before.field or before.introduced) and before.piece.text.count("、") > 0:
            found[at - 1] = found[at - 1] or ("" if people_score(before.piece.text) > 0 else "wrapped")
    return found


def _wraps(before: Candidate, candidate: Candidate) -> bool:
    piece = candidate.piece
    if not piece.line.place or candidate.field or candidate.column or candidate.introduced or piece.bullet:
        return False
    return len(before.piece.whole) > _FEW_WORDS and not _ENDS_SENTENCE(before.piece.text[-60:])


def consult_labels(
    candidates: list[Candidate], roles: Sequence[str | None], agree: float, differ: float
) -> None:
    """Move each candidate's scores towards the roles of the other members of its label."""
    labels = [candidate.label for candidate in candidates]
    for candidate, shares in zip(candidates, role_shares(labels, roles, ROLES), strict=True):
        if candidate.scores and (decided := sum(shares)):
            candidate.scores = [
                own + agree * share - differ * (decided - share)
                for own, share in zip(candidate.scores, shares, strict=True)
            ]


def best_role(candidate: Candidate) -> str | None:
    """The role that the candidate plainly has, if any."""
    if not candidate.scores:
        return None
    best = max(candidate.scores)
    role = ROLES[candidate.scores.index(best)]
    return role if best > (0.0 if "_" in role else 1.0) else None


def _score(candidate: Candidate, shift: float) -> None:
    piece = candidate.piece
    named = candidate.field or candidate.column
    reading = read_people(piece.text)
    if reading.is_plain and reading.score > weights.SURE + 0.3 and not named:
        candidate.scores = [_NEVER, weights.SURE + shift, _NEVER, _NEVER, _NEVER]
        return
    if piece.cuts and not reading.is_plain and _is_parted_by_markup(piece, reading.score):
        piece.text, piece.cuts = piece.parted, ()
    if not (reading.is_plain and (reading.score > weights.SURE or len(reading.authors) == 1)):
        candidate.splits = best_splits(piece)
    scores = _by_text(candidate)
    if named:
        weight = weights.NAMED if candidate.field else weights.COLUMN
        scores = [
            score + (weight if role == named else -1.0 if "_" in role else -weight)
            for role, score in zip(ROLES, scores, strict=True)
        ]
        if named == "people" and (split := candidate.splits[1]):
            scores[1] = max(scores[1], split.people_score)
    if max(scores) + shift > WEAKEST:
        most = weights.SURE + bool(candidate.field)
        candidate.scores = [min(score, most) + shift for score in scores]


def _is_parted_by_markup(piece: Piece, as_written: float) -> bool:
    """Names and affiliations that only their markup tells apart."""
    return (
        people_score(piece.parted) > max(_PARTED, as_written + 1)
        and title_score(piece.text[: piece.cuts[0]]) < 0.5
    )


def _by_text(candidate: Candidate) -> list[float]:
    text = candidate.piece.text
    people = people_score(text)
    title = title_score(candidate.piece.title)
    if len(text) < _FEW_WORDS and -1.6 < title < 1:
        title, people = max(title, weights.SHORT_TITLE), max(people, weights.ODD_PEOPLE)
    both = [_split_score(split, people) for split in candidate.splits]
    like_a_name = weights.TITLE_LIKE_A_LATIN_NAME if text.isascii() else weights.TITLE_LIKE_A_NAME
    title += like_a_name * max(people, 0.0) + weights.TITLE_LIKE_PEOPLE * max(people - CLEAR, 0.0)
    title += weights.TITLE_WITH_PEOPLE * max(max(both) + weights.SPLIT_LEAD, 0.0)
    return [title, people, _affiliation_score(text) - max(people, 0.0), *both]


def _split_score(split: Split | None, as_people: float) -> float:
    if split is None:
        return _NEVER
    sure = weights.SURE
    merit = min(split.title_score, sure) + min(split.people_score, sure) + split.joint - sure
    return merit - max(as_people - split.people_score + weights.SPLIT_MARGIN - split.joint, 0.0)


def _affiliation_score(text: str) -> float:
    if text[0] in "(（" and text[-1] in ")）":
        return (
            _NEVER
            if title_score(text[1:-1]) == NOT_A_TITLE and len(text) > 3
            else affiliation_score(text[1:-1]) + 2.0
        )
    head, legend = footnotes.split_legend("*\n" + text) if not text[0].isalpha() else ("", {})
    if legend and len(head) < 3:
        return weights.SURE if text[0] == "^" else max(map(affiliation_score, legend.values())) + 0.5
    return affiliation_score(_BEFORE_BRACKET.split(text, 1)[0] or text)

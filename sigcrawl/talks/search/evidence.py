"""How well each candidate would serve in each role: by its own text, and by the rest of its label."""

import re

from sigcrawl.talks.authors.people import people_score
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.labels import consult_labels
from sigcrawl.talks.search.line_scores import ROLES, SURE, Scores, score_line
from sigcrawl.talks.titles.scoring import is_citation, is_prose

WEAKEST = -3.5  # a role that scores less is not considered

_FIELD_NAME = 3.5  # a field's name, such as 題目
_COLUMN_HEADING = 2.0  # the same as a column's heading
_OFF_PROGRAM = -4.0
_IN_PROSE = -3.0
_BY_LABEL = 1.6, 0.8  # for the role that the other lines of its label have, and against the rest

_FEW_WORDS = 24
_FULL_LINE = 90  # bytes of UTF-8
_HAS_ROLE = ("", "title", "people", "affiliation")
_ENDS_SENTENCE = re.compile(r"[。．.!?！？h](?:(?<!h)[)）」\s]*$|(?<=h)ttp)").search


def weigh(candidates: list[Candidate]) -> None:
    """Fill in each candidate's label and scores."""
    labels: dict[object, int] = {}
    clear: dict[Candidate, str] = {}
    place, starts_anew = 0, False
    for candidate, prose in zip(candidates, _prose(candidates), strict=True):
        piece, line = candidate.piece, candidate.piece.line
        place = 0 if candidate.introduced or candidate.cohesion < 0 or starts_anew else place + (place < 3)
        starts_anew = line.tag in HEADINGS or prose == "plainly"
        where = line.label, line.cell and line.cell.column, line.indent // 2
        candidate.label = labels.setdefault((where, place, candidate.field, piece.bullet), len(labels))
        named = candidate.field or candidate.column
        if named not in _HAS_ROLE or prose == "plainly":
            continue
        is_aside = candidate.off_program or is_citation(piece.text)
        if is_aside and not named:
            continue
        scores, candidate.splits, text = score_line(piece.text, piece.cuts, piece.tail, named)
        if text != piece.text:
            piece.text, piece.cuts = text, ()
        if named:
            scores = _as_named(candidate, named, scores)
        best, most = max(scores), SURE + (candidate.field != "")
        if is_aside or prose or best > most:
            shift = _OFF_PROGRAM * is_aside + _IN_PROSE * bool(prose)
            scores = tuple([(score if score < most else most) + shift for score in scores])
            best = max(scores)
        if best > WEAKEST:
            candidate.scores = scores
            if best > 0 and (role := best_role(candidate)):
                clear[candidate] = role
    consult_labels(candidates, clear, *_BY_LABEL)


def _as_named(candidate: Candidate, named: str, own: Scores) -> Scores:
    weight = _FIELD_NAME if candidate.field else _COLUMN_HEADING
    scores = [
        score + (weight if role == named else -1.0 if "_" in role else -weight)
        for role, score in zip(ROLES, own, strict=True)
    ]
    if named == "people" and (split := candidate.splits[1]):
        scores[1] = max(scores[1], split.people_score)
    return tuple(scores)


def _prose(candidates: list[Candidate]) -> list[str]:
    """Which candidates are "plainly" prose, and which are "wrapped" lines of a sentence that is."""
    found = [
        "plainly" if named == "abstract" or (not named and is_prose(c.piece.text)) else ""
        for c in candidates
        for named in [c.field or c.column]
    ]
    if not any(found):
        return found
    later = enumerate(candidates[1:], 1)
    wraps = [at for at, each in later if each.piece.line.place and _wraps(candidates[at - 1], each)]
    for at in wraps:
        found[at] = found[at] or (found[at - 1] and "wrapped")
    for at in reversed(wraps):
        before = candidates[at - 1]
        is_free = found[at] and not (found[at - 1] or before.field or before.introduced)
        if is_free and _may_start_sentence(before, candidates[at]) and people_score(before.piece.text) <= 0:
            found[at - 1] = "wrapped"
    return found


def _may_start_sentence(before: Candidate, candidate: Candidate) -> bool:
    """It has a Japanese comma, or was wrapped at the width of the line after it."""
    text, width = before.piece.text, max(0.9 * len(candidate.piece.text.encode()), _FULL_LINE)
    return "、" in text or (before.piece.line.tag == "pre" and len(text.encode()) > width)


def _wraps(before: Candidate, candidate: Candidate) -> bool:
    if candidate.field or candidate.column or candidate.introduced or candidate.piece.bullet:
        return False
    return len(before.piece.whole) > _FEW_WORDS and not _ENDS_SENTENCE(before.piece.text[-60:])


def best_role(candidate: Candidate) -> str | None:
    """The role that the candidate plainly has, if any."""
    if not candidate.scores:
        return None
    best = max(candidate.scores)
    role = ROLES[candidate.scores.index(best)]
    return role if best > (0.0 if "_" in role else 1.0) else None

"""How well each candidate would serve in each role: by its own text, and by the rest of its label."""

import re

from sigcrawl.talks.authors import footnotes
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.layout.pieces import Piece
from sigcrawl.talks.search.candidates import ROLES, Candidate
from sigcrawl.talks.search.labels import consult_labels
from sigcrawl.talks.search.weights import weights
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, is_citation, is_prose, title_score
from sigcrawl.talks.titles.splitting import Split, best_splits

WEAKEST = -3.5  # a role that scores less is not considered

_NEVER = -9.0
_PARTED = 2.9
_FEW_WORDS = 24
_FULL_LINE = 90  # bytes of UTF-8
_HAS_ROLE = ("", "title", "people", "affiliation")
_BEFORE_BRACKET = re.compile(r"[(（](?![株有独財社][)）])")
_ENDS_SENTENCE = re.compile(r"[。．.!?！？][)）」\s]*$|http").search


def weigh(candidates: list[Candidate]) -> None:
    """Fill in each candidate's label and scores."""
    place, starts_anew = 0, False
    for candidate, prose in zip(candidates, _prose(candidates), strict=True):
        piece, line = candidate.piece, candidate.piece.line
        place = 0 if candidate.introduced or candidate.cohesion < 0 or starts_anew else min(place + 1, 3)
        starts_anew = line.tag in HEADINGS or prose == "plainly"
        column = line.cell.column if line.cell else None
        candidate.label = (line.label, column, line.indent // 2, place, candidate.field, piece.bullet)
        if (candidate.field or candidate.column) in _HAS_ROLE and prose != "plainly":
            off_program = candidate.off_program or is_citation(piece.text)
            _score(candidate, weights.off_program * off_program + weights.in_prose * bool(prose))

    clear = {candidate: role for candidate in candidates if (role := best_role(candidate))}
    consult_labels(candidates, clear, weights.label_for, weights.label_against)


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
        if (
            found[at]
            and not (before.field or before.introduced)
            and _may_start_sentence(before, candidates[at])
        ):
            found[at - 1] = found[at - 1] or ("" if people_score(before.piece.text) > 0 else "wrapped")
    return found


def _may_start_sentence(before: Candidate, candidate: Candidate) -> bool:
    """It has a Japanese comma, or was wrapped at the width of the line after it."""
    text = before.piece.text
    if "、" in text:
        return True
    width = len(text.encode())
    return before.piece.line.tag == "pre" and width > max(
        0.9 * len(candidate.piece.text.encode()), _FULL_LINE
    )


def _wraps(before: Candidate, candidate: Candidate) -> bool:
    piece = candidate.piece
    if not piece.line.place or candidate.field or candidate.column or candidate.introduced or piece.bullet:
        return False
    return len(before.piece.whole) > _FEW_WORDS and not _ENDS_SENTENCE(before.piece.text[-60:])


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
    if reading.is_plain and reading.score > weights.sure + 0.3 and not named:
        candidate.scores = [_NEVER, weights.sure + shift, _NEVER, _NEVER, _NEVER]
        return
    if (
        piece.cuts
        and not (reading.is_plain and len(reading.found) > 1)
        and _is_parted_by_markup(piece, reading.score)
    ):
        piece.text, piece.cuts = piece.parted, ()
    if not (reading.is_plain and (reading.score > weights.sure or len(reading.found) == 1)):
        candidate.splits = best_splits(piece.text, piece.cuts)
    scores = _by_text(candidate)
    if named:
        weight = weights.named if candidate.field else weights.column
        scores = [
            score + (weight if role == named else -1.0 if "_" in role else -weight)
            for role, score in zip(ROLES, scores, strict=True)
        ]
        if named == "people" and (split := candidate.splits[1]):
            scores[1] = max(scores[1], split.people_score)
    best, most = max(scores), weights.sure + bool(candidate.field)
    if best + shift > WEAKEST:
        candidate.scores = [min(s, most) + shift for s in scores] if shift or best > most else scores


def _is_parted_by_markup(piece: Piece, as_written: float) -> bool:
    """Names and affiliations that only their markup tells apart."""
    first, rest = piece.text[: piece.cuts[0]].strip(), piece.text[piece.cuts[0] :].strip()
    if title_score(first) >= 0.5:
        return False
    if rest[:1].isalpha() and name_score(first) > 1 and affiliation_score(rest) > max(name_score(rest), -1):
        return True
    return people_score(piece.parted) > min(max(_PARTED, as_written + 1), max(as_written + 3, 0.5))


def _by_text(candidate: Candidate) -> list[float]:
    text = candidate.piece.text
    people = people_score(text)
    title = title_score(candidate.piece.title)
    if len(text) < _FEW_WORDS and -1.6 < title < 1:
        title, people = max(title, weights.short_title), max(people, weights.odd_people)
    both = [_split_score(split, people) for split in candidate.splits]
    like_a_name = weights.title_like_a_latin_name if text.isascii() else weights.title_like_a_name
    title += like_a_name * max(people, 0.0) + weights.title_like_people * max(people - CLEAR, 0.0)
    title += weights.title_with_people * max(max(both) + weights.split_lead, 0.0)
    like_people = 0.0 if text[0] in "(（" else max(people, 0.0)
    return [title, people, _affiliation_score(text) - like_people, *both]


def _split_score(split: Split | None, as_people: float) -> float:
    if split is None:
        return _NEVER
    sure = weights.sure
    merit = min(split.title_score, sure) + min(split.people_score, sure) + split.joint - sure
    return merit - max(as_people - split.people_score + weights.split_margin - split.joint, 0.0)


def _affiliation_score(text: str) -> float:
    if text[-1] in ":：":
        return _NEVER
    if text[0] in "(（" and text[-1] in ")）":
        return (
            _NEVER
            if title_score(text[1:-1]) == NOT_A_TITLE and len(text) > 3
            else affiliation_score(text[1:-1]) + 2.0
        )
    head, legend = footnotes.split_legend("*\n" + text) if not text[0].isalpha() else ("", {})
    if legend and len(head) < 3:
        return weights.sure if text[0] == "^" else max(map(affiliation_score, legend.values())) + 0.5
    return affiliation_score(_BEFORE_BRACKET.split(text, 1)[0] or text)

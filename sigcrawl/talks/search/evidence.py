"""Each line's scores in its place: after a field name, amid prose, and among the other lines of its label."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import pairwise
from operator import add

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import has_affiliation, people_score, read_people
from sigcrawl.talks.authors.screening import may_name_someone
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.meeting.surroundings import is_link
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.line_scores import NEVER, ROLES, SURE, Scores, score_line
from sigcrawl.talks.titles.scoring import is_citation, is_prose
from sigcrawl.talks.titles.splitting import best_split

WEAKEST = -3.5  # a role that scores less is not considered

_FIELD_NAME = 3.5  # a field's name, such as 題目
_COLUMN_HEADING = 2.0  # the same as a column's heading
_OFF_PROGRAM = -4.0
_IN_PROSE = -3.0
_BY_LABEL = 1.6, 0.8  # for the role that the other lines of its label have, and against the rest
_LIKE_ITS_LABEL = 1.0  # the least for the role that nearly all of them have

_FEW_WORDS = 24
_FULL_LINE = 90  # bytes of UTF-8
_HAS_ROLE = ("", "title", "people", "affiliation")
_ENDS_SENTENCE = re.compile(r"[。．.!?！？][)）」\s]*$|http").search
_FEW_LETTERS = re.compile(r"\D{2,40}").fullmatch
_LEAST_LINES = 3
_MANY = 0.3
_NEARLY_ALL = 0.6
_HOPELESS = -3.0


def weigh(candidates: list[Candidate]) -> None:
    """Fill in each candidate's label and scores."""
    labels: dict[object, int] = {}
    in_use: set[int] = set()  # the labels that have a line with a clear role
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
        if candidate.off_program and not named and candidate.label not in in_use:
            continue  # only its label could outweigh a heading such as 委員
        is_aside = candidate.off_program or is_citation(piece.text)
        scores, candidate.splits, text = score_line(piece.text, piece.cuts, piece.tail, named)
        if text != piece.text:
            piece.text, piece.cuts = text, ()
        if named:
            scores = _as_named(scores, named, _FIELD_NAME if candidate.field else _COLUMN_HEADING)
        best, most = max(scores), SURE + (candidate.field != "")
        if is_aside or prose or best > most:
            shift = _OFF_PROGRAM * is_aside + _IN_PROSE * bool(prose)
            scores = tuple([(score if score < most else most) + shift for score in scores])
            best = max(scores)
        if best > WEAKEST:
            candidate.scores = scores
            if best > 0 and (role := best_role(candidate)):
                clear[candidate] = role
                in_use.add(candidate.label)
                starts_anew |= "_" in role and best > 1  # it is a whole talk
    consult_labels(candidates, clear, *_BY_LABEL)


def _as_named(own: Scores, named: str, weight: float) -> Scores:
    shifts = (weight if role == named else -1.0 if "_" in role else -weight for role in ROLES)
    return tuple(map(add, own, shifts))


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
        if is_free and _may_start_sentence(before, candidates[at]):
            text = before.piece.text
            found[at - 1] = "" if may_name_someone(text) and people_score(text) > 0 else "wrapped"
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


def consult_labels(
    candidates: list[Candidate], roles: Mapping[Candidate, str], agree: float, differ: float
) -> None:
    """Move each candidate's scores towards the roles of the *other* lines of its label.

    The candidate itself counts as a line with no clear role, so that a small label says little.
    """
    for lines in _by_label(candidates, roles):
        own = [roles.get(line) for line in lines]
        counts = [own.count(role) for role in ROLES]
        shifts = {}
        for mine in set(own):
            shares = [
                (count - (role == mine)) / len(lines) for role, count in zip(ROLES, counts, strict=True)
            ]
            against = differ * sum(shares)
            shifts[mine] = [(agree + differ) * share - against for share in shares]
        for line, mine in zip(lines, own, strict=True):
            if line.scores:
                line.scores = tuple(map(add, line.scores, shifts[mine]))


def follow_labels(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> None:
    """An odd line may take the role that nearly all of its label have, and is split if they are."""
    for lines in _by_label([candidate for candidate in candidates if candidate.scores], roles):
        [(role, count)] = Counter([roles[line] for line in lines if line in roles]).most_common(1)
        if count < max(_LEAST_LINES, _NEARLY_ALL * len(lines)):
            continue
        for line in lines:
            if "_" in role and not line.split(role):
                split = best_split(line.piece.text, title_first=role == "title_people")
                line.splits = (split, line.splits[1]) if role == "title_people" else (line.splits[0], split)
            is_free = line not in roles or ("_" in role and roles[line] != role)
            if line.scores and is_free and _may_be(line, role):
                least = _LIKE_ITS_LABEL
                scores = zip(ROLES, line.scores, strict=True)
                line.scores = tuple(
                    max(score, least + 1) if each == role else min(score, least) for each, score in scores
                )


def place_affiliations(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> bool:
    """Unknown companies stand under most speakers, and differ for each. True if the page has them."""
    speakers = {line for line, role in roles.items() if role == "people"}
    lines = {
        before: line
        for before, line in pairwise(candidates)
        if line not in roles and before.scores and before.scores[1] > 1 and _may_be_affiliation(line, before)
    }
    found = {lines[line].piece.text for line in speakers & lines.keys()}
    unplaced = (line for line in speakers if not has_affiliation(line.piece.text))
    if len(found) < _LEAST_LINES or len(found) < _NEARLY_ALL * len(list(unplaced)):
        return False
    for line in lines.values():
        line.scores = tuple(SURE if role == "affiliation" else NEVER for role in ROLES)
    return True


def _may_be_affiliation(line: Candidate, people: Candidate) -> bool:
    piece = line.piece
    if not line.scores or line.cohesion < -0.5 or line.introduced or line.field or line.column:
        return False
    is_other = best_role(line) not in (None, "affiliation") or line.scores[0] < WEAKEST or is_link(piece)
    is_name = affiliation_score(piece.text) >= -2 and _FEW_LETTERS(piece.text)
    return bool(is_name) and not is_other and not has_affiliation(people.piece.text)


def leaves_doubt(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> bool:
    """Whether many of a label's lines are halves of talks, or many are whole talks, but not all are."""
    settled = Counter([(line.label, "_" in role) for line, role in roles.items()])
    lines = Counter([line.label for line in candidates if line.scores])
    return any(_MANY * lines[label] <= count < lines[label] for (label, _), count in settled.items())


def _by_label(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> list[list[Candidate]]:
    """The lines of each label that has several, and a role among them."""
    groups: dict[int, list[Candidate]] = {line.label: [] for line in roles}
    for candidate in candidates:
        if candidate.label in groups:
            groups[candidate.label].append(candidate)
    return [lines for lines in groups.values() if len(lines) > 1]


def _may_be(line: Candidate, role: str) -> bool:
    assert line.scores is not None
    if line.off_program or max(line.scores) > SURE:
        return False
    if "_" in role:
        return line.split(role) is not None
    if role == "people":
        return bool(read_people(line.piece.text).names) and line.scores[1] > _HOPELESS
    return line.scores[ROLES.index(role)] > _HOPELESS + 1

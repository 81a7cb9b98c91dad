"""Roles are decided for a label from all its lines, so that clear records settle unclear ones."""

from collections import Counter
from collections.abc import Mapping
from operator import add

from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.line_scores import ROLES, SURE
from sigcrawl.talks.titles.splitting import split_at

_LIKE_ITS_LABEL = 1.0  # the least for the role that nearly all of them have

_LEAST_LINES = 3
_MANY = 0.3
_NEARLY_ALL = 0.6
_HOPELESS = -3.0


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
    """An odd line may take the role that nearly all of its label have, and is cut where they are cut."""
    for lines in _by_label([candidate for candidate in candidates if candidate.scores], roles):
        [(role, count)] = Counter([roles[line] for line in lines if line in roles]).most_common(1)
        if count < max(_LEAST_LINES, _NEARLY_ALL * len(lines)):
            continue
        joint = "_" in role and _usual_joint([line for line in lines if roles.get(line) == role], role)
        for line in lines:
            if joint and (split := split_at(line.piece.text, joint, title_first=role == "title_people")):
                line.splits = (split, line.splits[1]) if role == "title_people" else (line.splits[0], split)
            if line.scores and line not in roles and _may_be(line, role):
                least = _LIKE_ITS_LABEL
                scores = zip(ROLES, line.scores, strict=True)
                line.scores = tuple(
                    max(score, least + 1) if each == role else min(score, least) for each, score in scores
                )


def leaves_doubt(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> bool:
    """Whether a label of which many lines have roles has lines with none."""
    settled = Counter([line.label for line in roles])
    lines = Counter([line.label for line in candidates if line.scores and line.label in settled])
    return any(_MANY * lines[label] <= count < lines[label] for label, count in settled.items())


def _by_label(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> list[list[Candidate]]:
    """The lines of each label that has several, and a role among them."""
    groups: dict[int, list[Candidate]] = {line.label: [] for line in roles}
    for candidate in candidates:
        if candidate.label in groups:
            groups[candidate.label].append(candidate)
    return [lines for lines in groups.values() if len(lines) > 1]


def _usual_joint(lines: list[Candidate], role: str) -> str:
    """The mark, such as a dash, that stands between the title and the people of nearly all these lines."""
    joints = Counter(split.mark for line in lines if (split := line.split(role)))
    return next((joint for joint, count in joints.items() if count >= _NEARLY_ALL * len(lines)), "")


def _may_be(line: Candidate, role: str) -> bool:
    assert line.scores is not None
    if line.off_program or max(line.scores) > SURE:
        return False
    if "_" in role:
        return line.split(role) is not None
    if role == "people":
        return bool(read_people(line.piece.text).names) and line.scores[1] > _HOPELESS
    return line.scores[ROLES.index(role)] > _HOPELESS + 1

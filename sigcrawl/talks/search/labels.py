"""Roles are decided for a label from all its lines, so that clear records settle unclear ones."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping

from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.search.candidates import ROLES, Candidate
from sigcrawl.talks.search.weights import weights
from sigcrawl.talks.titles.splitting import split_at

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
    sizes = Counter([candidate.label for candidate in candidates])
    votes = _votes(roles)
    shifts: dict[tuple[Hashable, str | None], list[float]] = {}
    for candidate in candidates:
        if candidate.scores and (counts := votes.get(candidate.label)):
            key = candidate.label, roles.get(candidate)
            if (shift := shifts.get(key)) is None:
                shares = [(counts[role] - (role == key[1])) / sizes[candidate.label] for role in ROLES]
                shift = shifts[key] = [(agree + differ) * share - differ * sum(shares) for share in shares]
            candidate.scores = [own + more for own, more in zip(candidate.scores, shift, strict=True)]


def follow_labels(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> None:
    """An odd line may take the role that nearly all of its label have, and is cut where they are cut."""
    lines = defaultdict[Hashable, list[Candidate]](list)
    for candidate in candidates:
        if candidate.scores:
            lines[candidate.label].append(candidate)
    for label, counts in _votes(roles).items():
        [(role, count)] = counts.most_common(1)
        if count < max(_LEAST_LINES, _NEARLY_ALL * len(lines[label])):
            continue
        joint = _usual_joint([line for line in lines[label] if roles.get(line) == role], role)
        at = ROLES.index(role)
        for line in lines[label]:
            if joint and (split := split_at(line.piece.text, joint, title_first=role == "title_people")):
                line.splits = (split, line.splits[1]) if role == "title_people" else (line.splits[0], split)
            if line.scores and line not in roles and _may_be(line, role):
                line.scores = [min(score, weights.like_its_label) for score in line.scores]
                line.scores[at] = weights.like_its_label + 1


def leaves_doubt(candidates: list[Candidate], roles: Mapping[Candidate, str]) -> bool:
    """Whether a label of which many lines have roles has lines with none."""
    settled = Counter([line.label for line in roles])
    lines = Counter([line.label for line in candidates if line.scores and line.label in settled])
    return any(_MANY * lines[label] <= count < lines[label] for label, count in settled.items())


def _votes(roles: Mapping[Candidate, str]) -> dict[Hashable, Counter[str]]:
    votes = defaultdict[Hashable, Counter[str]](Counter)
    for (label, role), count in Counter([(line.label, role) for line, role in roles.items()]).items():
        votes[label][role] = count
    return votes


def _usual_joint(lines: list[Candidate], role: str) -> str:
    """The mark, such as a dash, that stands between the title and the people of nearly all these lines."""
    joints = Counter(split.mark for line in lines if (split := line.split(role)))
    return next((joint for joint, count in joints.items() if count >= _NEARLY_ALL * len(lines)), "")


def _may_be(line: Candidate, role: str) -> bool:
    assert line.scores is not None
    if line.off_program or max(line.scores) > weights.sure:
        return False
    if "_" in role:
        return line.split(role) is not None
    if role == "people":
        return bool(read_people(line.piece.text).found) and line.scores[1] > _HOPELESS
    return line.scores[ROLES.index(role)] > _HOPELESS + 1

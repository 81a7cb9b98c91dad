"""Roles are decided for a label from all its members, so that clear records settle unclear ones."""

from collections import defaultdict
from collections.abc import Hashable, Sequence


def label_opinions(
    labels: Sequence[Hashable], evidence: Sequence[Sequence[float]], doubt: float = 1.0
) -> list[list[float]]:
    """For each member, the mean evidence of the *other* members of its label, one number a role.

    The mean counts `doubt` imagined members with no opinion, so a small label says little.
    """
    members = defaultdict(list)
    for label, scores in zip(labels, evidence, strict=True):
        members[label].append(scores)
    totals = {label: [sum(role) for role in zip(*rows, strict=True)] for label, rows in members.items()}
    opinions = []
    for label, scores in zip(labels, evidence, strict=True):
        voters = len(members[label]) - 1 + doubt
        opinions.append([(total - own) / voters for total, own in zip(totals[label], scores, strict=True)])
    return opinions

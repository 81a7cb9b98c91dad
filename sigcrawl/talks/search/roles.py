"""Roles are decided for a label from all its members, so that clear records settle unclear ones."""

from collections import Counter
from collections.abc import Hashable, Sequence


def role_shares(
    labels: Sequence[Hashable], votes: Sequence[str | None], roles: Sequence[str]
) -> list[tuple[float, ...]]:
    """For each member, the share of its label that the *other* members with each role make up.

    A member that votes None has no clear role. The member itself counts as one more of those, so that a
    small label says little.
    """
    members = list(zip(labels, votes, strict=True))
    sizes, counts = Counter(labels), Counter(members)
    shares = {
        (label, vote): tuple((counts[label, role] - (role == vote)) / sizes[label] for role in roles)
        for label, vote in counts
    }
    return [shares[member] for member in members]

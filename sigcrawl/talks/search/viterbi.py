"""One search for the best reading of a sequence: which items make records, and in which roles."""

from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

OTHER = "other"

# A reading this far behind the best never catches up in practice.
_BEAM = 9.0


class Move(NamedTuple):
    """Taking an item in some role leads to `state`."""

    state: str
    score: float = 0.0


class Grammar(NamedTuple):
    moves: Mapping[str, Mapping[str, Move]]  # by state, then by role
    start: tuple[str, ...]


_Trail = tuple[int, str, "_Trail"] | None


def best_reading(options: Mapping[int, Mapping[str, float]], grammar: Grammar) -> list[tuple[int, str]]:
    """The Viterbi path: the place and the role of each item that it takes into a record.

    The items are given by their places, in order, and each offers roles with their scores. An item that is
    left out, or that takes the role `OTHER`, is in no record.
    """
    moves = grammar.moves
    live: dict[str, tuple[float, _Trail]] = dict.fromkeys(grammar.start, (0.0, None))
    expected = 0
    for at, scores in options.items():
        if at != expected:
            live = _between_records(live, grammar)
        expected = at + 1
        following: dict[str, tuple[float, _Trail]] = {}
        for state, (total, trail) in live.items():
            allowed = moves[state]
            for role, score in scores.items():
                if role in allowed:
                    target, gain = allowed[role]
                    gain += total + score
                    if target not in following or gain > following[target][0]:
                        following[target] = gain, trail if role is OTHER else (at, role, trail)
        floor = max([total for total, _ in following.values()]) - _BEAM
        live = {state: end for state, end in following.items() if end[0] > floor or state in grammar.start}
    _, trail = max(_between_records(live, grammar).values(), key=itemgetter(0))
    steps = []
    while trail:
        at, role, trail = trail
        steps.append((at, role))
    return steps[::-1]


def _between_records(
    live: dict[str, tuple[float, _Trail]], grammar: Grammar
) -> dict[str, tuple[float, _Trail]]:
    ends = sorted(live.items(), key=lambda item: item[1][0])
    return {grammar.moves[state][OTHER].state: end for state, end in ends if OTHER in grammar.moves[state]}

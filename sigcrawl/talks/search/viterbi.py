"""One search for the best reading of a sequence: which items make records, and in which roles."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

# A reading this far behind the best never catches up in practice.
_BEAM = 9.0


class Move(NamedTuple):
    """Taking an item in some role leads to `state`."""

    state: str
    score: float = 0.0
    opens: bool = False  # it begins a record


class Grammar(NamedTuple):
    moves: Mapping[str, Mapping[str, Move]]  # by state, then by role
    start: tuple[str, ...]
    complete: frozenset[str]  # the states in which the sequence may end


class Step(NamedTuple):
    role: str
    opens: bool


_Trail = tuple[str, bool, "_Trail"] | None


def best_reading(options: Sequence[Mapping[str, float]], grammar: Grammar) -> list[Step]:
    """The Viterbi path. Each item offers roles with their scores, one of which every start state takes."""
    live: dict[str, tuple[float, _Trail]] = dict.fromkeys(grammar.start, (0.0, None))
    for scores in options:
        following: dict[str, tuple[float, _Trail]] = {}
        floor = max([total for total, _ in live.values()]) - _BEAM
        for state, (total, trail) in live.items():
            if total < floor and state not in grammar.start:
                continue
            moves = grammar.moves[state]
            for role, score in scores.items():
                if role in moves:
                    target, gain, opens = moves[role]
                    gain += total + score
                    if target not in following or gain > following[target][0]:
                        following[target] = gain, (role, opens, trail)
        live = following
    _, trail = max((live[state] for state in live if state in grammar.complete), key=lambda end: end[0])
    steps = []
    while trail:
        role, opens, trail = trail
        steps.append(Step(role, opens))
    return steps[::-1]

"""Scores as weighted sums of named features. `python -m benchmarks.fit_offers` fits the weights."""

import json
from collections.abc import Iterable
from itertools import repeat
from operator import truediv
from pathlib import Path

Features = dict[str, float]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, Features] = json.loads(WEIGHTS_FILE.read_bytes())


def score(decision: str, features: Features) -> float:
    weights = WEIGHTS[decision]
    return sum([weights.get(name, 0) * value for name, value in features.items() if value])


def mean_of(each: Iterable[Features]) -> Features:
    """All must have the same names, in the same order."""
    first, *others = each
    if not others:
        return first
    totals = map(sum, zip(first.values(), *map(dict.values, others), strict=True))
    return dict(zip(first, map(truediv, totals, repeat(1 + len(others))), strict=True))

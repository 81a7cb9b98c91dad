"""Scores as weighted sums of named features. `python -m benchmarks.fit_offers` fits the weights."""

import json
from collections.abc import Iterable
from itertools import repeat
from operator import mul, truediv
from pathlib import Path

Features = dict[str, float]

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, Features] = json.loads(WEIGHTS_FILE.read_bytes())


def score(decision: str, features: Features) -> float:
    total: float = sum(map(mul, map(WEIGHTS[decision].get, features, repeat(0)), features.values()))
    return total


def mean_of(each: Iterable[Features]) -> Features:
    """All must have the same names, in the same order."""
    first, *others = each
    if not others:
        return first
    totals = map(sum, zip(first.values(), *map(dict.values, others), strict=True))
    return dict(zip(first, map(truediv, totals, repeat(1 + len(others))), strict=True))

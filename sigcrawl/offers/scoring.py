"""Scores as weighted sums of named features. `python -m benchmarks.fit_offers` fits the weights."""

import json
from collections.abc import Iterable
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
    columns = zip(first.values(), *(features.values() for features in others), strict=True)
    return {name: sum(column) / len(column) for name, column in zip(first, columns, strict=True)}

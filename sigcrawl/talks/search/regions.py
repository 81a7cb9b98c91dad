"""The talks of a page, grouped into regions by the edit distance between their label sequences."""

from sigcrawl.miner.regions import Shape, are_alike
from sigcrawl.talks.search.grammar import TalkRecord

_MOST_SHAPES = 200


def regions_of(records: list[TalkRecord]) -> list[list[TalkRecord]]:
    regions: list[tuple[Shape, list[TalkRecord]]] = []
    by_shape: dict[object, list[TalkRecord]] = {}
    for record in records:
        key = tuple([(role, member.piece.line.label) for role, member in record.members])
        if key not in by_shape:
            shape = [f"{role} {label:x}" for role, label in key]
            alike = (region for other, region in regions[-_MOST_SHAPES:] if are_alike(other, shape))
            by_shape[key] = next(alike, [])
            if not by_shape[key]:
                regions.append((shape, by_shape[key]))
        by_shape[key].append(record)
    return [region for _, region in regions]

"""The talks of a page, grouped into regions by the edit distance between their label sequences."""

from collections import defaultdict
from collections.abc import Hashable

from sigcrawl.miner.regions import are_alike
from sigcrawl.talks.grammar import Record

_ALONE = 2.6  # what a talk must score if no other is shaped like it
_AMONG_FEW = 1.5
_MOST_SHAPES = 200


def regions_of(records: list[Record]) -> list[list[Record]]:
    regions: dict[tuple[Hashable, ...], list[Record]] = defaultdict(list)
    nearest: dict[tuple[Hashable, ...], tuple[Hashable, ...]] = {}
    for record in records:
        shape = tuple((role, member.piece.line.label) for role, member in record.members)
        if shape not in nearest:
            known = list(regions)[-_MOST_SHAPES:]
            nearest[shape] = next((other for other in known if are_alike(other, shape)), shape)
        regions[nearest[shape]].append(record)
    return list(regions.values())


def believable(records: list[Record]) -> list[Record]:
    """A doubtful talk stays only among others like it, of which some are sure."""
    kept = set()
    for region in regions_of(records):
        scores = sorted(record.score for record in region)
        median = scores[len(scores) // 2]
        least = 0.0 if len(region) > 2 and median > _ALONE else _AMONG_FEW if len(region) > 1 else _ALONE
        kept |= {record for record in region if record.score >= least}
    return [record for record in records if record in kept]

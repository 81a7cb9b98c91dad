"""The talks of a page, grouped into regions by the edit distance between their label sequences."""

from collections import defaultdict
from collections.abc import Hashable

from sigcrawl.miner.regions import are_alike
from sigcrawl.talks import weights
from sigcrawl.talks.grammar import Record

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
    """A doubtful talk stays only among others like it, or between talks that are sure."""
    kept = set()
    for region in regions_of(records):
        least = weights.AMONG_FEW if len(region) > 1 else weights.ALONE
        if (
            len(region) > 2
            and sorted(record.score for record in region)[len(region) // 2] > weights.SURE_REGION
        ):
            least = 0.0
        kept |= {record for record in region if record.score >= least}
    sure = [at for at, record in enumerate(records) if record in kept]
    return [
        record
        for at, record in enumerate(records)
        if record in kept
        or (
            len(sure) > 1
            and record.score >= weights.AMID_SURE
            and (sure[0] < at < sure[-1] or record.members[0][1].timed)
        )
    ]

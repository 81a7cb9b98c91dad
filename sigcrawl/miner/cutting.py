"""Cutting a sequence of labelled lines into records, where no element holds a record whole.

The lines before the first anchor show how a record begins. Every later record is taken to begin where the
lines before its anchor are nearest to those, by edit distance.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Indel, Levenshtein

_LONGEST_HEAD = 12
_COMMON_SHARE = 0.25


def cut(labels: list[list[int]], marked: list[list[int]]) -> list[list[slice]]:
    """Each strip's records, all cut to one pattern. `marked` gives the places of a strip's anchors."""
    sequences = _sequences(labels, marked)
    pattern = _pattern(sequences)
    return [list(_spans(sequence, pattern)) for sequence in sequences]


@dataclass(frozen=True, slots=True)
class _Sequence:
    labels: list[int]
    anchors: list[int]  # the places of the lines that show one

    def gaps(self) -> Iterator[list[int]]:
        return (self.labels[one + 1 : other] for one, other in pairwise(self.anchors))


@dataclass(frozen=True, slots=True)
class _Pattern:
    """The labels of a typical record's lines before its first anchor, and from one record to the next."""

    head: Sequence[int]
    gap: Sequence[int]
    later: frozenset[int] = frozenset()  # the labels of anchors that usually come after a record's first


def _sequences(labels: list[list[int]], marked: list[list[int]]) -> list[_Sequence]:
    """An anchor whose label is rare, as in a name or a note, says nothing of where records lie."""
    counts = Counter(row[at] for row, places in zip(labels, marked, strict=True) for at in places)
    lines = Counter(label for row in labels for label in row)
    least = _COMMON_SHARE * max(counts.values(), default=0)
    telling = {label for label, count in counts.items() if count >= least or count == lines[label]}
    return [
        _Sequence(row, [at for at in places if row[at] in telling])
        for row, places in zip(labels, marked, strict=True)
    ]


def _pattern(sequences: list[_Sequence]) -> _Pattern:
    sequences = [sequence for sequence in sequences if sequence.anchors]
    if not sequences:
        return _Pattern((), ())
    longest = max(sequences, key=lambda sequence: len(sequence.anchors))
    lead = longest.labels[: longest.anchors[0]][-_LONGEST_HEAD:]
    trail = longest.labels[longest.anchors[-1] + 1 :]
    gaps = Counter(tuple(gap) for sequence in sequences for gap in sequence.gaps() if gap)
    if not gaps:
        return _Pattern(lead, lead + trail[:_LONGEST_HEAD])
    # Between records lie the gaps that end as the first record starts; the others lie within records.
    gap = max(
        (gap for gap, _ in gaps.most_common(8)),
        key=lambda gap: gaps[gap] * (0.3 + _shared_ending(lead, gap)),
    )
    head = _shared_ending(lead, gap)
    tail = next((at for at, label in enumerate(gap) if trail[at : at + 1] != [label]), len(gap))
    if head < len(lead) and 0 < len(gap) - tail < head:
        head = len(gap) - tail
    usual = gap[len(gap) - head :]
    starts: dict[int, list[bool]] = defaultdict(list)
    for sequence in sequences:
        labels = sequence.labels
        for gap_before, (one, other) in zip(sequence.gaps(), pairwise(sequence.anchors), strict=True):
            starts[labels[other]].append(
                labels[one] == labels[other] or not set(gap_before).isdisjoint(usual)
            )
    later = frozenset(label for label, cases in starts.items() if usual and len(cases) > 1 and not any(cases))
    return _Pattern(usual, gap, later)


def _shared_ending(lead: Sequence[int], gap: Sequence[int]) -> int:
    """How many of a gap's last lines match the lines before the first anchor."""

    def agreement(length: int) -> float:
        ending = gap[len(gap) - length :]
        return length - 1.2 * min(Indel.distance(ending, lead[-size:]) for size in range(1, length + 3))

    return max(range(min(len(gap), _LONGEST_HEAD) + 1), key=lambda length: length and agreement(length))


def _spans(sequence: _Sequence, pattern: _Pattern) -> Iterator[slice]:
    starts: list[int] = []
    last_anchors: list[int] = []
    previous = -1
    for anchor in sequence.anchors:
        gap = sequence.labels[previous + 1 : anchor]
        length = _head_length(gap[-_LONGEST_HEAD - 2 :], pattern.head)
        if not starts or (
            sequence.labels[anchor] not in pattern.later and _parts_records(gap, length, pattern)
        ):
            starts.append(anchor - length)
            last_anchors.append(anchor)
        last_anchors[-1] = previous = anchor
    reach = len(pattern.gap) - len(pattern.head) + 2
    for (start, following), last in zip(pairwise([*starts, len(sequence.labels)]), last_anchors, strict=True):
        yield slice(start, min(following, last + reach))


def _head_length(gap: list[int], head: Sequence[int]) -> int:
    """How many of the gap's last lines are nearest, by edit distance, to a typical record's first."""
    if gap[len(gap) - len(head) :] == list(head):
        return len(head)
    return min(
        range(min(1, len(gap)), len(gap) + 1),
        key=lambda length: (
            Levenshtein.distance(gap[len(gap) - length :], head),
            gap[len(gap) - length :][:1] != list(head[:1]),
            abs(length - len(head)),
        ),
    )


def _parts_records(gap: list[int], head_length: int, pattern: _Pattern) -> bool:
    if not gap:
        return False
    head = gap[len(gap) - head_length :]
    return 4 * len(gap) >= 3 * len(pattern.gap) or Indel.normalized_similarity(head, pattern.head) >= 0.5

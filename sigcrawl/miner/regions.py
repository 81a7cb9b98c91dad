"""Step 2: find data regions, breadth first, as blocks that repeat at one depth around a domain's anchors."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from rapidfuzz.distance import Indel

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError
from sigcrawl.page import Element, Run

Shape = list[str]

_DIGITS = re.compile(r"\d+")
_SHAPE_LENGTH = 40
_ALIKE = 0.7
_KINDS_COMPARED = 12
_FEWEST_NESTED = 3
_STEPS = 4  # from one nested record down to the next, as through a table's body, row and cell
_ALIKE_START = 3


class Anchors:
    """The elements that hold a domain's anchor text, and the branches of the page that lead to them."""

    def __init__(self, root: Element, holders: Iterable[Element], shows: Callable[[Run], bool]) -> None:
        """`holders` come in page order, once for each anchor. `shows` picks a holder's anchor runs."""
        self.root = root
        self.shows = shows
        self.held: dict[Element, int] = {}
        self.branches: dict[Element, list[Element]] = {root: []}
        for holder in holders:
            self.held[holder] = self.held.get(holder, 0) + 1
            self._join(holder)

    def _join(self, element: Element) -> None:
        branches = self.branches
        below: list[Element] = []
        while element not in branches:
            branches[element] = below
            below = [element]
            parent = element.parent
            if type(parent) is not Element:  # the content of a <template>, which is not shown
                return
            element = parent
        branches[element] += below

    def under(self, element: Element) -> list[Element]:
        """The holders in an element, in the same order for elements of the same build."""
        held = self.held
        return [inner for inner in self.branches_under(element) if inner in held]

    def branches_under(self, element: Element) -> list[Element]:
        branches, found = self.branches, [element]
        for inner in found:
            found += branches[inner]
        return found

    def among(self, runs: list[Run]) -> bool:
        held = self.held
        return any(run.element in held and self.shows(run) for run in runs)


@dataclass(slots=True, eq=False)
class Region:
    """Elements of one kind, at one depth, that each lead to an anchor: its rows, or a grid's cells."""

    blocks: dict[Element, list[Element]]  # the rows, under their parents
    parent: "Region | None" = None
    depth: int = 0
    rows: list[Element] = field(init=False)

    def __post_init__(self) -> None:
        self.rows = [row for rows in self.blocks.values() for row in rows]

    @property
    def repeats(self) -> bool:
        return len(self.rows) > len(self.blocks)

    def only(self, rows: list[Element]) -> "Region":
        if len(rows) == len(self.rows):
            return self
        wanted = set(rows)
        kept = {parent: [row for row in block if row in wanted] for parent, block in self.blocks.items()}
        return Region({parent: block for parent, block in kept.items() if block}, self.parent, self.depth)

    def as_blocks(self) -> "Region":
        """The same elements, each taken as a block whose rows are its own lines."""
        return Region({row: [row] for row in self.rows}, self, self.depth)

    def lies_in(self, other: "Region") -> bool:
        region: Region | None = self
        while region and region is not other and region.depth >= other.depth:
            region = region.parent
        return region is other

    def describe(self) -> str:
        """The way from the root to the first row, as a selector."""
        return " > ".join(
            ".".join([element.tag, *(element.attr("class") or "").split()[:2]])
            for element in upwards(self.rows[0])[self.depth :: -1]
        )


def find_regions(anchors: Anchors, deepest: int | None = None) -> Iterator[Region]:
    """Every level of the page on the way to an anchor, the shallowest first."""
    waiting = deque([Region({anchors.root: [anchors.root]})])
    while waiting:
        region = waiting.popleft()
        if region.depth > limits.NESTING_DEPTH:
            raise UnreadablePageError(f"tags are nested deeper than the limit of {limits.NESTING_DEPTH}")
        yield region
        if region.depth != deepest:
            waiting += (Region(blocks, region, region.depth + 1) for blocks in _next_level(region, anchors))


def nested_records(regions: list[Region], anchors: Anchors) -> Iterator[Region]:
    """Records whose closing tag is missing, so that each lies inside the one before it."""
    taken: set[Element] = set()
    for region in regions:
        if len(region.rows) > 1 or region.rows[0] in taken:
            continue
        chain = region.rows[:]
        while following := _next_inside(chain[-1], anchors):
            chain.append(following)
        if len(chain) >= _FEWEST_NESTED:
            taken.update(anchors.branches_under(chain[0]))
            yield Region({next(iter(region.blocks)): chain}, region, region.depth)


def _next_inside(record: Element, anchors: Anchors) -> Element | None:
    """The element of the same build that comes after an anchor of the record's own."""
    inner, has_own = record, False
    for _ in range(_STEPS):
        branches = anchors.branches[inner]
        if not 0 < len(branches) <= _STEPS:
            return None
        has_own = has_own or len(branches) > 1 or inner in anchors.held
        inner = branches[-1]
        if has_own and (inner.tag, inner.attr("class")) == (record.tag, record.attr("class")):
            start = shape_of(inner)[:_ALIKE_START]
            if len(start) > 1 and start == shape_of(record)[: len(start)]:
                return inner
    return None


def in_page_order(root: Element, elements: list[Element]) -> list[Element]:
    places = {element: at for at, element in enumerate(root.iter_elements(include_self=True))}
    return sorted(elements, key=lambda element: places.get(element, 0))


def upwards(element: Element) -> list[Element]:
    """The element, and then those around it."""
    return [node for node in (element, *element.ancestors) if type(node) is Element]


def common_ancestor(one: Element, other: Element) -> Element:
    around = set(other.ancestors)
    return next((each for each in upwards(one) if each is other or each in around), one)


def shape_of(element: Element) -> Shape:
    """The sequence of tags and classes that an element starts with."""
    return [
        f"{inner.tag}.{(inner.attr('class') or '').partition(' ')[0].rstrip('0123456789')}"
        for inner in islice(element.iter_elements(), _SHAPE_LENGTH)
    ]


def are_alike(one: Shape, other: Shape, least: float = _ALIKE) -> bool:
    return Indel.normalized_similarity(one, other) >= least


@dataclass(slots=True, eq=False)
class _Kind:
    """Rows that are the same thing, though classes such as odd, sold-out or an id may differ."""

    first: Element
    classes: frozenset[str]
    blocks: dict[Element, list[Element]] = field(default_factory=dict)
    shape: Shape | None = None

    def takes(self, other: "_Kind") -> bool:
        if self.first.tag != other.first.tag:
            return False
        if self.classes == other.classes or 2 * len(self.classes & other.classes) >= max(
            1, min(len(self.classes), len(other.classes))
        ):
            return True
        self.shape = self.shape or shape_of(self.first)
        other.shape = other.shape or shape_of(other.first)
        return are_alike(self.shape, other.shape) or (
            len(self.shape) > 1 and _tags(self.shape) == _tags(other.shape)
        )


def _tags(shape: Shape) -> list[str]:
    return [step.partition(".")[0] for step in shape]


def _next_level(region: Region, anchors: Anchors) -> list[dict[Element, list[Element]]]:
    kinds: list[_Kind] = []
    known: dict[tuple[str, str | None], _Kind] = {}
    for parent in region.rows:
        for row in anchors.branches[parent]:
            key = row.tag, row.attr("class")
            kind = known.get(key)
            if kind is None:
                new = _Kind(row, frozenset(_DIGITS.sub("", key[1] or "").split()))
                kind = known[key] = next((old for old in kinds[-_KINDS_COMPARED:] if old.takes(new)), new)
                if kind is new:
                    kinds.append(new)
            kind.blocks.setdefault(parent, []).append(row)
    return [kind.blocks for kind in kinds]

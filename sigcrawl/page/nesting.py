"""Where elements start and end in the source as written, worked out only for those that are asked about."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

import turbohtml

CONTAINERS = tuple("div li td tr p ul ol dl dd dt table article section form figure".split())

_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())


@dataclass(slots=True, eq=False)
class Node:
    name: bytes
    start: int
    inner_start: int
    inner_end: int
    end: int
    parent: "Node | None" = None

    def lineage(self) -> Iterator["Node"]:
        """This element, then each that holds it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def holds(self, at: int) -> bool:
        return self.inner_start <= at <= self.inner_end


class Nesting:
    """The elements of some markup, or those with certain tags. Positions count its bytes."""

    def __init__(self, markup: bytes, tags: tuple[str, ...] | None = None) -> None:
        self.root = Node(b"", 0, 0, len(markup), len(markup))
        self._tags = tags
        # In Latin-1 a character is a byte, and tags are the same.
        document = turbohtml.parse(markup.decode("latin-1"), source_locations=True)
        self._elements = list(document.iter_elements(tags))
        self._nodes: dict[turbohtml.Element, Node] = {}
        self._inner_starts: dict[int, int] = {}

    def around(self, start: int, end: int) -> Node:
        """The smallest element with that stretch inside it."""
        before = bisect(range(len(self._elements)), start, key=self._inner_start)
        latest = self._node(self._elements[before - 1]) if before else self.root
        return next(node for node in latest.lineage() if node.inner_start <= start and node.inner_end >= end)

    def _inner_start(self, index: int) -> int:
        """An element that the parser implied, such as a `tbody`, stands where the next written one does."""
        if index not in self._inner_starts:
            later = (self._elements[at].source_location for at in range(index, len(self._elements)))
            written = next(filter(None, later), None)
            self._inner_starts[index] = written.start_tag.end_offset if written else self.root.end
        return self._inner_starts[index]

    def _node(self, element: turbohtml.Element) -> Node:
        """Of the element, or of the nearest around it that is written and can hold something."""
        unknown = []
        around: object = element
        while isinstance(around, turbohtml.Element) and around not in self._nodes:
            unknown.append(around)
            around = around.parent
        node = self._nodes[around] if isinstance(around, turbohtml.Element) else self.root
        for each in reversed(unknown):
            node = self._nodes[each] = self._new_node(each, node) or node
        return node

    def _new_node(self, element: turbohtml.Element, parent: Node) -> Node | None:
        counts = element.tag in self._tags if self._tags else element.tag not in _VOID
        if not counts or not (location := element.source_location):
            return None
        if closing := location.end_tag:
            inner_end, end = closing.start_offset, closing.end_offset
        else:
            siblings = (
                each.source_location for each in element.next_siblings if isinstance(each, turbohtml.Element)
            )
            following = next(filter(None, siblings), None)
            inner_end = end = following.start_tag.start_offset if following else parent.inner_end
        opening = location.start_tag
        return Node(element.tag.encode(), opening.start_offset, opening.end_offset, inner_end, end, parent)

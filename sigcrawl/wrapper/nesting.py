"""Where elements start and end in the source, worked out only for those that are asked about."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass

from sigcrawl.page import Element, Page

_VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())


@dataclass(slots=True, eq=False)
class Node:
    """An element that is written in the source and can hold something, or else the whole page."""

    name: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    parent: "Node | None" = None
    element: Element | None = None

    def lineage(self) -> Iterator["Node"]:
        """This element, then each that holds it."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def holds(self, at: int) -> bool:
        return self.inner_start <= at <= self.inner_end


class Nesting:
    """The elements of a page of some length, or those with certain tags."""

    def __init__(self, page: Page, length: int, tags: frozenset[str] | None = None) -> None:
        self.root = Node("", 0, 0, length, length)
        self._tags = tags
        self._elements = list(page.located_document.iter_elements(tags))
        self._nodes: dict[Element, Node] = {}
        self._inner_starts: dict[int, int] = {}

    def around(self, start: int, end: int) -> Node:
        """The smallest element with that stretch inside it."""
        before = bisect(range(len(self._elements)), start, key=self._inner_start)
        latest = self._node(self._elements[before - 1]) if before else self.root
        return next(node for node in latest.lineage() if node.inner_start <= start and node.inner_end >= end)

    def next_like(self, node: Node) -> Node | None:
        """The sibling element that follows, if it has the same tag and first class."""
        following = node.element and next(_later_siblings(node.element), None)
        if node.element and node.parent and following and _look(following) == _look(node.element):
            return self._new_node(following, node.parent)
        return None

    def _inner_start(self, index: int) -> int:
        """An element that the parser implied, such as a `tbody`, stands where the next written one does."""
        if index not in self._inner_starts:
            later = (self._elements[at].source_location for at in range(index, len(self._elements)))
            written = next(filter(None, later), None)
            self._inner_starts[index] = written.start_tag.end_offset if written else self.root.end
        return self._inner_starts[index]

    def _node(self, element: Element) -> Node:
        """Of the element, or of the nearest around it that has one."""
        unknown = []
        around: object = element
        while isinstance(around, Element) and around not in self._nodes:
            unknown.append(around)
            around = around.parent
        node = self._nodes[around] if isinstance(around, Element) else self.root
        for each in reversed(unknown):
            node = self._nodes[each] = self._new_node(each, node) or node
        return node

    def _new_node(self, element: Element, parent: Node) -> Node | None:
        tag = element.tag
        counts = tag in self._tags if self._tags else tag not in _VOID
        if not counts or not (location := element.source_location):
            return None
        if closing := location.end_tag:
            inner_end, end = closing.start_offset, closing.end_offset
        else:
            following = next(filter(None, (each.source_location for each in _later_siblings(element))), None)
            inner_end = end = following.start_tag.start_offset if following else parent.inner_end
        opening = location.start_tag
        return Node(tag, opening.start_offset, opening.end_offset, inner_end, end, parent, element)


def _look(element: Element) -> tuple[str, str]:
    return element.tag, (element.attr("class") or "").partition(" ")[0]


def _later_siblings(element: Element) -> Iterator[Element]:
    return (each for each in element.next_siblings if isinstance(each, Element))

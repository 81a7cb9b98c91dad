"""Where elements start and end in the source as written, which a parser's tree does not say."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from sigcrawl import limits
from sigcrawl.wrapper.source import ATTRIBUTES, Source


def _tags(names: str) -> re.Pattern[bytes]:
    unseen = (
        r"(?P<unseen>script|style|svg)\b(?:[^<]++|<(?!/(?P=unseen)\s*+>))*+(?:<[^>]*+>)?|!--.*?(?:-->|\Z)"
    )
    tag = rf"(?P<closing>/?)(?P<name>{names})(?![\w-]){ATTRIBUTES}>"
    return re.compile(f"<(?:{unseen}|{tag})".encode(), re.DOTALL)


ALL_TAGS = _tags(r"[a-z][\w-]*+")
CONTAINER_TAGS = _tags("div|li|t[dr]|p|[uod]l|d[dt]|table|article|section|form|figure")

_VOID = frozenset(b"area base br col embed hr img input link meta source track wbr".split())
# An opening tag: the open elements that it ends, and those that shield them.
_ENDS = {
    name: (ended.split(), shields.split())
    for names, ended, shields in (
        (b"li", b"li", b"ul ol table"),
        (b"dd dt", b"dd dt", b"dl table"),
        (b"td th", b"td th", b"table"),
        (b"tr", b"tr", b"table"),
        (b"p div ul ol dl h1 h2 h3 h4 h5 h6 hr", b"p", b"td li dd"),
        (b"a", b"a", b"td"),
        (b"option", b"option", b"select"),
    )
    for name in names.split()
}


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
    def __init__(self, source: Source, tags: re.Pattern[bytes]) -> None:
        size = len(source.folded)
        self.root = Node(b"", 0, 0, size, size)
        self.nodes = [self.root]
        self._open = [self.root]
        self._depths: defaultdict[bytes, list[int]] = defaultdict(list)  # of the open elements, by name
        for tag in tags.finditer(source.folded):
            _, closing, name = tag.groups()
            if name:
                (self._close if closing else self._enter)(name, *tag.span())
        self._starts = [node.inner_start for node in self.nodes]

    def around(self, start: int, end: int) -> Node:
        """The smallest element with that stretch inside it."""
        latest = self.nodes[bisect(self._starts, start) - 1]
        return next(node for node in latest.lineage() if node.inner_end >= end)

    def _depth(self, names: list[bytes]) -> int:
        """Of the innermost open element with one of these names."""
        innermost = 0
        for name in names:
            if (depths := self._depths[name]) and depths[-1] > innermost:
                innermost = depths[-1]
        return innermost

    def _enter(self, name: bytes, start: int, end: int) -> None:
        if name in _ENDS:
            ended, shields = _ENDS[name]
            if (depth := self._depth(ended)) and depth > self._depth(shields):
                self._leave(depth, start, start)
        if name not in _VOID and len(self._open) <= limits.NESTING_DEPTH:
            node = Node(name, start, end, self.root.end, self.root.end, self._open[-1])
            self._depths[name].append(len(self._open))
            self._open.append(node)
            self.nodes.append(node)

    def _close(self, name: bytes, start: int, end: int) -> None:
        depths, tables = self._depths[name], self._depths[b"table"]
        if depths and not (tables and tables[-1] > depths[-1]):
            self._leave(depths[-1], start, end)

    def _leave(self, depth: int, start: int, end: int) -> None:
        while len(self._open) > depth:
            node = self._open.pop()
            self._depths[node.name].pop()
            node.inner_end, node.end = start, end if len(self._open) == depth else start

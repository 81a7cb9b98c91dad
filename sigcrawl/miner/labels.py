"""Step 1: label each text node by the set of tags, with their attributes, on its path from the root."""

import re
from collections import Counter

from sigcrawl.page import Path

Label = int  # a 0/1 vector over the page's tags, one bit a tag

# Classes that tell a record's place or state, not what a field is.
_STATE = re.compile(
    r"\d{3}|\d$|(?:^|[-_])(?:odd|even|first|last|alt|active|selected|current|new|sold|soldout|is|has)(?:$"
    r"|[-_])",
    re.IGNORECASE,
)


class Labeller:
    """Labels for the paths of one page. Ask only after the walk, since siblings decide what varies."""

    def __init__(self) -> None:
        self._bits: dict[tuple[int, str], int] = {}
        self._labels: dict[Path | None, Label] = {None: 0}
        self._shared_children: dict[Path, set[tuple[str, str, str]]] = {}

    def label(self, path: Path | None) -> Label:
        label = self._labels.get(path)
        if label is None:
            assert path is not None
            label = self.label(path.parent)
            for name in (path.tag, *(f".{name}" for name in self._steady_classes(path))):
                label |= self._bits.setdefault((path.depth, name), 1 << len(self._bits))
            self._labels[path] = label
        return label

    def describe(self, label: Label) -> str:
        """The label as a selector, such as `ul.items > li > b`."""
        tags = sorted((key for key, bit in self._bits.items() if label & bit), key=_tag_first)
        return "".join(name if name[0] == "." else f" > {name}" for _, name in tags).removeprefix(" > ")

    def _steady_classes(self, path: Path) -> list[str]:
        if not path.classes or self._varies_by_record(path):
            return []
        return [name for name in path.classes.split() if not _STATE.search(name)]

    def _varies_by_record(self, path: Path) -> bool:
        """Siblings of one tag that hold the same things are records alike, whatever their classes."""
        if path.parent is None or not path.children:
            return False
        shared = self._shared_children.get(path.parent)
        if shared is None:
            held = Counter(key for sibling in path.parent.children.values() for key in _holdings(sibling))
            shared = self._shared_children[path.parent] = {key for key, count in held.items() if count > 1}
        mine = _holdings(path)
        return (len(mine) > 1 or any(key[2] for key in mine)) and 2 * len(mine & shared) > len(mine)


def _holdings(path: Path) -> set[tuple[str, str, str]]:
    return {(path.tag, child.tag, child.classes) for child in path.children.values()}


def _tag_first(key: tuple[int, str]) -> tuple[int, bool]:
    return key[0], key[1][0] == "."

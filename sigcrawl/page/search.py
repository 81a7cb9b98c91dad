"""Finding text without a walk in Python."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from itertools import compress, count
from re import Pattern

from turbohtml import Element, NodeFilter, NodeIterator, Text

from sigcrawl.page.runs import UNSEEN

_UNSEEN_PARENTS = UNSEEN | {"option", "text"}
_LONG = 500  # characters; most texts that are longer are scripts, and not worth a search


class TextNodes:
    """An element's texts that are not blank, stripped and in page order, gathered once for many searches."""

    def __init__(self, root: Element) -> None:
        self.root = root
        texts = list(map(str.strip, root.strings))
        self._nodes = list(compress(NodeIterator(root, NodeFilter.SHOW_TEXT), texts))
        self.texts = list(filter(None, texts))
        long = [at for at, text in enumerate(self.texts) if len(text) > _LONG]
        for at in set(long).difference(at for at, _, _ in self.at(long)):
            self.texts[at] = ""

    def find(self, pattern: Pattern[str], longest: int | None = None) -> Iterator[tuple[str, Element]]:
        """Each visible text in which `pattern` occurs, with the element that holds it."""
        return self.where(pattern.search, longest)

    def where(
        self, test: Callable[[str], object], longest: int | None = None
    ) -> Iterator[tuple[str, Element]]:
        """`test` is asked once about each different text."""
        texts = set(self.texts) if longest is None else {text for text in self.texts if len(text) <= longest}
        passed = set(filter(test, texts))
        places = compress(count(), map(passed.__contains__, self.texts)) if passed else ()
        return ((text, holder) for _, text, holder in self.at(places))

    def replaced(self, texts: dict[int, str]) -> "TextNodes":
        """Those of a copy of the element, which has other texts in these places."""
        root = deepcopy(self.root)
        nodes = TextNodes(root)._nodes
        for at, text in texts.items():
            if isinstance(node := nodes[at], Text):
                node.data = node.data.replace(self.texts[at], text)
        return TextNodes(root)

    def at(self, places: Iterable[int]) -> Iterator[tuple[int, str, Element]]:
        """The visible ones among these places in `texts`."""
        for at in places:
            holder = self._nodes[at].parent
            if (
                type(holder) is Element
                and holder.tag not in _UNSEEN_PARENTS
                and not holder.closest("template")
            ):
                yield at, self.texts[at], holder

"""Finding text without a walk in Python."""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress, count
from re import Pattern

from turbohtml import Element, NodeFilter, NodeIterator

from sigcrawl.page.runs import UNSEEN

_UNSEEN_PARENTS = UNSEEN | {"option", "text"}


class TextNodes:
    """An element's texts that are not blank, stripped and in page order, gathered once for many searches."""

    def __init__(self, root: Element) -> None:
        self.root = root
        texts = list(map(str.strip, root.strings))
        self._nodes = list(compress(NodeIterator(root, NodeFilter.SHOW_TEXT), texts))
        self.texts = list(filter(None, texts))

    def find(self, pattern: Pattern[str], longest: int | None = None) -> Iterator[tuple[str, Element]]:
        """Each visible text in which `pattern` occurs, with the element that holds it."""
        return self.where(pattern.search, longest)

    def where(
        self, test: Callable[[str], object], longest: int | None = None
    ) -> Iterator[tuple[str, Element]]:
        texts = (
            self.texts if longest is None else [text if len(text) <= longest else "" for text in self.texts]
        )
        return ((text, holder) for _, text, holder in self.at(compress(count(), map(test, texts))))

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

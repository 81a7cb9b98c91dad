"""Finding text without a walk in Python."""

import re
from collections.abc import Iterator
from itertools import compress

from turbohtml import DocumentFragment, Element, NodeFilter, NodeIterator

from sigcrawl.page.runs import UNSEEN

_UNSEEN_PARENTS = UNSEEN | {"option", "text"}


class TextNodes:
    """An element's text nodes that are not blank, gathered once for many searches."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._has_templates = root.select_one("template") is not None
        texts = list(map(str.strip, root.strings))
        self._nodes = list(compress(NodeIterator(root, NodeFilter.SHOW_TEXT), texts))
        self._texts = list(filter(None, texts))

    def find(self, pattern: re.Pattern[str], longest: int | None = None) -> Iterator[tuple[str, Element]]:
        """Each visible text in which `pattern` occurs, stripped, with the element that holds it."""
        texts = (
            self._texts if longest is None else [text if len(text) <= longest else "" for text in self._texts]
        )
        for text, node in compress(zip(texts, self._nodes, strict=True), map(pattern.search, texts)):
            parent = node.parent
            if type(parent) is Element and parent.tag not in _UNSEEN_PARENTS and self._is_shown(parent):
                yield text, parent

    def _is_shown(self, element: Element) -> bool:
        """A template's content is a tree of its own, which no element holds."""
        return not self._has_templates or not any(
            type(node) is DocumentFragment for node in element.ancestors
        )

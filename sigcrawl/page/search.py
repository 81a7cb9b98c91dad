"""Finding text without a walk in Python."""

import re
from collections.abc import Iterator
from itertools import compress

from turbohtml import Element, NodeFilter, NodeIterator

from sigcrawl.page.runs import UNSEEN

_UNSEEN_PARENTS = UNSEEN | {"option", "text"}


class TextNodes:
    """An element's text nodes that are not blank, gathered once for many searches."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self._in_templates = {
            node for template in root.iter_elements("template") for node in template.descendants
        }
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
            if (
                type(parent) is Element
                and parent.tag not in _UNSEEN_PARENTS
                and node not in self._in_templates
            ):
                yield text, parent

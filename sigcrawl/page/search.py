"""Finding text without a walk in Python."""

import re
from collections.abc import Iterator

from turbohtml import Element, NodeFilter, NodeIterator, Text

from sigcrawl.page.runs import UNSEEN

_UNSEEN_PARENTS = UNSEEN | {"option", "text"}


def find_text(root: Element, pattern: re.Pattern[str]) -> Iterator[tuple[str, Element]]:
    """Each visible text node in which `pattern` occurs, stripped, with the element that holds it."""
    search = pattern.search
    for node, written in zip(NodeIterator(root, NodeFilter.SHOW_TEXT), root.strings, strict=False):
        if (text := written.strip()) and search(text) and type(node) is Text:
            parent = node.parent
            if type(parent) is Element and parent.tag not in _UNSEEN_PARENTS:
                yield text, parent

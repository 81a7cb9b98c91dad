"""The text of an element as a reader sees it: runs, each with its line and its path from the root."""

import re
from collections.abc import Container
from dataclasses import dataclass, field

from turbohtml import Element, Text

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError

UNSEEN = frozenset("script style noscript template svg select textarea iframe rt rp head title".split())
BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main menu nav ol p pre section summary table "
    "tbody td tfoot th thead tr ul".split()
)
_STRUCK = frozenset(("s", "strike", "del"))
PREFORMATTED = frozenset(("pre", "xmp", "plaintext", "listing"))
_SPACES = re.compile(r"[\t\r\n\f][ \t\r\n\f]*| [ \t\r\n\f]+")


@dataclass(slots=True, eq=False)
class Path:
    """The tags and classes from the root to a node. Nodes that are reached the same way share one."""

    tag: str
    classes: str = ""
    parent: "Path | None" = None
    depth: int = 0
    struck: bool = False
    preformatted: bool = False
    children: "dict[tuple[str, str, bool], Path]" = field(default_factory=dict, repr=False)

    def child(self, tag: str, classes: str, struck: bool = False) -> "Path":
        path = self.children.get((tag, classes, struck))
        if path is None:
            if self.depth >= limits.NESTING_DEPTH:
                raise UnreadablePageError(f"tags are nested deeper than the limit of {limits.NESTING_DEPTH}")
            path = self.children[tag, classes, struck] = Path(
                tag,
                classes,
                self,
                self.depth + 1,
                self.struck or struck or tag in _STRUCK,
                self.preformatted or tag in PREFORMATTED,
            )
        return path


@dataclass(slots=True, eq=False)
class Run:
    """One text node, or one line of it in a `<pre>`. The runs of a line, joined, are its text."""

    text: str
    element: Element
    path: Path
    block: Element  # the nearest block-level element around it
    line: int  # grows at each block's edge and line break, so an empty line leaves a gap
    shared_depth: int  # the depth of the deepest element that holds the previous run too
    icon: str  # the address or class of a picture just before it


def text_runs(
    root: Element, path: Path | None = None, pictures: bool = False, skip: Container[Element] = ()
) -> list[Run]:
    """The runs under `root`, less those in `skip`. Calls that are given the same `path` share their paths.

    With `pictures`, each `<img>` is a run too, with no text of its own.
    """
    walk = _Walk(pictures, skip)
    walk.enter(root, path or Path(root.tag, preformatted=root.tag in PREFORMATTED), root)
    return walk.runs


class _Walk:
    def __init__(self, pictures: bool, skip: Container[Element]) -> None:
        self.pictures = pictures
        self.skip = skip
        self.runs: list[Run] = []
        self.line = 0
        self.line_has_text = False
        self.shared_depth = 0
        self.icon = ""

    def add(self, text: str, element: Element, path: Path, block: Element) -> None:
        self.runs.append(Run(text, element, path, block, self.line, self.shared_depth, self.icon))
        self.line_has_text = True
        self.shared_depth = path.depth
        self.icon = ""

    def enter(self, element: Element, path: Path, block: Element) -> None:
        for node in element:
            if type(node) is Text:
                if path.preformatted:
                    self.add_lines(node.data, element, path, block)
                elif not (text := node.data).isspace():
                    is_spaced = "\n" in text or "  " in text or "\t" in text or "\r" in text or "\f" in text
                    self.add(_SPACES.sub(" ", text) if is_spaced else text, element, path, block)
                elif self.line_has_text:
                    self.runs[-1].text = self.runs[-1].text.rstrip(" ") + " "
            elif type(node) is not Element or (tag := node.tag) in UNSEEN or node in self.skip:
                continue
            elif tag == "br":
                self.line += 1
                self.line_has_text = False
            elif tag == "img" and self.pictures:
                self.add("", node, path.child(tag, node.attr("class") or ""), block)
            elif tag == "img" or (tag == "i" and not len(node)):
                self.icon = node.attr("src") or node.attr("class") or ""
            else:
                # This runs for every element, so it makes no call that it can do without.
                key = tag, node.attr("class") or "", "line-through" in (node.attr("style") or "")
                is_block = tag in BLOCKS
                if is_block and self.line_has_text:
                    self.line, self.line_has_text = self.line + 1, False
                self.enter(node, path.children.get(key) or path.child(*key), node if is_block else block)
                if is_block and self.line_has_text:
                    self.line, self.line_has_text = self.line + 1, False
                self.shared_depth = path.depth if path.depth < self.shared_depth else self.shared_depth

    def add_lines(self, text: str, element: Element, path: Path, block: Element) -> None:
        for at, line in enumerate(text.split("\n")):
            if at:
                self.line += 1
                self.line_has_text = False
            if line:
                self.add(line, element, path, block)

"""How a path sets its text: in a link, a heading or bold type, and under which label.

A label leaves out what differs between records for no reason of meaning. Tags that only change the type are
often left open, or mark a search word. Wrappers come and go with a record's state, so only two classes'
worth of the path is kept: all of it, where there are no classes.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.page import Path

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
# These classes hide a thing in most style sheets, though some show it again on a wide screen.
LIKELY_HIDDEN = f"{HIDDEN}, .hidden, .hide, .d-none, .displaynone"
_BOLD = frozenset(("b", "strong"))
TYPE_TAGS = _BOLD | frozenset("big em font i mark nobr ruby rb small sub sup tt u wbr abbr bdi".split())
_STATES = frozenset("odd even first last alt active selected current new sale sold-out soldout".split())
_PLAIN_CLASS = re.compile(r"(?<!\S)(?!is-|has-)[A-Za-z_](?:[A-Za-z_-]|\d(?!\d\d))*(?!\S)")


@dataclass(slots=True, eq=False)
class Style:
    stem: Path  # the path up to the tags that only change the type
    top: str  # the record's own tag
    near: str  # the steps from the nearest class on
    steps: str  # those from the second nearest class on
    link: bool
    heading: bool
    bold: bool
    picture: bool
    label: str  # such as `li > h3.name > a (linked)`
    ending: str  # its last step


class Styles(dict[Path, Style]):
    """Each path's style, worked out on first use."""

    def __missing__(self, path: Path) -> Style:
        tag = path.tag
        link, heading, bold = tag == "a", tag in HEADINGS, tag in _BOLD
        stem, top, near, steps = path, tag, tag, tag
        if path.parent:
            above = self[path.parent]
            top, near, steps = above.top, above.near, above.steps
            link, heading, bold = link or above.link, heading or above.heading, bold or above.bold
            if tag in TYPE_TAGS:
                stem = above.stem
            if path.classes and (names := steady_classes(path.classes)):
                step = f"{tag}.{'.'.join(names)}"
                near, steps = f"{top} > {step}", f"{near} > {step}"
            elif tag not in TYPE_TAGS:
                near, steps = f"{near} > {tag}", f"{steps} > {tag}"
        label = steps + " (linked)" * link + " (bold)" * bold
        ending = steps.rpartition(" ")[2] + "*" * bold
        style = self[path] = Style(stem, top, near, steps, link, heading, bold, tag == "img", label, ending)
        return style


def nearest_classes(path: Path | None, steps: int = 4) -> list[str]:
    """Those of the text's own element first."""
    return [path.classes, *nearest_classes(path.parent, steps - 1)] if path and steps else []


@lru_cache(maxsize=4096)
def steady_classes(classes: str) -> tuple[str, ...]:
    """The first two classes that are no record's id or state, and need no escape in a selector."""
    return tuple([name for name in _PLAIN_CLASS.findall(classes) if name not in _STATES][:2])

"""How a path sets its text: in a link, a heading or bold type, and under which label."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.page import Path

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
HIDDEN = "[hidden], [style*='display:none'], [style*='display: none']"
_BOLD = frozenset(("b", "strong"))
TYPE_TAGS = _BOLD | frozenset("big em font i mark nobr ruby rb small sub sup tt u wbr abbr bdi".split())
_STATES = frozenset("odd even first last alt active selected current new sale sold-out soldout".split())
_PLAIN_CLASS = re.compile(r"(?<!\S)(?!is-|has-)[A-Za-z_](?:[A-Za-z_-]|\d(?!\d\d))*(?!\S)")


@dataclass(slots=True, eq=False)
class Style:
    stem: Path  # the path up to the tags that only change the type
    plain: Path  # the steps that count in the label: those from the second nearest class on
    near: Path  # those from the nearest class on
    top: Path
    link: bool = False
    heading: bool = False
    bold: bool = False
    picture: bool = False
    label: Label = 0

    @property
    def ending(self) -> str:
        return self.plain.tag + "*" * self.bold


class Styles:
    """A label leaves out what differs between records for no reason of meaning.

    Tags that only change the type are often left open, or mark a search word. Wrappers come and go with a
    record's state, so only two classes' worth of the path is kept: all of it, where there are no classes.
    """

    def __init__(self) -> None:
        self.labelled: dict[Path, Style] = {}
        self._styles: dict[Path, Style] = {}
        self._described: dict[Label, str] = {}
        self._labeller = Labeller()

    def of(self, path: Path) -> Style:
        style = self.labelled.get(path)
        if style is None:
            style = self.labelled[path] = self._set(path)
            style.label = self._labeller.label(style.plain) << 2 | style.link << 1 | style.bold
        return style

    def describe(self, label: Label) -> str:
        """The label as a selector. Unlike its number, this is the same on every page."""
        if label not in self._described:
            marks = " (linked)" * (label >> 1 & 1) + " (bold)" * (label & 1)
            self._described[label] = self._labeller.describe(label >> 2) + marks
        return self._described[label]

    def _set(self, path: Path) -> Style:
        tag = path.tag
        if path.parent is None:
            top = Path(tag)
            style = Style(path, top, top, top, tag == "a", tag in HEADINGS, tag in _BOLD)
        else:
            above = self._styles.get(path.parent) or self._set(path.parent)
            plain, near, is_type = above.plain, above.near, tag in TYPE_TAGS
            if names := path.classes and steady_classes(path.classes):
                step = f"{tag}.{'.'.join(names)}"
                plain, near = near.child(step, ""), above.top.child(step, "")
            elif not is_type:
                plain, near = plain.child(tag, ""), near.child(tag, "")
            style = Style(
                above.stem if is_type else path,
                plain,
                near,
                above.top,
                above.link or tag == "a",
                above.heading or tag in HEADINGS,
                above.bold or tag in _BOLD,
                tag == "img",
            )
        self._styles[path] = style
        return style


@lru_cache(maxsize=4096)
def steady_classes(classes: str) -> tuple[str, ...]:
    """The first two classes that are no record's id or state, and need no escape in a selector."""
    return tuple(name for name in _PLAIN_CLASS.findall(classes) if name not in _STATES)[:2]

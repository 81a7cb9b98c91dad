"""How a path sets its text: in a link, a heading or bold type, and under which label."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.page import Path

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_BOLD = frozenset(("b", "strong"))
STYLES = _BOLD | frozenset("big em font i mark nobr ruby rb small sub sup tt u wbr abbr bdi".split())
_STATES = frozenset("odd even first last alt active selected current new sale sold-out soldout".split())
_PLAIN_CLASS = re.compile(r"(?<!\S)(?!is-|has-)[A-Za-z_](?:[A-Za-z_-]|\d(?!\d\d))*(?!\S)")


@dataclass(slots=True, eq=False)
class Setting:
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


class Typesetting:
    """A label leaves out what differs between records for no reason of meaning.

    Tags that only change the type are often left open, or mark a search word. Wrappers come and go with a
    record's state, so only two classes' worth of the path is kept: all of it, where there are no classes.
    """

    def __init__(self) -> None:
        self.labelled: dict[Path, Setting] = {}
        self._settings: dict[Path, Setting] = {}
        self._labeller = Labeller()

    def of(self, path: Path) -> Setting:
        setting = self.labelled.get(path)
        if setting is None:
            setting = self.labelled[path] = self._set(path)
            setting.label = self._labeller.label(setting.plain) << 2 | setting.link << 1 | setting.bold
        return setting

    def describe(self, label: Label) -> str:
        return self._labeller.describe(label >> 2) + " (linked)" * (label >> 1 & 1) + " (bold)" * (label & 1)

    def _set(self, path: Path) -> Setting:
        tag = path.tag
        if path.parent is None:
            top = Path(tag)
            setting = Setting(path, top, top, top, tag == "a", tag in HEADINGS, tag in _BOLD)
        else:
            above = self._settings.get(path.parent) or self._set(path.parent)
            plain, near, is_style = above.plain, above.near, tag in STYLES
            if names := path.classes and steady_classes(path.classes):
                step = f"{tag}.{'.'.join(names)}"
                plain, near = near.child(step, ""), above.top.child(step, "")
            elif not is_style:
                plain, near = plain.child(tag, ""), near.child(tag, "")
            setting = Setting(
                above.stem if is_style else path,
                plain,
                near,
                above.top,
                above.link or tag == "a",
                above.heading or tag in HEADINGS,
                above.bold or tag in _BOLD,
                tag == "img",
            )
        self._settings[path] = setting
        return setting


@lru_cache(maxsize=4096)
def steady_classes(classes: str) -> tuple[str, ...]:
    """The first two classes that are no record's id or state, and need no escape in a selector."""
    return tuple(name for name in _PLAIN_CLASS.findall(classes) if name not in _STATES)[:2]

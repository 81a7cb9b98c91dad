"""How a path sets its text: in a link, a heading or bold type, and under which label."""

from dataclasses import dataclass

from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.page import Path

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_BOLD = frozenset(("b", "strong"))
STYLES = _BOLD | frozenset("big em font i mark nobr ruby rb small sub sup tt u wbr abbr bdi".split())


@dataclass(slots=True, eq=False)
class Setting:
    stem: Path  # the path up to the tags that only change the type
    plain: Path  # the path with no such tag anywhere, since those are often left open, or mark a search word
    link: Path | None
    heading: Path | None
    bold: bool
    picture: bool
    label: Label = 0

    @property
    def ending(self) -> str:
        return f"{self.plain.tag}.{self.plain.classes.partition(' ')[0]}{'*' * self.bold}"


class Typesetting:
    def __init__(self) -> None:
        self.settings: dict[Path, Setting] = {}
        self._labeller = Labeller()

    def learn(self, root: Path) -> None:
        """Set and label every path under `root`, once its walks are done."""
        top = Setting(root, Path(root.tag), None, None, False, False)
        waiting = [(root, _with_tag(top, root))]
        for path, above in waiting:
            waiting += ((child, _below(above, child)) for child in path.children.values())
        for path, setting in waiting:
            setting.label = self._labeller.label(setting.plain) << 1 | setting.bold
            self.settings[path] = setting

    def describe(self, label: Label) -> str:
        return self._labeller.describe(label >> 1) + " (bold)" * (label & 1)


def _below(above: Setting, path: Path) -> Setting:
    is_style = path.tag in STYLES
    plain = above.plain if is_style and not path.classes else above.plain.child(path.tag, path.classes)
    stem = above.stem if is_style else path
    return _with_tag(Setting(stem, plain, above.link, above.heading, above.bold, False), path)


def _with_tag(setting: Setting, path: Path) -> Setting:
    if path.tag == "a":
        setting.link = path
    elif path.tag in HEADINGS:
        setting.heading = path
    elif path.tag in _BOLD:
        setting.bold = True
    elif path.tag == "img":
        setting.picture = True
    return setting

"""A record's phrases: the stretches of its text, each with a label, that could be one field."""

from dataclasses import dataclass

from sigcrawl.miner.labels import Label, Labeller
from sigcrawl.miner.records import Record
from sigcrawl.page import Path, Run

HEADINGS = frozenset("h1 h2 h3 h4 h5 h6".split())
_BOLD = frozenset(("b", "strong"))
_STYLES = _BOLD | frozenset("big em font i mark nobr ruby rb small sub sup tt u wbr abbr bdi".split())


@dataclass(frozen=True, slots=True, eq=False)
class Setting:
    """What a path says of the text at its end."""

    label: Label
    stem: Path  # the path less the tags that only change the type
    link: Path | None
    heading: Path | None
    bold: bool
    picture: bool


@dataclass(slots=True, eq=False)
class Phrase:
    text: str
    run: Run  # the first
    setting: Setting
    line: int  # its first line's place in the record
    nth: int  # how many phrases of its label come before it in the record


class Phraser:
    def __init__(self, labeller: Labeller) -> None:
        self._labeller = labeller
        self._settings: dict[Path, Setting] = {}

    def phrases(self, record: Record, apart: set[int]) -> list[Phrase]:
        """A link or a heading may go on over a line break, but not into or out of the lines in `apart`."""
        found: list[Phrase] = []
        seen: dict[Label, int] = {}
        settings = self._settings
        last: Phrase | None = None
        for at, line in enumerate(record.lines):
            for run in line:
                setting = settings.get(run.path) or self._setting(run.path)
                if last and not setting.picture and last.run.block is run.block:
                    same_line = last.line == at
                    if (same_line or not (at in apart or last.line in apart)) and _goes_on(
                        last, run, setting
                    ):
                        last.text += run.text if same_line or run is not line[0] else f" {run.text}"
                        continue
                nth = seen[setting.label] = seen.get(setting.label, -1) + 1
                found.append(Phrase(run.text, run, setting, at, nth))
                if not setting.picture:
                    last = found[-1]
        return found

    def _setting(self, path: Path) -> Setting:
        above = path.parent and (self._settings.get(path.parent) or self._setting(path.parent))
        setting = self._settings[path] = Setting(
            self._labeller.label(path),
            above.stem if above and path.tag in _STYLES else path,
            path if path.tag == "a" else above and above.link,
            path if path.tag in HEADINGS else above and above.heading,
            path.tag in _BOLD or bool(above and above.bold),
            path.tag == "img",
        )
        return setting


def _goes_on(phrase: Phrase, run: Run, setting: Setting) -> bool:
    before = phrase.setting
    if before.link is not setting.link:
        return False
    whole = setting.link or setting.heading
    if not whole and (phrase.run.line != run.line or (before.bold and not setting.bold)):
        return False
    if setting.link and phrase.run.element.closest("a") is not run.element.closest("a"):
        return False
    if before.stem is setting.stem:
        return (
            before.stem.tag != "span" or phrase.run.path is not run.path or phrase.run.element is run.element
        )
    return before.stem is setting.stem.parent or before.stem.parent is setting.stem

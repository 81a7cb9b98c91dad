"""What a line's markup says that its plain text does not: footnote marks, the speaker, links, deletions."""

import re
from typing import NamedTuple

from sigcrawl.miner.lines import Line
from sigcrawl.page import Run
from sigcrawl.talks.affixes import LINK_WORD
from sigcrawl.talks.scripts import SPEAKER_MARKS, UNDERLINED

_LINK_WORDS = re.compile(rf"\W{{0,4}}(?:(?:{LINK_WORD})\W{{0,4}}){{1,4}}", re.IGNORECASE)
_LEGEND = re.compile(r"[:：=＝は]\s*(?:発表者|登壇者|講演者|presenter|speaker)", re.IGNORECASE)
_NO_WORDS = re.compile(r"[\s,，、/|\[\]［］(（)）]*")
_BRACKETED_LINK = 16
_MOSTLY = 0.6


class Marked(NamedTuple):
    text: str
    cuts: tuple[int, ...] = ()
    before_link: int = 0  # where a short link in brackets starts, if the line ends in one
    struck: bool = False


def speaker_icon(lines: list[Line]) -> str | None:
    """The picture that the page's legend gives for the speaker."""
    return next((line.runs[0].icon for line in lines if line.runs[0].icon and _LEGEND.match(line.text)), None)


def mark_up(line: Line, icon: str | None) -> Marked:
    runs = line.runs
    if len(runs) == 1:
        run = runs[0]
        if run.path.tag == "a" and _LINK_WORDS.fullmatch(line.text):
            return Marked("")
        return Marked(UNDERLINED + line.text if run.icon == icon else line.text, struck=run.path.struck)
    struck = sum([len(run.text) for run in runs if run.path.struck]) > _MOSTLY * len(line.text)
    runs = _without_link_words([run for run in runs if struck or not run.path.struck])
    text, cuts = "", []
    for at, run in enumerate(runs):
        if at and run.path is not runs[at - 1].path and "sup" not in (run.path.tag, runs[at - 1].path.tag):
            cuts.append(len(text))
        written = _written(run, icon)
        text += written if text else written.lstrip()
    return Marked(text.rstrip(), tuple(cuts), _before_bracketed_link(runs, text), struck)


def _written(run: Run, icon: str | None) -> str:
    if run.path.tag == "a" and not run.text.strip(SPEAKER_MARKS + " "):
        return " "  # it links to a legend of its own
    if run.path.tag == "sup":
        return f"^{{{run.text.strip()}}}"
    underlined = run.path.tag in ("u", "ins") or "underline" in run.path.classes
    if (
        underlined
        or run.icon == icon
        or (run.path.tag == "span" and "underline" in (run.element.attr("style") or ""))
    ):
        return UNDERLINED + run.text
    return run.text


def _without_link_words(runs: list[Run]) -> list[Run]:
    """Without the links to slides and papers at its end, nor the punctuation between them."""
    kept = len(runs)
    for at in range(len(runs) - 1, -1, -1):
        run = runs[at]
        if run.path.tag == "a" and _LINK_WORDS.fullmatch(run.text):
            kept = at
        elif not _NO_WORDS.fullmatch(run.text):
            tail = [later for later in runs[kept:] if later.path.tag != "a"]
            return runs[:kept] + tail if tail else runs[:kept]
    return runs[:kept]


def _before_bracketed_link(runs: list[Run], text: str) -> int:
    if len(runs) < 3 or runs[-1].text.strip() not in (")", "）", "]") or runs[-2].path.tag != "a":
        return 0
    start = max(map(text.rfind, "(（["))
    return start if 0 < len(text) - start < _BRACKETED_LINK else 0

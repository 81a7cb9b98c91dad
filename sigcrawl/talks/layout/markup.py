"""What a line's markup says that its plain text does not: footnote marks, the speaker, links, deletions."""

import re
from typing import NamedTuple

from sigcrawl.page import Run
from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.authors.tokens import tokens_of
from sigcrawl.talks.characters import SPEAKER_MARKS, UNDERLINED
from sigcrawl.talks.layout.affixes import LINK_WORD
from sigcrawl.talks.layout.lines import Piece, TextLine

_LINK_WORDS = re.compile(rf"\W{{0,4}}(?:{LINK_WORD}\W{{0,4}}){{1,4}}", re.IGNORECASE)
_ABOUT_AUTHORS = re.compile("発表者|登壇者|講演者|演者|著者|resent|peaker|ontribution|orresponding").search
_BOLD = ("b", "strong")
_STYLES = {"太字|ボールド|[Bb]old": _BOLD, "斜体|イタリック|[Ii]talic": ("i", "em")}
_STAR_IS_OTHER = re.compile(r"[*＊].{0,24}(?:[Ee]qual|[Cc]orresponding|責任著者)")
_SPEAKER_CLASSES = ("underline", "presenter", "presenting")
_UNDERLINING_CLASS = re.compile(r"\.([\w-]{1,40})\s*\{[^{}]{0,400}?decoration(?:-line)?:\s*underline")
_LONGEST_LEGEND = 160
_ICON_IS = re.compile(r"[:：=＝はが]\s*(?:発表者|登壇者|講演者|presenter|speaker)", re.IGNORECASE)
_SIGN_IS = re.compile(rf"([†‡※◇◆☆★△▲])印?\s*{_ICON_IS.pattern}", re.IGNORECASE)
_LIST_MARK = re.compile("[,，、・;]| and ").search
_SPEAKER_MARK = re.compile(f"[{SPEAKER_MARKS}]").search
_IN_NOTE = re.compile(r"[\s()（）]")
_BETWEEN_KEYS = re.compile(rf"(?<=\d){_IN_NOTE.pattern}+(?=\d)")
_NO_WORDS = re.compile(r"[\s,，、/|\[\]［］(（)）]*")
_LONGEST_BADGE = 14
_LONGEST_LINK_WORDS = 60
_LONGEST_BRACKET = 40
_BADGE_TAGS = frozenset(("span", "small", "font", "mark", "code"))
_MOSTLY = 0.6


class Legend(NamedTuple):
    """How the page says that it shows the speaker."""

    icon: str | None
    sign: str | None
    tags: frozenset[str]
    classes: frozenset[str]  # those that underline, or that say what they mark
    star_is_other: bool  # an asterisk stands for equal work or for whom to write to


def marked_up(lines: list[TextLine], style_sheets: str) -> list[Piece]:
    """One piece for each line."""
    legend = _legend(lines, style_sheets)
    telling = legend.tags.union(("a", "span", "sup", "time"))
    is_plain = not (legend.icon or legend.sign or legend.star_is_other)
    pieces = []
    for line in lines:
        if len(line.runs) > 1:
            pieces.append(_of_several_runs(line, legend))
            continue
        path, text = line.path, line.text
        if path.tag == "a" and len(text) < _LONGEST_LINK_WORDS and _LINK_WORDS.fullmatch(text):
            text = ""
        elif not is_plain or path.tag in telling or (path.parent and path.parent.tag in legend.tags):
            text = _written(line.runs[0], legend).strip()
        pieces.append(Piece(line, text, text, line.cohesion, path.struck))
    return pieces


def _legend(lines: list[TextLine], style_sheets: str) -> Legend:
    notes = [line for line in lines if len(line.text) < _LONGEST_LEGEND and _ABOUT_AUTHORS(line.text)]
    text = " ".join(line.text for line in notes)
    underlining = _UNDERLINING_CLASS.findall(style_sheets) if "underline" in style_sheets else ()
    return Legend(
        next((line.runs[0].icon for line in notes if line.runs[0].icon and _ICON_IS.match(line.text)), None),
        next(iter(_SIGN_IS.findall(text)), None),
        frozenset(
            ("u", "ins", *(tag for style in _STYLES if re.search(style, text) for tag in _STYLES[style]))
        ),
        frozenset((*_SPEAKER_CLASSES, *underlining)),
        _STAR_IS_OTHER.search(text) is not None,
    )


def _of_several_runs(line: TextLine, legend: Legend) -> Piece:
    runs = line.runs
    struck = sum([len(run.text) for run in runs if run.path.struck]) > _MOSTLY * len(line.text)
    runs = _without_link_words([run for run in runs if struck or not run.path.struck])
    if _sets_one_name_in_bold(line):
        legend = legend._replace(tags=legend.tags.union(_BOLD))
    text, cuts = "", []
    for at, run in enumerate(runs):
        if at and run.path is not runs[at - 1].path and "sup" not in (run.path.tag, runs[at - 1].path.tag):
            cuts.append(len(text))
        written = _written(run, legend)
        text += written if text else written.lstrip()
    start, text = _before_tail(runs, cuts, text), text.rstrip()
    inner = tuple([cut for cut in cuts if 0 < cut < len(text)])
    return Piece(line, text, text, line.cohesion, struck, inner, max(len(text) - start, 0) if start else 0)


def _sets_one_name_in_bold(line: TextLine) -> bool:
    bold = [run.text for run in line.runs if run.path.tag in _BOLD]
    if len(bold) != 1 or len(bold[0]) > _LONGEST_BRACKET or not _LIST_MARK(line.text):
        return False
    if name_score(bold[0].strip()) < 0 or _SPEAKER_MARK(line.text):
        return False
    stretches = [words.strip() for _, words, _, _ in tokens_of(line.text) if words.strip()]
    return len(stretches) > 1 and min(map(name_score, stretches)) > 0


def _written(run: Run, legend: Legend) -> str:
    path, text = run.path, run.text.replace("*", "") if legend.star_is_other else run.text
    if path.tag == "a" and not text.strip(SPEAKER_MARKS + " "):
        return " "  # it links to a legend of its own
    if path.tag == "time":
        return f" {text} "
    if legend.sign:
        text = text.replace(legend.sign, UNDERLINED)
    if path.tag == "sup":
        note = _IN_NOTE.sub("", _BETWEEN_KEYS.sub(",", text))
        keys = note.strip(SPEAKER_MARKS + ",")
        return (f"^{{{keys}}}" if keys else "") + "".join(mark for mark in note if mark in SPEAKER_MARKS)
    return UNDERLINED + text if run.icon == legend.icon or _is_singled_out(run, legend) else text


def _is_singled_out(run: Run, legend: Legend) -> bool:
    path = run.path
    is_styled = path.tag in legend.tags or (path.parent is not None and path.parent.tag in legend.tags)
    if path.tag == "span" and not is_styled:
        style = run.element.attr("style") or ""
        is_styled = "underline" in style or not legend.classes.isdisjoint(path.classes.split())
    if not is_styled or len(run.text) > _LONGEST_LEGEND:
        return False
    people = read_people(run.text)
    return len(people.names) == 1 and people.score > -2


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


def _before_tail(runs: list[Run], cuts: list[int], text: str) -> int:
    """Where a badge or a bracket starts that stands outside the title's markup."""
    if not cuts:
        return 0
    last = runs[-1]
    is_styled = last.path.tag != "span" or last.path.classes or "color" in (last.element.attr("style") or "")
    is_badge = last.path.tag in _BADGE_TAGS and is_styled
    is_set_apart = runs[-2].path.tag not in _BADGE_TAGS and text[: cuts[-1]][-1:].isspace()
    if is_badge and is_set_apart and len(last.text) < _LONGEST_BADGE:
        return cuts[-1]
    start = max(map(text.rfind, "(（["))
    if not text.rstrip(". ").endswith((")", "）", "]")) or len(text) - start > _LONGEST_BRACKET or start < 1:
        return 0
    holds_link = len(runs) > 2 and runs[-2].path.tag == "a" and cuts[-2:-1] > [start]
    return start if holds_link else 0

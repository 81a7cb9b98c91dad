"""A record's phrases: the stretches of its text, each with a label, that could be one field."""

from collections.abc import Container
from dataclasses import dataclass

from rapidfuzz.distance import Indel

from sigcrawl.miner.records import Record
from sigcrawl.miner.styles import Style, Styles
from sigcrawl.page import Run

Slot = tuple[str, int]  # a label, and how many of the record's phrases have had it before

_CITING = frozenset(("b", "strong", "i", "em", "cite"))
_COMPARED = 40
_LONGEST_SEQUEL = 75  # in UTF-8, by which a Japanese character weighs about as much as it says


@dataclass(slots=True, eq=False)
class Phrase:
    text: str
    run: Run  # the first
    runs: list[Run]
    style: Style
    line: int  # its first line's place in the record
    slot: Slot


def phrases_of(record: Record, styles: Styles, apart: Container[int]) -> list[Phrase]:
    """A link or a heading may go on over a line break, but not into or out of the lines in `apart`."""
    found: list[Phrase] = []
    seen: dict[str, int] = {}
    last: Phrase | None = None
    for at, line in enumerate(record.lines):
        for run in line:
            style = styles[run.path]
            if (
                last
                and last.run.block is run.block
                and not style.picture
                and (last.line == at or not (at in apart or last.line in apart))
                and _goes_on(last, run, style)
            ):
                last.text += run.text if run.line == last.runs[-1].line else f" {run.text}"
                last.runs.append(run)
                if style.stem is last.style.stem.parent:  # it began with a marked word
                    seen[last.slot[0]] -= 1
                    nth = seen[style.label] = seen.get(style.label, -1) + 1
                    last.style, last.slot = style, (style.label, nth)
                continue
            label = style.label
            nth = seen[label] = seen.get(label, -1) + 1
            phrase = Phrase(run.text, run, [run], style, at, (label, nth))
            found.append(phrase)
            if not style.picture:
                last = phrase
    return found


def _goes_on(phrase: Phrase, run: Run, style: Style) -> bool:
    before = phrase.style
    if before.link != style.link:
        return False
    new_line, leaves_bold = phrase.runs[-1].line != run.line, before.bold and not style.bold
    if (new_line and leaves_bold) or (not (style.link or style.heading) and (new_line or leaves_bold)):
        return False
    if not (style.link or style.heading) and _parts_a_citation(phrase, run):
        return False
    # What is set apart and far longer than the words before it describes them, and does not continue them.
    is_apart = new_line or run.path.depth > phrase.run.path.depth
    if is_apart and len(run.text.encode(errors="ignore")) > max(
        _LONGEST_SEQUEL, 2 * len(phrase.text.encode(errors="ignore"))
    ):
        return False
    if before.stem is style.stem:
        if (
            before.stem.tag == "span"
            and phrase.run.path is run.path
            and phrase.run.element is not run.element
        ):
            return False
    elif before.stem is not style.stem.parent and before.stem.parent is not style.stem:
        return False
    return not style.link or phrase.run.element.closest("a") is run.element.closest("a")


def _parts_a_citation(phrase: Phrase, run: Run) -> bool:
    """In `Author. <i>Title</i>. Place`, a stop and a change of type together end a field."""
    if run.path.tag in _CITING and run.path.parent is phrase.runs[-1].path:
        return phrase.text.rstrip().endswith((".", ",", ":"))
    last = phrase.runs[-1].path
    is_stopped = run.text.startswith((".", ",")) or phrase.text.rstrip().endswith((".", ","))
    return last.tag in _CITING and last.parent is run.path and is_stopped


def likeness(one: list[Phrase], other: list[Phrase]) -> float:
    """How alike two records are, from 0 to 1, by the edit distance between their label sequences.

    Only the end of each label counts, so that a wrapper around one record changes nothing.
    """
    endings = _endings(one), _endings(other)
    alike = Indel.normalized_similarity(*endings)
    if alike < 0.5:  # each record may have classes of its own
        tags = ([ending.partition(".")[0] for ending in each] for each in endings)
        alike = max(alike, Indel.normalized_similarity(*tags) - 0.5)
    return alike


def _endings(phrases: list[Phrase]) -> list[str]:
    return [phrase.style.ending for phrase in phrases[:_COMPARED]]

"""Affixes learned from the page: what opens or ends many lines alike is no part of a title or a name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.characters import DASH, KANJI, KANJI_OR_KATAKANA, SPEAKER_MARKS
from sigcrawl.talks.titles.events import SESSION, is_event

LEAST_REPEATS = 3

_CODE = re.compile(
    rf"""
    (?=\D{{0,14}}+\d)
    (?: (?P<set_apart>
          [(（\[［〔<＜〈] [A-Za-z\d\-.#/_ ]{{1,16}} [)）\]］〕>＞〉] \s*      # (1-A03)
          | [A-Z][A-Z-]{{1,8}} \(\d\d?\) \s+                                   # AB(1)
          | \d{{1,3}}- (?=[A-Z][a-z]|[^\x00-\x7f]|[A-Z]\w*[ :]) )            # 1-Title
      | (?: [A-Z][A-Za-z]{{1,11}}\.?\ \#? | {KANJI_OR_KATAKANA}{{1,6}} )?     # Paper 12, 発表番号3
        [A-Za-zＡ-Ｚ\d\-－.]{{0,16}}? \d (?:[\-－.]*[A-Za-z\d]){{0,12}}+ {KANJI}?
        (?: \s?[{DASH}]\s?\d[\dh]+ )?                                        # 10h00 - 10h30
        (?!\ min) (?: (?P<mark> \s*[.:：．|)]\s* | ,?\s[{DASH}]+\s ) | ,?\s+ | $ )
    )
    """,
    re.VERBOSE,
).match
_COUNTS_OTHER_THINGS = re.compile(
    r"""
    ^\W*(?:19|20)\d\d(?![-\dh]) | \d(?:st|nd|rd|th)\b | \d[年月日回分円名件号階] | Day | Room | Team
    | (?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?\s
    """,
    re.VERBOSE,
).search
_LABEL = re.compile(
    rf"""
    (?: (?P<word>[^\W\d〇][\w ]{{0,13}}+) (?: \s*+[:：▷▶►→] | \s?(?<=\s)[{DASH}]\s )
      | [^\w\s{SPEAKER_MARKS}{DASH}"'`“”‘「『｢＂(（\[［〔【<＜〈《{{$\\^*＊†‡@㈱]{{1,3}}
    ) \s* (?=[^\s/])
    """,
    re.VERBOSE,
).match
_PAGE = re.compile(
    r"""
    (?: (?P<leader> (?<![.…・･‥]) (?:[.・･]{3}|[…‥]) [.…・･‥ ]*+ ) \s* | (?<=\S)\s++ )
    (?:[A-Z]{1,3}-)? (?P<page>\d{1,4}) $
    """,
    re.VERBOSE,
).search
_ADDRESS = re.compile(r"(?<=[^\s:：は])[,，]?\s++[(<]?(?:https?://\S+|[\w.+-]+@\w[\w.-]*\.\w+[)>]?)$").search
_LONGEST_ENDING = 160
_SHORTEST_NUMBERED_LINE = 10
_LETTERS = re.compile(r"(?<![A-Za-z])[A-Za-zＡ-Ｚ]{1,4}(?![A-Za-z])")
_DIGITS = re.compile(r"\d+")
_SHORT_SERIES = 6


def codes(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The texts that open with a serial code, such as `P12` or `(1-A03)`: their places, and where it ends."""
    shapes = defaultdict[str, list[tuple[int, re.Match[str]]]](list)
    for at, code in enumerate(map(_CODE, texts)):
        if code and not _COUNTS_OTHER_THINGS(code[0]) and not SESSION.match(code[0]):
            shapes[_LETTERS.sub("A", _DIGITS.sub("9", code[0].rstrip(" \u3000\xa0\t.:：．")))].append(
                (at, code)
            )
    for shape, found in shapes.items():
        if "9" in shape and _is_series([code for _, code in found]):
            yield from ((at, code.end()) for at, code in found)


def _is_series(found: list[re.Match[str]]) -> bool:
    """`3D`, `2D` and `5G` open titles too. Codes are set apart, or count up, or are many."""
    distinct = {code[0].strip() for code in found}
    if len(distinct) < LEAST_REPEATS:
        return False
    if len(distinct) >= _SHORT_SERIES or all(code["set_apart"] or code["mark"] for code in found):
        return True
    numbers = [[int(number) for number in _DIGITS.findall(code)] for code in distinct]
    return any(map(_counts_up, zip(*numbers, strict=False)))


def _counts_up(numbers: Sequence[int]) -> bool:
    steps = [later - number for number, later in pairwise(sorted(set(numbers)))]
    return len(steps) > len(set(steps))


def labels(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The texts that open with the page's own bullet or field name: their places, and where it ends."""
    alike = defaultdict[str, list[tuple[int, re.Match[str]]]](list)
    for at, label in enumerate(map(_LABEL, texts)):
        if label:
            alike[label[0].rstrip()].append((at, label))
    for found in alike.values():
        if len({texts[at] for at, _ in found}) >= LEAST_REPEATS and not _says_more(found[0][1]):
            yield from ((at, label.end()) for at, label in found)


def _says_more(label: re.Match[str]) -> bool:
    """A person, a place or an event may open several lines too, and so may the heading of each session."""
    word = (label["word"] or "").strip()
    heads_session = SESSION.match(word) and label[0].rstrip().endswith((":", "："))
    return bool(
        word and (name_score(word) > 1 or affiliation_score(word) > 1 or is_event(word) or heads_session)
    )


def addresses(texts: Sequence[str]) -> list[tuple[int, int]]:
    """The texts that end in a web or mail address, if many do: their places, and where that starts."""
    found = [
        (at, address.start())
        for at, text in enumerate(texts)
        if ("://" in text or "@" in text) and (address := _ADDRESS(text, max(len(text) - _LONGEST_ENDING, 1)))
    ]
    return found if len(found) >= LEAST_REPEATS else []


def page_numbers(texts: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The texts that end in a page of the proceedings: their places, and where that starts."""
    bare = []
    for at, text in enumerate(texts):
        if text[-1:].isdigit() and (page := _PAGE(text, max(len(text) - _LONGEST_ENDING, 0))):
            if page["leader"]:
                yield at, page.start()
            elif page.start() >= _SHORTEST_NUMBERED_LINE and not 1900 < int(page["page"]) < 2100:
                bare.append((int(page["page"]), at, page.start()))
    # Parts, sessions and footnotes count in ones; pages leap.
    leaps = sum(later[0] > page[0] + 1 for page, later in pairwise(bare))
    if leaps >= LEAST_REPEATS - 1 and leaps >= 0.7 * (len(bare) - 1):
        yield from ((at, start) for _, at, start in bare)

"""Whether what a format read is talks, and whether it left any unread."""

import re
from collections.abc import Sequence

from sigcrawl.talks.affiliations import affiliation_score
from sigcrawl.talks.affixes import find_affixes
from sigcrawl.talks.people import people_score, read_people
from sigcrawl.talks.titles import NOT_A_TITLE, SESSION, clean_title, title_score
from sigcrawl.text import fold

Row = dict[str, str]

ANCHOR = "people"
SHARE_OF_ODD_ROWS = 0.4

_SURELY_PEOPLE = 2.5
_LIKELY_TITLE = 0.5
_LONGEST_TITLE = 400
_LONGEST_LINE = 600
_LINES_TO_TITLE = 2
_LETTERS = re.compile(r"[^\W\d_]{2}")
_INNER_BREAK = re.compile(r"(?<=[)）」』”])[\s,，、:：]*+(?=\S)|\s[/／|–—-]\s|[／：]|\s*+(?=[「『“○◯])")
_OFFICIALS = re.compile(r"座\s?長|司\s?会|幹事|主査|委員|世話人|chair|moderator|organi[sz]er", re.IGNORECASE)


def is_record(row: Row) -> bool:
    if "title" not in row or "authors" not in row or find_affixes(row["authors"]).field == "officials":
        return False
    title = row["title"]
    is_event = _LETTERS.search(title) and len(title) < 60 and title_score(clean_title(title)) <= NOT_A_TITLE
    return not is_event


def fault(row: Row) -> tuple[str, str] | None:
    if len(row["title"]) > _LONGEST_TITLE:
        return "title", "holds other text"
    if _people(row["authors"]) < 0 and _people(row["title"]) > _SURELY_PEOPLE:
        return "title", "is people, and {authors} is not,"
    return None


def oddity(row: Row) -> tuple[str, str] | None:
    if _people(row["authors"]) < 0:
        return "authors", "is not people"
    if not _LETTERS.search(row["title"]):
        return "title", "is no title"
    place = row.get("affiliation")
    if place and affiliation_score(place) < 0 and people_score(place) > _SURELY_PEOPLE:
        return "affiliation", "is people"
    return None


def anchors(text: str, rows: Sequence[Row]) -> list[str]:
    """Lines of people who hold no office, near something that may be their title."""
    lines = [line for line in map(str.strip, text.split("\n")) if _LETTERS.search(line)]
    found = []
    for at, line in enumerate(lines):
        nearby = lines[max(0, at - _LINES_TO_TITLE) : at] + lines[at + 1 : at + 1 + _LINES_TO_TITLE]
        if len(line) > _LONGEST_LINE or _OFFICIALS.search(line) or (at and _names_an_office(lines[at - 1])):
            continue
        if any(_is_new_talk(people, titles, rows) for people, titles in _readings(line, nearby)):
            found.append(line)
    return found


def _readings(line: str, nearby: list[str]) -> list[tuple[str, list[str]]]:
    """The ways in which a line may be people, each with the texts that may then be the title."""
    readings = [(line, nearby)]
    for gap in list(_INNER_BREAK.finditer(line))[:3]:
        before, after = line[: gap.start()], line[gap.end() :]
        if before:
            readings += [(before, [after]), (after, [before])]
    return readings


def _is_new_talk(people: str, titles: list[str], rows: Sequence[Row]) -> bool:
    if not titles or _people(people) < _SURELY_PEOPLE or not any(map(_is_title, titles)):
        return False
    # A section of abstracts or biographies repeats the talks that were read.
    name = fold(read_people(_body(people)).authors[0].name)
    known = {fold(clean_title(title)) for title in titles}
    return not any(name in fold(row["authors"]) and fold(clean_title(row["title"])) in known for row in rows)


def _is_title(line: str) -> bool:
    title = clean_title(line)
    return title_score(title) > _LIKELY_TITLE and not SESSION.search(line) and _people(line) < _SURELY_PEOPLE


def _names_an_office(line: str) -> bool:
    return len(line) < 20 and bool(_OFFICIALS.search(line)) and _people(line) < 0


def _body(text: str) -> str:
    found = find_affixes(text)
    return text[found.start : found.end]


def _people(text: str) -> float:
    score = people_score(text)
    return score if score > _SURELY_PEOPLE else max(score, people_score(_body(text)))

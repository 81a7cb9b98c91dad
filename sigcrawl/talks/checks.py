"""Whether what a format read is talks, and whether it left any unread."""

import re
from collections.abc import Iterator, Sequence

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import people_score, read_people
from sigcrawl.talks.authors.screening import may_name_someone
from sigcrawl.talks.layout.affixes import without_affixes
from sigcrawl.talks.titles.cleaning import clean_title
from sigcrawl.talks.titles.events import SESSION
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, title_score
from sigcrawl.text import fold

Row = dict[str, str]

ANCHOR = "people"
SHARE_OF_ODD_ROWS = 0.4

_SURELY_PEOPLE = 2.5
_LIKELY_TITLE = 0.5
_LONGEST_EVENT = 40
_LONGEST_TITLE = 400
_LONGEST_LINE = 600
_STEPS_TO_TITLE = (-1, 1, -2, 2)
_TITLE_OPENING = 6
_MOST_ROWS = 200
_LETTERS = re.compile(r"[^\W\d_]{2}")
_NOT_PEOPLE = re.compile(
    r"""\d{4} | © | [（(]例[)）]  # an update, a copyright, a form
    | を | 。| ます | (?:[ぁ-ん]++[一-龥ァ-ー]++){2}[ぁ-ん] | (?:\ [a-z]++){4}  # prose: slow to score
    """,
    re.VERBOSE,
)
_INNER_BREAK = re.compile(r"(?<=[)）」』”])[\s,，、:：]*+(?=\S)|\s[/／|–—-]\s|[／：]|\s*+(?=[「『“○◯])")
_OFFICIALS = re.compile(r"座\s?長|司\s?会|幹事|主査|委員|世話人|chair|moderator|organi[sz]er", re.IGNORECASE)


def is_record(row: Row) -> bool:
    if "title" not in row or "authors" not in row or _OFFICIALS.search(row["authors"], 0, 8):
        return False
    title = row["title"]
    may_be_event = len(title) < _LONGEST_EVENT and _LETTERS.search(title)
    return not may_be_event or title_score(clean_title(title)) > NOT_A_TITLE


def fault(row: Row) -> tuple[str, str] | None:
    if len(row["title"]) > _LONGEST_TITLE:
        return "title", "holds other text"
    if people_evidence(row["authors"]) < 0 and people_evidence(row["title"]) > _SURELY_PEOPLE:
        return "title", "is people, and {authors} is not,"
    return None


def oddity(row: Row) -> tuple[str, str] | None:
    if people_evidence(row["authors"]) < 0:
        return "authors", "is not people"
    if not _LETTERS.search(row["title"]):
        return "title", "is no title"
    place = row.get("affiliation")
    if place and affiliation_score(place) < 0 and people_score(place) > _SURELY_PEOPLE:
        return "affiliation", "is people"
    return None


def anchors(text: str, rows: Sequence[Row]) -> list[str]:
    return [people for people, _ in unread_talks(text.split("\n"), rows)]


def unread_talks(lines: list[str], rows: Sequence[Row]) -> Iterator[tuple[str, list[str]]]:
    """People who hold no office, with the texts near them that may be the title of a talk not in `rows`."""
    lines = [line for line in map(str.strip, lines) if _LETTERS.search(line)]
    for at, line in enumerate(lines):
        if len(line) > _LONGEST_LINE or not may_name_someone(line):
            continue
        if _OFFICIALS.search(line) or (at and _names_an_office(lines[at - 1])):
            continue
        nearby = [lines[at + step] for step in _STEPS_TO_TITLE if 0 <= at + step < len(lines)]
        for people, texts in _readings(line, nearby):
            is_people = not _NOT_PEOPLE.search(people) and people_evidence(people) > _SURELY_PEOPLE
            titles = list(filter(_is_title, texts)) if is_people else []
            if titles and not _repeats(people, titles, rows):
                yield people, titles
                break


def _readings(line: str, nearby: list[str]) -> list[tuple[str, list[str]]]:
    """The ways in which a line may be people, each with the texts that may then be the title."""
    readings = [(line, nearby)]
    for gap in list(_INNER_BREAK.finditer(line))[:3]:
        before, after = line[: gap.start()], line[gap.end() :]
        if before:
            readings += [(before, [after]), (after, [before])]
    return readings


def _repeats(people: str, titles: list[str], rows: Sequence[Row]) -> bool:
    """Whether this is a talk that was read, again in a section of abstracts or biographies."""
    known = {fold(clean_title(title))[:_TITLE_OPENING] for title in titles}
    name = "".join(fold(author.name) for author in read_people(without_affixes(people)).authors[:1])
    same_people = (row for row in rows[:_MOST_ROWS] if name in fold(row["authors"]))
    return any(opening in fold(row["title"]) for row in same_people for opening in known)


def _is_title(line: str) -> bool:
    title = clean_title(line)
    return (
        title_score(title) > _LIKELY_TITLE
        and not SESSION.search(line)
        and people_evidence(line) < _SURELY_PEOPLE
    )


def _names_an_office(line: str) -> bool:
    return len(line) < 20 and bool(_OFFICIALS.search(line)) and people_evidence(line) < 0


def people_evidence(text: str) -> float:
    return people_score(without_affixes(text))

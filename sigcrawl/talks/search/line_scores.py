"""How well a line would serve in each role, by its own text."""

import re
from functools import lru_cache
from itertools import pairwise

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.footnotes import opening_legend
from sigcrawl.talks.authors.names import name_score
from sigcrawl.talks.authors.parts import ODD_NAME
from sigcrawl.talks.authors.people import NO_PEOPLE, NOBODY, People, people_score, read_people
from sigcrawl.talks.authors.phrases import CLEAR
from sigcrawl.talks.authors.screening import holds_a_phrase, may_name_someone
from sigcrawl.talks.meeting.dates import has_day, written_days
from sigcrawl.talks.meeting.hosts import find_ordinal
from sigcrawl.talks.titles.scoring import NOT_A_TITLE, title_score
from sigcrawl.talks.titles.splitting import NO_SPLITS, Split, Splits, best_splits
from sigcrawl.text import COMPANY_FORMS

ROLES = ("title", "people", "affiliation", "title_people", "people_title")
NEVER = -9.0
SURE = 3.0  # no single piece of evidence counts for more

Scores = tuple[float, ...]  # one for each role

# Scores and weights are in log-odds.
_SHORT_TITLE = 0.0  # the least for a few words that are nothing else
_TITLE_LIKE_A_NAME = -1.2  # times its score as people
_TITLE_LIKE_A_LATIN_NAME = -0.2  # capitals say less than kanji do
_TITLE_LIKE_PEOPLE = -1.2  # beyond a mere name
_TITLE_WITH_PEOPLE = -1.5
_SPLIT_LEAD = 0.6  # added to a line's score as title and people, when weighed against a title alone
_ODD_PEOPLE = -2.5  # the least for a few words that are no title
_SPLIT_MARGIN = 1.1  # by which a line's people must beat the whole line as people

_PLAINLY_PEOPLE = 2.6
_PARTED = 2.9
_ONE_NAME = 16
_FEW_WORDS = 24
_BEFORE_BRACKET = re.compile(rf"[(（](?!{COMPANY_FORMS}[)）])").search


@lru_cache(maxsize=2048)  # a site's menus are on every page
def score_line(text: str, cuts: tuple[int, ...], tail: int, named: str) -> tuple[Scores, Splits, str]:
    """Its scores, its splits, and its text with a bar wherever only markup parts names and affiliations.

    `cuts` and `tail` are a `Piece`'s. `named` is the role that a field name gives it.
    """
    parted = "|".join([text[a:b] for a, b in pairwise((0, *cuts, None))]) if cuts else text
    splits, as_people = NO_SPLITS, None
    if named == "people" or may_name_someone(parted):
        is_title = named != "people" and holds_a_phrase(text) and affiliation_score(text) < 0
        people = NO_PEOPLE if is_title else read_people(text)
        if cuts and _is_parted_by_markup(text, cuts[0], parted, people):
            text, cuts, people = parted, (), read_people(parted)
        if not (people.is_plain and (people.score > SURE or len(people.names) == 1)):
            splits = best_splits(text, cuts, people)
        as_people = people.score
        is_sure = people.is_plain and as_people > (SURE if text.isascii() else _PLAINLY_PEOPLE)
        if is_sure and splits == NO_SPLITS and named in ("", "people"):
            return (NEVER, as_people, NEVER, NEVER, NEVER), splits, text
    title = title_score(text[:-tail].rstrip() if tail else text)
    if as_people is None:  # a few words that are nothing else may yet be an odd name
        is_event = title == NOT_A_TITLE and len(text) > 1
        is_odd = len(text) < _ONE_NAME and not is_event and -3 < affiliation_score(text) < 0
        as_people = max(name_score(text), ODD_NAME) if is_odd else NOBODY
    return _scores(text, title, as_people, splits), splits, text


def _is_parted_by_markup(text: str, cut: int, parted: str, as_written: People) -> bool:
    first, rest = text[:cut].strip(), text[cut:].strip()
    if title_score(first) >= max(name_score(first), 0.5):
        return False
    if rest[:1].isalpha() and name_score(first) > 1 and affiliation_score(rest) > max(name_score(rest), -1):
        return True
    return people_score(parted) > min(max(_PARTED, as_written.score + 1), max(as_written.score + 3, 0.5))


def _scores(text: str, title: float, people: float, splits: Splits) -> Scores:
    if len(text) < _FEW_WORDS and -1.6 < title < 1:
        title, people = max(title, _SHORT_TITLE), max(people, _ODD_PEOPLE)
    affiliation = _affiliation_score(text)
    if people > 0:
        title += people * (_TITLE_LIKE_A_LATIN_NAME if text.isascii() else _TITLE_LIKE_A_NAME)
        title += _TITLE_LIKE_PEOPLE * max(people - CLEAR, 0.0)
        affiliation -= 0.0 if text[0] in "(（" else people
    if splits == NO_SPLITS:
        return title, people, affiliation, NEVER, NEVER
    both = [_split_score(split, people) for split in splits]
    title += _TITLE_WITH_PEOPLE * max(max(both) + _SPLIT_LEAD, 0.0)
    return title, people, affiliation, *both


def _split_score(split: Split | None, as_people: float) -> float:
    if split is None:
        return NEVER
    merit = min(split.title_score, SURE) + min(split.people_score, SURE) + split.joint - SURE
    return merit - max(as_people - split.people_score + _SPLIT_MARGIN - split.joint, 0.0)


def _affiliation_score(text: str) -> float:
    if text[-1] in ":：" or find_ordinal(text) or (has_day(text) and written_days(text)):
        return NEVER
    if text[0] in "(（" and text[-1] in ")）":
        is_event = len(text) > 3 and title_score(text[1:-1]) == NOT_A_TITLE
        return NEVER if is_event else affiliation_score(text[1:-1]) + 2.0
    if legend := opening_legend(text):
        return SURE if text[0] == "^" else max(map(affiliation_score, legend.values())) + 0.5
    bracket = _BEFORE_BRACKET(text, 1)
    return affiliation_score(text[: bracket.start()] if bracket and text[0] not in "(（" else text)

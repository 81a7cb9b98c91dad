"""Whether a title beside a name is a talk: books, news, prizes and lists of members look the same.

Each record that the search proposes has these features, and stays if their weighted sum is positive.
"""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import pairwise
from math import log
from statistics import fmean

from sigcrawl.page import Path
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.search.regions import regions_of
from sigcrawl.talks.search.sections import names_no_talks
from sigcrawl.talks.search.weights import weights
from sigcrawl.talks.titles.scoring import title_score

Features = dict[str, float]

_CLEAR = 5.0  # the score of a record that needs no help
_BARELY = 1.5
_CLEAR_TITLE = 1.3
_MOST_SCORE = 9.0
_LONG_SERIES = 8
_SOME_SERIES = 0.7
_LEAST_PROGRAM = 3
_LEAD_IN = 80
_LEAST_LINES = 4
_LIST_OF_PEOPLE = 3
_SHORT_TITLE = 16  # bytes of UTF-8
_SIGNS = (
    "on_meeting_page",
    "under_a_program_heading",
    "timed",
    "announced",
    "has_organisation_or_speaker",
)
_MARGIN = lru_cache(re.compile(r"(?<![a-z])(?:nav|navbar|footer|aside|sidebar)(?![a-z])").search)


def talks_among(
    records: list[TalkRecord], candidates: list[Candidate], on_meeting_page: bool
) -> list[TalkRecord]:
    weight = weights.talk
    return [
        record
        for record, found in features_of(records, candidates, on_meeting_page).items()
        if sum([value * weight.get(name, 0.0) for name, value in found.items() if value]) > 0
    ]


def features_of(
    records: list[TalkRecord], candidates: list[Candidate], on_meeting_page: bool
) -> dict[TalkRecord, Features]:
    if not records:
        return {}
    features = {record: _own(record) for record in records}
    for series in _series(features):
        shared = _of_series([features[record] for record in series])
        for record in series:
            if shared["in_a_series"] >= features[record].get("in_a_series", 0.0):
                features[record] |= shared
    _add_place_in_program(list(features.values()))
    taken = {member for record in records for _, member in record.members}
    before = {later: candidate for candidate, later in pairwise(candidates) if candidate not in taken}
    lines = Counter([candidate.label for candidate in candidates if candidate.scores])
    opened = Counter([member.label for member in taken])
    for record, found in features.items():
        lead_in = before.get(record.members[0][1])
        text = lead_in.piece.whole if lead_in and not found["timed"] else ""
        found["after_other_matters"] = len(text) < _LEAD_IN and names_no_talks(text)
        label = record.members[0][1].label
        found["fills_its_label"] = opened[label] / lines[label] - 0.5 if lines[label] >= _LEAST_LINES else 0.0
        found["on_meeting_page"] = on_meeting_page
        found["no_sign_of_a_program"] = not any(found[sign] for sign in _SIGNS)
        found["constant"] = True
    return features


def _own(record: TalkRecord) -> Features:
    members = [member for role, member in record.members if role != "skip"]
    title_role, title = next(member for member in record.members if "title" in member[0])
    split = title.split(title_role)
    text = split.title if split else title.piece.text
    is_named = any(member.field or member.column for member in members)
    own_score = split.title_score if split else title_score(title.piece.title)
    return {
        "score": min(record.score, _MOST_SCORE),
        "barely_found": 0.0 if is_named else max(_BARELY - record.score, 0.0),
        "timed": any(member.timed for member in members),
        "numbered": any(member.serial for member in members),
        "announced": any(member.announced for member in members),
        "has_field_names": is_named,
        "has_organisation_or_speaker": _has_organisation_or_speaker(record),
        "people_first": not next(role for role, _ in record.members if role != "affiliation").startswith(
            "title"
        ),
        "clear_title": own_score > _CLEAR_TITLE,
        "weak_title": 0.0 if title.field else min(max(-1 - own_score, 0.0), 2.0),
        "lists_people": sum([role == "people" and m.cohesion < 0 for role, m in record.members])
        > _LIST_OF_PEOPLE,
        "under_a_program_heading": title.in_program,
        "short_title": len(text.encode()) < _SHORT_TITLE,
        "title_is_a_sentence": text.endswith(("!", "！", "。", ":", "：", "ます", "です")),
        "crosses_an_edge": any(member.cohesion < -1 and not member.field for _, member in record.members[1:]),
        "in_a_table_of_other_things": title.untitled_table,
        "in_the_margin": _is_in_margin(title.piece.line.runs[0].path),
    }


def _has_organisation_or_speaker(record: TalkRecord) -> bool:
    for role, member in record.members:
        if role == "affiliation":
            return True
        if "people" in role:
            split = member.split(role)
            for author in read_people(split.people if split else member.piece.text).found:
                if author.speaker or (author.affiliation and affiliation_score(author.affiliation) > 0):
                    return True
    return False


def _is_in_margin(path: Path) -> bool:
    """In a menu, a side bar or a footer. The outermost classes tell of the page's layout as a whole."""
    while path.parent:
        if _MARGIN(path.tag) or (path.depth > 2 and path.classes and _MARGIN(path.classes)):
            return True
        path = path.parent
    return False


def _series(features: dict[TalkRecord, Features]) -> list[list[TalkRecord]]:
    """The records of each shape, and those with a time or an organisation by their roles alone."""
    by_roles = defaultdict[tuple[str, ...], list[TalkRecord]](list)
    for record, found in features.items():
        if found["timed"] or found["has_organisation_or_speaker"]:
            by_roles[tuple(dict.fromkeys([role for role, _ in record.members]))].append(record)
    return [*by_roles.values(), *regions_of(list(features))]


def _of_series(series: list[Features]) -> Features:
    size = log(min(len(series), _LONG_SERIES), _LONG_SERIES)
    return {
        "in_a_series": size,
        "series_introduced": size * fmean([found["timed"] or found["numbered"] for found in series]),
    }


def _add_place_in_program(records: list[Features]) -> None:
    """How each stands to the page's clear talks."""
    clear = [at for at, found in enumerate(records) if found["score"] >= _CLEAR]
    introduced = [at for at in clear if records[at]["timed"] or records[at]["numbered"]]
    orders = Counter(records[at]["people_first"] for at in clear)
    for at, found in enumerate(records):
        found["amid_clear_talks"] = bool(clear) and clear[0] < at < clear[-1]
        found["outside_the_program"] = (
            len(introduced) >= _LEAST_PROGRAM
            and not introduced[0] <= at <= introduced[-1]
            and not (found["timed"] or found["numbered"])
            and found["in_a_series"] < _SOME_SERIES
        )
        found["in_the_rarer_order"] = (
            orders[not found["people_first"]] > 4 * orders[found["people_first"]] + 2
        )

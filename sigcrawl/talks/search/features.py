"""Whether a title beside a name is a talk: books, news, prizes and lists of members look the same.

Each record that the search proposes has these features, and stays if their weighted sum is positive.
"""

import json
import pathlib
import re
from collections import Counter, defaultdict
from itertools import pairwise
from math import log
from operator import mul

from sigcrawl.miner.regions import Shape, are_alike
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.layout.lines import is_margin
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.search.sections import names_no_talks
from sigcrawl.talks.titles.scoring import title_score
from sigcrawl.talks.titles.splitting import title_and_affiliation

Features = dict[str, float]

WEIGHTS_FILE = pathlib.Path(__file__).with_name("weights.json")  # `python -m benchmarks.fit_talks` fits them
WEIGHTS: Features = json.loads(WEIGHTS_FILE.read_bytes())

_CLEAR = 5.0  # the score of a record that needs no help
_BARELY = 1.5
_CLEAR_TITLE = 1.3
_MOST_SCORE = 9.0
_LONG_SERIES = 8
_SOME_SERIES = 0.7
_LEAST_PROGRAM = 3
_LEAD_IN = 80
_LEAST_LINES = 4
_FEW_PEOPLE = 3
_SHORT_TITLE = 16  # bytes of UTF-8
_MOST_SHAPES = 200
_SIGNS = ("under_a_program_heading", "timed", "announced", "has_organisation_or_speaker")
_PUBLISHER = re.compile(
    r"(?:書[店房院]|出版[会局社]?|新書|文庫|社(?<!会社)|Press|Publish(?:ers?|ing)|Books|Verlag)[\W\d年]*$"
).search


def talks_among(
    records: list[TalkRecord], candidates: list[Candidate], on_meeting_page: bool
) -> list[TalkRecord]:
    return [
        record
        for record, found in features_of(records, candidates, on_meeting_page).items()
        if sum(map(mul, found.values(), map(WEIGHTS.__getitem__, found))) > 0
    ]


def features_of(
    records: list[TalkRecord], candidates: list[Candidate], on_meeting_page: bool
) -> dict[TalkRecord, Features]:
    if not records:
        return {}
    features = {record: _own(record) for record in records}
    for series in _series(features):
        members = [features[record] for record in series]
        size = log(min(len(series), _LONG_SERIES), _LONG_SERIES)
        introduced = size * sum([found["timed"] or found["numbered"] for found in members]) / len(series)
        books = [record for record in series[:_LONG_SERIES] if _is_published(record, len(series))]
        for found in members:
            if size >= found.get("in_a_series", 0.0):
                found["in_a_series"], found["series_introduced"] = size, introduced
                found["lists_books"] = 2 * len(books) > min(len(series), _LONG_SERIES)
    _add_place_in_program(list(features.values()))
    taken = {member for record in records for _, member in record.members}
    before = {later: line for line, later in pairwise(candidates) if later in taken and line not in taken}
    lines = Counter([candidate.label for candidate in candidates if candidate.scores])
    opened = Counter([member.label for member in taken])
    for record, found in features.items():
        first = record.members[0][1]
        lead_in = before[first].piece.whole if first in before and not found["timed"] else ""
        found["after_other_matters"] = 0 < len(lead_in) < _LEAD_IN and names_no_talks(lead_in)
        count = lines[first.label]
        found["fills_its_label"] = opened[first.label] / count - 0.5 if count >= _LEAST_LINES else 0.0
        found["on_meeting_page"] = on_meeting_page
        found["no_sign_of_a_program"] = not (on_meeting_page or any(found[sign] for sign in _SIGNS))
    return features


def _own(record: TalkRecord) -> Features:
    timed = numbered = announced = is_named = is_vouched_for = False
    for role, member in record.members:
        if role != "skip":
            timed |= member.timed
            numbered |= member.serial
            announced |= member.announced
            is_named |= bool(member.field or member.column)
            is_vouched_for = is_vouched_for or _has_organisation_or_speaker(role, member)
    roles = [role for role, _ in record.members]
    apart = [member for role, member in record.members if role == "people" and member.cohesion < 0]
    at = ["title" in role for role in roles].index(True)
    title = record.members[at][1]
    split = title.split(roles[at])
    text = split.title if split else title.piece.text
    own_score = split.title_score if split else title_score(title.piece.title)
    return {
        "constant": True,
        "score": min(record.score, _MOST_SCORE),
        "barely_found": 0.0 if is_named or record.score > _BARELY else _BARELY - record.score,
        "timed": timed,
        "numbered": numbered,
        "announced": announced,
        "has_field_names": is_named,
        "has_organisation_or_speaker": is_vouched_for,
        "people_first": "people" in roles[:at] or roles[at] == "people_title",
        "clear_title": own_score > _CLEAR_TITLE,
        "lists_people": len(apart) > _FEW_PEOPLE,
        "under_a_program_heading": title.in_program,
        "short_title": len(text.encode()) < _SHORT_TITLE,
        "title_is_a_sentence": text.endswith(("!", "！", "。", ":", "：", "ます", "です")),
        "in_a_table_of_other_things": title.untitled_table,
        "in_the_margin": is_margin(title.piece.line.path, frame_depth=2),
    }


def _is_published(record: TalkRecord, series_length: int) -> bool:
    """A few speakers may well be all from companies, as `山田（見本新聞社）` is."""
    texts = [member.piece.text[-30:] for role, member in record.members if role != "title"]
    if series_length <= _FEW_PEOPLE and any(text.endswith(("社)", "社）")) for text in texts):
        return False
    return any(map(_PUBLISHER, texts)) and not any(each.timed or each.announced for _, each in record.members)


def _has_organisation_or_speaker(role: str, member: Candidate) -> bool:
    if "people" not in role:
        return role == "affiliation"
    split = member.split(role)
    for name in read_people(split.people if split else member.piece.text).names:
        if name.marked or (name.affiliation and affiliation_score(name.affiliation) > 0):
            return True
    return bool(split and title_and_affiliation(split.title)[1])


def _series(features: dict[TalkRecord, Features]) -> list[list[TalkRecord]]:
    """The records of each shape, and those with a time or an organisation by their roles alone."""
    by_roles = defaultdict[tuple[str, ...], list[TalkRecord]](list)
    for record, found in features.items():
        if found["timed"] or found["has_organisation_or_speaker"]:
            by_roles[tuple(dict.fromkeys([role for role, _ in record.members]))].append(record)
    return [*by_roles.values(), *regions_of(list(features))]


def regions_of(records: list[TalkRecord]) -> list[list[TalkRecord]]:
    """The records, grouped by the edit distance between their label sequences."""
    regions: list[tuple[Shape, list[TalkRecord]]] = []
    by_shape: dict[object, list[TalkRecord]] = {}
    for record in records:
        key = tuple([(role, member.piece.line.label) for role, member in record.members])
        if key not in by_shape:
            shape = [f"{role} {label:x}" for role, label in key]
            alike = (region for other, region in regions[-_MOST_SHAPES:] if are_alike(other, shape))
            by_shape[key] = next(alike, [])
            if not by_shape[key]:
                regions.append((shape, by_shape[key]))
        by_shape[key].append(record)
    return [region for _, region in regions]


def _add_place_in_program(records: list[Features]) -> None:
    """How each stands to the page's clear talks."""
    clear = [at for at, found in enumerate(records) if found["score"] >= _CLEAR]
    introduced = [at for at in clear if records[at]["timed"] or records[at]["numbered"]]
    people_first = [found.pop("people_first") for found in records]
    orders = Counter([people_first[at] for at in clear])
    is_rarer = [orders[not order] > 4 * orders[order] + 2 for order in (False, True)]
    amid = range(clear[0] + 1, clear[-1]) if clear else range(0)
    first, last = (introduced[0], introduced[-1]) if len(introduced) >= _LEAST_PROGRAM else (0, len(records))
    for at, found in enumerate(records):
        is_lone = not (found["timed"] or found["numbered"]) and found["in_a_series"] < _SOME_SERIES
        found["outside_the_program"] = is_lone and not first <= at <= last
        found["amid_clear_talks"] = at in amid
        found["in_the_rarer_order"] = is_rarer[bool(people_first[at])]

"""The talks of a page, grouped into regions by the edit distance between their label sequences."""

from sigcrawl.miner.regions import Shape, are_alike
from sigcrawl.records import Author
from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.people import read_people
from sigcrawl.talks.search import weights
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.search.grammar import Record

_MOST_SHAPES = 200


def regions_of(records: list[Record]) -> list[list[Record]]:
    regions: list[tuple[Shape, list[Record]]] = []
    by_shape: dict[tuple[str, ...], list[Record]] = {}
    for record in records:
        shape = [f"{role} {member.piece.line.label:x}" for role, member in record.members]
        key = tuple(shape)
        if key not in by_shape:
            alike = (region for other, region in regions[-_MOST_SHAPES:] if are_alike(other, shape))
            by_shape[key] = next(alike, [])
            if not by_shape[key]:
                regions.append((shape, by_shape[key]))
        by_shape[key].append(record)
    return [region for _, region in regions]


def believable(records: list[Record], on_meeting_page: bool) -> list[Record]:
    """A talk stays if it scores well enough, with help from the signs of a program that its region shows.

    A title beside a name is not yet a talk: books, news and lists of members look the same.
    """
    signs = {record: _signs(record) for record in records}
    kept = set()
    for region in regions_of(records):
        shown = sum(signs[record] for record in region) / len(region)
        middle = sorted(record.score for record in region)[len(region) // 2]
        support = weights.REGION_SIZE * min(len(region) - 1, 3) * min(max(middle, 0.0) / weights.SURE, 1.0)
        support += weights.REGION_SIGNS * shown + weights.MEETING_PAGE * on_meeting_page
        own = {record: record.score + weights.OWN_SIGNS * signs[record] for record in region}
        if max(own.values()) + support >= weights.BELIEVED:
            support += weights.BESIDE_SURE
        kept |= {record for record in region if own[record] + support >= weights.BELIEVED}
    sure = [at for at, record in enumerate(records) if record in kept]
    amid = range(sure[0], sure[-1]) if sure else range(0)
    return [
        record
        for at, record in enumerate(records)
        if record in kept
        or (at in amid and record.score + weights.OWN_SIGNS * signs[record] >= weights.AMID_SURE)
    ]


def _signs(record: Record) -> int:
    """How many of these it has, up to two: a time or a number, field names, an organisation or a speaker."""
    members = [member for _, member in record.members]
    authors = [author for role, member in record.members for author in _authors(role, member)]
    is_placed = any(role == "affiliation" for role, _ in record.members) or any(
        author.speaker or affiliation_score(author.affiliation or "") > 0 for author in authors
    )
    is_named = any(member.field or member.column for member in members)
    return min(any(member.introduced for member in members) + is_named + is_placed, 2)


def _authors(role: str, member: Candidate) -> tuple[Author, ...]:
    split = member.split(role)
    return read_people(split.people if split else member.piece.text).authors if "people" in role else ()

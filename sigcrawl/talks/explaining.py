"""What the miner chose on a page, or why it chose nothing, for `extract --explain`."""

from collections import Counter
from collections.abc import Iterator

from sigcrawl.page import Page
from sigcrawl.talks.mining import Survey, survey
from sigcrawl.talks.search.candidates import ROLES
from sigcrawl.talks.search.grammar import Record
from sigcrawl.talks.search.regions import regions_of

_CLEAR = 1.5
_MOST_SHOWN = 8
_EXCERPT = 50


def explain(page: Page) -> list[str]:
    found = survey(page)
    lines = []
    for number, region in enumerate(regions_of(found.records), 1):
        lines.append(f"region {number}: {len(region)} {'talk' if len(region) == 1 else 'talks'}")
        lines += _roles(region, found)
    return [*(lines or _why_nothing(found)), *_left_out(found)]


def _roles(region: list[Record], found: Survey) -> Iterator[str]:
    members = [(role, member.piece) for record in region for role, member in record.members if role != "skip"]
    examples = {(role, piece.line.label): piece.text for role, piece in reversed(members)}
    for (role, label), count in Counter((role, piece.line.label) for role, piece in members).items():
        name = role.replace("_", ", then ")
        yield f"  {name} ({count}): label {found.labeller.describe(label)}: {_excerpt(examples[role, label])}"


def _why_nothing(found: Survey) -> list[str]:
    if not found.pieces:
        return ["no talks: the page has no text; scripts may draw it, or its frames may hold it"]
    titles, people = (
        sum(bool(c.scores and c.scores[ROLES.index(role)] > _CLEAR) for c in found.candidates)
        for role in ("title", "people")
    )
    counts = f"of {len(found.pieces)} lines, {titles} look like titles and {people} like people"
    return [f"no talks: {counts}, but no title and people stand together"]


def _left_out(found: Survey) -> Iterator[str]:
    taken = {member for record in found.records for _, member in record.members}
    left = [
        candidate.piece.text
        for candidate in found.candidates
        if candidate not in taken and candidate.scores and candidate.scores[ROLES.index("people")] > _CLEAR
    ]
    if left:
        yield f"people with no title beside them ({len(left)}):"
        yield from (f"  {_excerpt(text)}" for text in left[:_MOST_SHOWN])


def _excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _EXCERPT else text[: _EXCERPT - 1] + "…"

"""What the miner chose on a page, or why it chose nothing, for `extract --explain`."""

from collections import Counter
from collections.abc import Iterator

from sigcrawl.page import Page
from sigcrawl.talks.meeting.heading import is_meeting_page
from sigcrawl.talks.mining import Survey, survey
from sigcrawl.talks.search.features import WEIGHTS, features_of, regions_of
from sigcrawl.talks.search.grammar import TalkRecord
from sigcrawl.talks.search.line_scores import ROLES

_CLEAR = 1.5
_MOST_SHOWN = 8
_EXCERPT = 50


def explain(page: Page) -> list[str]:
    found = survey(page)
    lines = []
    for number, region in enumerate(regions_of(found.records), 1):
        lines.append(f"region {number}: {len(region)} {'talk' if len(region) == 1 else 'talks'}")
        lines += _roles(region, found)
    return [*(lines or _why_nothing(found)), *_turned_down(found), *_left_out(found)]


def _roles(region: list[TalkRecord], found: Survey) -> Iterator[str]:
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
    if found.proposed:
        return ["no talks: titles and people stand together, but not as in a program"]
    counts = f"of {len(found.pieces)} lines, {titles} look like titles and {people} like people"
    return [f"no talks: {counts}, but no title and people stand together"]


def _turned_down(found: Survey) -> Iterator[str]:
    """Each with the feature that weighed most against it."""
    kept = set(found.records)
    features = features_of(found.proposed, found.candidates, is_meeting_page(found.pieces))
    others = [record for record in found.proposed if record not in kept]
    if others:
        yield f"titles with people that were taken for no talks ({len(others)}):"
    for record in others[:_MOST_SHOWN]:
        weighed = {name: value * WEIGHTS[name] for name, value in features[record].items()}
        worst = min(weighed.keys() - {"constant"}, key=lambda name: (weighed[name], name))
        reason = worst.replace("_", " ") if weighed[worst] < 0 else "too few signs of a talk"
        yield f"  {_excerpt(record.members[0][1].piece.text)}: {reason}"


def _left_out(found: Survey) -> Iterator[str]:
    taken = {member for record in found.proposed for _, member in record.members}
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

"""Whether a line goes on with the title, or the people, of the line before it."""

from typing import NamedTuple

from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.search import weights
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.titles.cleaning import goes_on, is_translation, is_unfinished

_NO = -7.0
_FULL_LINE = 55  # bytes of UTF-8, past which a line may have been wrapped
_SEPARATORS = ",，、・;；"


class Place(NamedTuple):
    before: Candidate
    own: Candidate
    after: Candidate


def title_goes_on(place: Place) -> float:
    first, second = place.before.piece, place.own.piece
    translated = is_translation(first.text, second.text)
    closed = first.text[-1] in "」』" and first.text[0] in "「『" and not goes_on(second.whole)
    if place.own.field or first.struck != second.struck or (closed and not translated):
        return _NO
    same_label = first.line.label == second.line.label
    score = weights.MORE_TITLE + weights.AFTER_SERIAL * place.before.serial + weights.TRANSLATED * translated
    if is_unfinished(first.text) or goes_on(second.whole):
        score += weights.UNFINISHED - (0.0 if second.line.place or same_label else 1.0)
    if second.line.cell is not first.line.cell:
        score += weights.OTHER_CELL
    elif second.line.place and not same_label:
        score += weights.OTHER_LABEL
    elif (
        second.line.place
        and _is_full(place.before)
        and (_ends_title(place.after) or is_unfinished(second.text))
    ):
        score += weights.WRAPPED
    return score


def people_go_on(place: Place) -> float:
    first, second = place.before.piece, place.own.piece
    if place.own.coauthors:
        return 2.0
    if first.whole.endswith((*_SEPARATORS, " and")) or second.whole.startswith((*_SEPARATORS, "and ")):
        return 0.5
    if second.line.place and _is_full(place.before) and first.text[-1] not in ")）":
        return 0.0
    is_item = (
        second.line.tag in ("li", "dd") and second.line.label == first.line.label and not first.line.place
    )
    return weights.MORE_PEOPLE + weights.NEXT_ITEM * is_item - 1.1 * (second.line.tag in HEADINGS)


def _is_full(candidate: Candidate) -> bool:
    return len(candidate.piece.whole.encode()) > _FULL_LINE


def _ends_title(after: Candidate) -> bool:
    has_other_role = after.scores is not None and max(after.scores[1:4]) > 0
    return after.introduced or after.cohesion < 1 or bool(after.field) or has_other_role

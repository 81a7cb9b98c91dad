"""Whether a line goes on with the title, or the people, of the line before it."""

from sigcrawl.talks.characters import SPEAKER_MARKS, is_bracketed
from sigcrawl.talks.layout.lines import HEADINGS
from sigcrawl.talks.search.candidates import Candidate
from sigcrawl.talks.titles.cleaning import goes_on, is_translation, is_unfinished

_MORE_TITLE = -1.8  # a second line of a title
_AFTER_SERIAL = 0.5
_UNFINISHED = 2.0
_TRANSLATED = 1.2
_WRAPPED = 1.3
_MORE_PEOPLE = -2.4  # a second line of people
_NEXT_ITEM = 0.9  # each person is an item of one list

_NO = -7.0
FAR_APART = -1.3  # the cohesion across a heading
_ONE_WORD = 3
_FULL_LINE = 55  # bytes of UTF-8, past which a line may have been wrapped
_OPEN_ENDS = (*",，、・;；", " and")
_OPEN_STARTS = (*",，、・;；", "and ")


def title_goes_on(before: Candidate, line: Candidate, after: Candidate) -> float:
    first, second = before.piece, line.piece
    translated = is_translation(first.text, second.text)
    closed = first.text[-1] in "」』" and first.text[0] in "「『" and not goes_on(second.whole)
    if first.struck != second.struck or ((closed or line.field) and not translated):
        return _NO
    if line.field:
        return 2.0
    same_label = first.line.label == second.line.label
    score = _MORE_TITLE + _AFTER_SERIAL * before.serial + _TRANSLATED * translated
    if is_unfinished(first.text) or goes_on(second.whole):
        score += _UNFINISHED - (0.0 if second.line.place or same_label else 1.0)
    is_wrapped = second.line.place and same_label and is_full(before)
    if is_wrapped and (_ends_title(after) or is_unfinished(second.text)):
        score += _WRAPPED
    return score


def people_go_on(before: Candidate, line: Candidate) -> float:
    first, second = before.piece, line.piece
    if line.coauthors:
        return 2.0
    if line.cohesion < FAR_APART or (is_bracketed(second.text) and not is_bracketed(first.text)):
        return _NO
    if first.whole.endswith(_OPEN_ENDS) or second.whole.startswith(_OPEN_STARTS):
        return 0.5
    if second.text[0] in SPEAKER_MARKS and len(first.text) < _ONE_WORD:
        return _NO  # that word ended the title
    if second.line.place and is_full(before) and first.text[-1] not in ")）":
        return 0.0
    is_item = second.line.tag in ("li", "dd") and second.line.label == first.line.label
    return (
        _MORE_PEOPLE + _NEXT_ITEM * (is_item and not first.line.place) - 1.1 * (second.line.tag in HEADINGS)
    )


def in_one_row(first: Candidate, second: Candidate) -> bool:
    """Whether they are in different cells of one table row."""
    left, right = first.piece.line, second.piece.line
    if not (left.cell and right.cell) or left.cell is right.cell:
        return False
    return left.cell.row == right.cell.row and left.table == right.table


def is_full(candidate: Candidate) -> bool:
    return len(candidate.piece.whole.encode()) > _FULL_LINE


def _ends_title(after: Candidate) -> bool:
    has_other_role = after.scores is not None and max(after.scores[1:4]) > 0
    return after.introduced or after.cohesion < 1 or bool(after.field) or has_other_role

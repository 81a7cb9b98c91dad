"""Lists of news, whose dates say when each item was posted."""

from collections import defaultdict

from sigcrawl.talks.layout.lines import Piece
from sigcrawl.talks.meeting.dates import has_day, written_days

_LONGEST_DATE = 24


def find_news(pieces: list[Piece], program: range) -> frozenset[int]:
    """The items of lists that open each with a date, the latest first. A program's days run forward."""
    lists = defaultdict(list)
    for at, piece in enumerate(pieces):
        if piece.field or (piece.time and not piece.day) or not has_day(piece.whole, 0, 12):
            continue
        days = written_days(piece.whole[:_LONGEST_DATE])
        if len(days) == 1 and days[0].year and days[0].start < 3:
            block = piece.line.runs[0].block
            lists[piece.line.path, block.closest("ul, ol, dl, table") or block.parent].append((days[0], at))
    dated: set[int] = set()
    for items in lists.values():
        dates, places = [day[:3] for day, _ in items], [at for _, at in items]
        is_backward = dates[0] > dates[-1] and dates == sorted(dates, reverse=True)
        is_beside_program = places[-1] < program.start or places[0] >= program.stop
        may_be_schedule = len(items) == 2 and items[0][0].weekday is not None  # the meeting, and its deadline
        if is_backward and is_beside_program and not may_be_schedule:
            dated.update(places)
    beside = (at + 1 for at in dated if at + 1 < len(pieces) and pieces[at + 1].line.tag in ("dd", "td"))
    return frozenset(dated.union(beside))

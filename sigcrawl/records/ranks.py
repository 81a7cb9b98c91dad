"""How likely a link is to lead to records."""

from enum import IntEnum


class Rank(IntEnum):
    UNLIKELY = 0
    UNKNOWN = 1
    LIKELY = 2  # a category, a meeting or an archive
    BEST = 3  # a program, a frame, or what the site list selects
    NEXT = 4
    START = 5

"""Meeting programs: their anchors, field roles and normalisers."""

from sigcrawl.talks.mining import explain, mine
from sigcrawl.talks.normalising import normalise

__all__ = ["explain", "mine", "normalise"]

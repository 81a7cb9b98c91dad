"""Meeting programs: their anchors, field roles and normalisers."""

from sigcrawl.talks.explaining import explain
from sigcrawl.talks.mining import mine
from sigcrawl.talks.normalising import normalise

__all__ = ["explain", "mine", "normalise"]

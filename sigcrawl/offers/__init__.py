"""Shop listings: their anchors, field roles and normalisers."""

from sigcrawl.offers.mining import explain, mine
from sigcrawl.offers.normaliser import normalise

__all__ = ["explain", "mine", "normalise"]

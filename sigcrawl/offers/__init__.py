"""Shop listings: their anchors, field roles and normalisers."""

from sigcrawl.offers.normaliser import normalise

__all__ = ["normalise"]

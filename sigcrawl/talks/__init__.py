"""Meeting programs: `mining.py` gives the steps from a page to raw fields, and `normalising.py` the rest."""

from sigcrawl.talks.explaining import explain
from sigcrawl.talks.mining import mine
from sigcrawl.talks.normalising import normalise

__all__ = ["explain", "mine", "normalise"]

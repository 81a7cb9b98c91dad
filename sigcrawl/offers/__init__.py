"""Shop listings: their anchors, field roles and normalisers."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sigcrawl.offers.listing.templates import Templates
    from sigcrawl.offers.mining import explain, mine
    from sigcrawl.offers.normaliser import normalise

__all__ = ["Templates", "explain", "mine", "normalise"]

_HOMES = {
    "explain": "mining",
    "mine": "mining",
    "Templates": "listing.templates",
    "normalise": "normaliser",
}


def __getattr__(name: str) -> object:
    """The miner is slow to import, and most users of this package need only an address or a price from it."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

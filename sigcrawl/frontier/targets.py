"""A page to fetch, and how soon."""

from dataclasses import dataclass
from enum import IntEnum


class Stage(IntEnum):
    """A stage waits for those before it, so that its pages can be judged by what they add."""

    MAIN = 0
    EXTRA = 1  # filters, subcategories, doubtful links and sitemaps
    SPARE = 2  # what lies behind an extra page that added nothing


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    stored_url: str
    rank: int
    stage: Stage = Stage.MAIN
    found_on: str = ""  # the stored address of the page that linked to it; none for a sitemap's entry
    steps_from_home: int = 0
    listing: str = ""  # for a next page, the stored address of its listing's first
    redirected_from: tuple["Target", ...] = ()
    is_guess: bool = False  # nothing links to it, so it need not exist
    is_sitemap: bool = False

    @property
    def trail(self) -> tuple["Target", ...]:
        return (*self.redirected_from, self)

    @property
    def is_probe(self) -> bool:
        """A guess that is no next page: a listing that has lost its link, or the page behind an offer."""
        return self.is_guess and not self.listing

    @property
    def linked_url(self) -> str:
        """The stored address that it had before any redirect."""
        return self.trail[0].stored_url

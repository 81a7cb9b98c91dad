"""What a view needs from its application and its request."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from flask import abort, current_app, request

from sigcrawl.store.database import Database

PAGE_SIZE = 50
# The address says `q`, as people expect of a search page, for the filter's `words`.
WORDS_PARAMETER = "q"
# A route's id: larger numbers would overflow the database's integers.
ID = "int(max=999999999)"


@dataclass(frozen=True, slots=True)
class AppState:
    database: Database
    clock: Callable[[], datetime]


@dataclass(frozen=True, slots=True)
class Paging:
    number: int  # from 1

    @classmethod
    def requested(cls, most_rows: int) -> "Paging":
        number = request.args.get("page", 1, type=int)
        if number != 1 and not 0 < (number - 1) * PAGE_SIZE < most_rows:
            abort(404)
        return cls(number)

    @property
    def part(self) -> slice:
        return slice((self.number - 1) * PAGE_SIZE, self.number * PAGE_SIZE)

    def links(self, rows: int) -> list[int]:
        """The first page, the last, and those around this one."""
        last = -(-rows // PAGE_SIZE)
        return sorted(n for n in {1, self.number - 1, self.number, self.number + 1, last} if 1 <= n <= last)


def app_state() -> AppState:
    found: AppState = current_app.extensions["sigcrawl"]
    return found


def typed() -> dict[str, str]:
    """The request's search fields, under a filter's names."""
    return {**request.args, "words": request.args.get(WORDS_PARAMETER, "")}

"""What can go wrong, and the exit status that each outcome gives."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    USAGE = 2
    ATTENTION = 3


class SigcrawlError(Exception):
    """A fault that the user can act on. Its message names the cause and the place."""

    status = Exit.FAILED


class ConfigError(SigcrawlError):
    """A wrong option, site list or format file."""

    status = Exit.USAGE


class UnreadablePageError(SigcrawlError):
    """A body that is no page, is garbled or is past a limit. The caller adds the file or URL."""

    status = Exit.ATTENTION


class UnlearnableError(SigcrawlError):
    """A page, or examples, that no format can express."""


class DatabaseError(SigcrawlError):
    """A database that is missing, corrupt, full, someone else's or from a newer version."""


class FilterError(ConfigError):
    """A search field whose text cannot be read."""

    def __init__(self, field: str, text: str, expected: str) -> None:
        self.field, self.text, self.fault = field, text, f"“{text}” is not {expected}"
        super().__init__(f"{field}: {self.fault}")


class HeldError(SigcrawlError):
    """Queued sites that keep failing, and wait for the next night."""


class BackwardRangeError(FilterError):
    """A range of dates or prices that ends before it starts."""

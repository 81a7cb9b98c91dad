"""What can keep a page from being read."""

from enum import StrEnum


class Cause(StrEnum):
    UNREACHABLE = "unreachable"
    CERTIFICATE = "certificate"
    BROKEN = "broken download"
    SERVER_ERROR = "server error"
    REFUSED = "refused"
    CHALLENGE = "challenge page"
    ERROR_PAGE = "error page"
    CUT_SHORT = "cut short"
    ROBOTS = "robots.txt"
    DEAD_LINK = "dead link"
    REDIRECT = "redirect"
    OFF_SITE = "off the site"
    PRIVATE_ADDRESS = "private address"
    NOT_A_PAGE = "not a page"
    UNREADABLE = "unreadable"
    LIMIT = "limit"
    DRIFT = "drift"
    SCRIPTED = "drawn by scripts"
    NOTHING_FOUND = "nothing found"
    LOST = "lost"


class FetchError(Exception):
    """A page that could not be had. The caller adds the site and the URL."""

    def __init__(self, cause: Cause, message: str) -> None:
        super().__init__(message)
        self.cause = cause

"""How an export points at things: crawled addresses that are safe to hand on, and lasting ids."""

from urllib.parse import quote
from uuid import NAMESPACE_URL, UUID, uuid5


def web_link(url: str | None) -> str | None:
    """An http or https address with nothing in it that could end a quotation, or None for any other."""
    if not url or not url.lower().startswith(("http://", "https://")):
        return None
    return quote(url, safe="%/:?#[]@!$&'()*+,;=~")


def record_uuid(*parts: object) -> UUID:
    """An id that is the same in every export, so that calendars and feed readers know a record again."""
    return uuid5(NAMESPACE_URL, "/".join(map(str, ("sigcrawl", *parts))))

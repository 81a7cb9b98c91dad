"""What a "load more" address answers in JSON, as a page."""

import json
import re
from collections.abc import Iterator
from html import escape
from typing import Any

_MARKUP = re.compile(r"\s*<[a-z!].*>\s*", re.IGNORECASE | re.DOTALL)
_NEXT_KEY = re.compile(r"next[-_]?(?:page)?[-_]?(?:ur[il]|link|href)?", re.IGNORECASE)
_ADDRESS = re.compile(r"https?://|[/?]")


def page_from_json(body: bytes) -> bytes | None:
    """Its HTML, or else its data in a script, and its next link. None if it is no JSON object or array."""
    try:
        data = json.loads(body) if body.lstrip().startswith((b"{", b"[")) else None
        if data is None:
            return None
        texts = list(_texts("", data))
    except (ValueError, RecursionError):
        return None
    source = "".join(text for _, text in texts if _MARKUP.fullmatch(text))
    if source.lstrip().startswith("<tr"):
        source = f"<table>{source}</table>"
    links = "".join(
        f'<link rel="next" href="{escape(text)}">'
        for key, text in texts
        if _NEXT_KEY.fullmatch(key) and _ADDRESS.match(text)
    )
    script = json.dumps(data).replace("<", "\\u003c")
    page = f'<!doctype html>{links}<script type="application/json">{script}</script><body>{source}</html>'
    return page.encode("utf-8-sig", "replace")  # the mark outranks any charset that the site is given


def _texts(key: str, value: Any) -> Iterator[tuple[str, str]]:
    """The strings of the answer itself. Those of the objects in a list describe one product each."""
    if isinstance(value, str):
        yield key, value
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _texts(name, member)
    elif isinstance(value, list):
        yield from ((key, member) for member in value if isinstance(member, str))

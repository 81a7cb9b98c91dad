"""The URL patterns of site lists and formats: `*` stands for any text, and all else for itself."""

import fnmatch
import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit

_PARTS = re.compile(r"(?:(?P<scheme>[\w*]+)://)?(?P<host>[^/?]*)(?P<rest>.*)", re.DOTALL)


class UrlPatterns:
    """A pattern may leave out its scheme and host. A path with no `*` is a prefix, unless `whole` is set."""

    def __init__(self, patterns: Iterable[str], whole: bool = False) -> None:
        self._patterns = [_compiled(pattern, whole) for pattern in patterns]

    def match(self, url: str) -> bool:
        if not self._patterns:
            return False
        try:
            parts = urlsplit(url)
        except ValueError:
            return False
        rest = unquote((parts.path or "/") + (f"?{parts.query}" if parts.query else ""))
        return any(
            scheme.match(parts.scheme) and host.match(parts.netloc.lower()) and path.match(rest)
            for scheme, host, path in self._patterns
        )


def pattern_host(pattern: str) -> str:
    """The host that a pattern names, with its port, or `*`."""
    return _split(pattern)[1]


def _split(pattern: str, whole: bool = False) -> tuple[str, str, str]:
    parts = _PARTS.fullmatch(pattern)
    assert parts
    scheme, host, rest = parts["scheme"], parts["host"].lower(), parts["rest"]
    if not scheme and host.startswith("*") and not (host.startswith("*.") and rest.startswith("/")):
        return "*", "*", pattern
    if not rest:
        rest = "/" if whole and "*" not in host else "*"
    elif "*" not in rest and not whole:
        rest = f"*{rest}*" if rest.startswith("?") else f"{rest}*"
    return scheme or "*", host or "*", rest


def _compiled(pattern: str, whole: bool) -> tuple[re.Pattern[str], ...]:
    # fnmatch's expressions never backtrack over a `*`, so a match takes linear time.
    literal = (re.sub(r"[\[?]", r"[\g<0>]", unquote(part)) for part in _split(pattern, whole))
    return tuple(re.compile(fnmatch.translate(part)) for part in literal)

"""Comparing the names of SIGs, which pages spell in many ways."""

import re
import unicodedata
from functools import lru_cache

from rapidfuzz.fuzz import ratio

from sigcrawl.text import fold

Aliases = frozenset[str]

_BRACKETS = re.compile(r"[()\[\]【】〔〕<>]")
_GENERIC = re.compile(
    r"""第?\s*\d+\s*回|^.*学会|(?:合同|の)?研究(?:発表|専門委員|集)?会|研究グループ
    |\b(?:the|international|ipsj|ieice|jsai|sig(?!n)
      |(?:special\ interest\ group|technical\ committee)(?:\ on)?)""",
    re.VERBOSE,
)
_ALIKE_RATIO = 65
_SLIP_RATIO = 85


@lru_cache(maxsize=4096)
def aliases(name: str | None) -> Aliases:
    """The distinctive parts of a name.

    >>> sorted(aliases("情報処理学会 並列処理研究会（SIG-PP）"))
    ['pp', '並列処理']
    """
    parts = _BRACKETS.split(unicodedata.normalize("NFKC", name or "").casefold())
    return frozenset(filter(None, (fold(_GENERIC.sub("", part)) for part in parts)))


def are_alike(ours: Aliases, theirs: Aliases) -> bool:
    """Near enough to be one SIG, given other evidence. Abbreviations must be equal."""
    return any(
        one == other or (not _is_abbreviation(one, other) and _resemble(one, other))
        for one in ours
        for other in theirs
    )


def differ_by_a_slip(ours: Aliases, theirs: Aliases) -> bool:
    return any(
        not _is_abbreviation(one, other) and ratio(one, other) >= _SLIP_RATIO
        for one in ours
        for other in theirs
    )


def clash(ours: Aliases, theirs: Aliases) -> bool:
    """Plainly two SIGs. A Japanese name and an English one, or an abbreviation, may well be the same."""
    comparable = any(_style(one) == _style(other) for one in ours for other in theirs)
    return comparable and not are_alike(ours, theirs)


def _style(alias: str) -> str:
    return "japanese" if not alias.isascii() else "abbreviation" if len(alias) <= 6 else "english"


def _is_abbreviation(*names: str) -> bool:
    return any(_style(name) == "abbreviation" for name in names)


def _resemble(one: str, other: str) -> bool:
    return one in other or other in one or ratio(one, other) >= _ALIKE_RATIO

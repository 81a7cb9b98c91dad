"""Whether two names at one link are names of one product."""

import re
from unicodedata import normalize

from rapidfuzz.distance.OSA import normalized_similarity

from sigcrawl.text import fold

_MISSPELT = 0.9  # the least similarity
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_BRACKETED = re.compile(r"[【\[《〈<(★☆◆■][^】\]》〉>)★☆◆■]*[】\]》〉>)★☆◆■]")
_PROMOTION = re.compile(
    r"""
    \d+\s?[%円]\s?(?:off|オフ|引き?) | ポイント\d+倍
    | \b(?:(?:on|spring|summer|autumn|winter|final|flash)\ )?sale\b
    | \b(?:new|clearance|best\ ?seller|special\ (?:offer|price)|free\ shipping|sold\ out)\b
    | セール | 特価 | 値下げ | 送料無料 | 新発売 | 再入荷 | (?:期間|数量)限定
    """,
    re.VERBOSE,
)
_ANOTHER_ARTICLE = re.compile(
    r"""
    \d | \b(?:x*[sl]|m|small|medium|large|mini|used|refurbished|refill|sample|set|pack|only)\b
    | [大中小]\W | 中古 | 訳あり | 詰め?替 | 試し | セット | のみ
    """,
    re.VERBOSE,
)


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold()


def differ_in_labels(name: str, other: str) -> bool:
    """Whether one only has a label that the other lacks.

    >>> differ_in_labels("【今週の一押し】煎茶 20%OFF", "煎茶"), differ_in_labels("Sencha (50 g)", "Sencha")
    (True, False)
    """
    (core, labels), (other_core, other_labels) = _core_and_labels(name), _core_and_labels(other)
    return core == other_core and (labels <= other_labels or other_labels <= labels)


def without_labels(name: str) -> str:
    """Folded. Stored hashes of it that a change here outdates cost only the match with a relabelled name."""
    return _core_and_labels(name)[0]


def _core_and_labels(name: str) -> tuple[str, set[str]]:
    text = _PROMOTION.sub("", _plain(name))
    labels = [label for label in _BRACKETED.findall(text) if not _ANOTHER_ARTICLE.search(label)]
    for label in labels:
        text = text.replace(label, "")
    return fold(text), set(map(fold, labels)) - {""}


def differ_in_detail(name: str, other: str) -> bool:
    """Whether one is the other with words added or a letter mended, and no word or number exchanged.

    >>> differ_in_detail("Sencha", "Organic Sencha 50 g"), differ_in_detail("Sencha No.1", "Sencha No.12")
    (True, False)
    """
    short, long = sorted((_plain(name), _plain(other)), key=lambda each: len(fold(each)))
    return set(_NUMBER.findall(short)) <= set(_NUMBER.findall(long)) and (
        fold(short) in fold(long)
        or set(_WORD.findall(short)) <= set(_WORD.findall(long))
        or normalized_similarity(fold(short), fold(long)) >= _MISSPELT
    )

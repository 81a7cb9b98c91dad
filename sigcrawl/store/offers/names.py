"""Whether two names at one link are names of one product."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from rapidfuzz.distance.OSA import normalized_similarity

from sigcrawl.store.hashes import hash_text
from sigcrawl.text import fold

_MISSPELT = 0.9  # the least similarity
_WORD = re.compile(r"[^\W_]+")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_LATIN_END = re.compile(r"[a-z]$")
_ASIDE = re.compile(r"(?:\s*[,:|(\[【].*|\s[-–—/]\s.*)?")
_BRACKETED = re.compile(r"[【\[《〈<(★☆◆■][^】\]》〉>)★☆◆■]*[】\]》〉>)★☆◆■]")
_PROMOTION = re.compile(
    r"""
    \d++\s?[%円]\s?(?:off|オフ|引き?)
    | \b(?=[a-z\d])(?:
        p\d+倍 | \d+位
        | (?: (?:only\ )?\d+\ left | (?:(?:on|spring|summer|autumn|winter|final|flash)\ )?sale
            | new | clearance | best\ ?seller | special\ (?:offer|price) | free\ shipping | sold\ out
            | black\ friday(?:\ deal)? | deal | discount(?:ed)? | reduced )\b
    )
    | ポイント\d+倍 | 残り\d+[点個] | セール | 特価 | 値下げ | 送料無料 | 新発売 | 再入荷
    | 期間限定 | 数量限定 | (?<=[\d日])(?:限定|まで|迄)
    """,
    re.VERBOSE,
)
_WHEN = re.compile(r"\d+[/月]\d+日? | \d+:\d\d | \d+(?:日|時間?)", re.VERBOSE)
_ANOTHER_ARTICLE = re.compile(
    r"""
    \d | \b(?:x*[sl]|m|small|medium|large|mini|used|refurbished|refill|sample|set|pack|pair|only
        |spare|replacement|for|lid|case|cover)\b
    | [大中小]\W | 中古 | 訳あり | ジャンク | 詰め?替 | 試し | セット | のみ | ペア | 替え? | 専用 | 蓋
    """,
    re.VERBOSE,
)


def _plain(name: str) -> str:
    return normalize("NFKC", name).casefold()


class NameParts(NamedTuple):
    """A name's parts, folded."""

    whole: str
    core: str  # less its labels; a change to what is one costs stored offers only the match by this
    labels: frozenset[str]
    core_hash: int


@lru_cache(maxsize=2048)  # the names of a batch of pages
def name_parts(name: str) -> NameParts:
    plain = _plain(name)
    text, has_brackets = _BRACKETED.subn(_unless_campaign, plain)
    text, labels = _PROMOTION.sub("", text), set()
    for label in _BRACKETED.findall(text) if has_brackets else ():
        if not _ANOTHER_ARTICLE.search(label):
            text = text.replace(label, "")
            labels.add(fold(label))
    whole = fold(name)
    core = whole if text == plain else fold(text)
    return NameParts(whole, core, frozenset(labels - {""}), hash_text(core))


def _unless_campaign(label: re.Match[str]) -> str:
    """A campaign's label changes with its dates and wording, and says nothing of the product."""
    rest, promotions = _PROMOTION.subn("", label[0])
    return "" if promotions and not _ANOTHER_ARTICLE.search(_WHEN.sub("", rest)) else label[0]


def differ_in_labels(name: str, other: str) -> bool:
    """Whether one only has a label that the other lacks.

    >>> differ_in_labels("【今週の一押し】煎茶 20%OFF", "煎茶"), differ_in_labels("Sencha (50 g)", "Sencha")
    (True, False)
    """
    ours, theirs = name_parts(name), name_parts(other)
    return "" != ours.core == theirs.core and (ours.labels <= theirs.labels or theirs.labels <= ours.labels)


def names_another_article(name: str, other: str) -> bool:
    """Whether only one has a number or a word that marks a size, a set, a part or used goods.

    >>> names_another_article("Teacup Set", "Teacup"), names_another_article("Kyoto Teacup", "Teacup")
    (True, False)
    """
    return _ANOTHER_ARTICLE.findall(_plain(name)) != _ANOTHER_ARTICLE.findall(_plain(other))


def adds_description(name: str, old: str) -> bool:
    """Whether words were put before the old name, or after it and a mark. The last word says what a thing is.

    >>> [adds_description(name, "Teapot") for name in ("Iron Teapot", "Teapot, glazed", "Teapot Stand")]
    [True, True, False]
    """
    before, found, after = _plain(name).partition(_plain(old))
    return bool(found and not _LATIN_END.search(before) and _ASIDE.fullmatch(after))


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

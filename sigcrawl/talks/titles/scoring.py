"""How much a text looks like a talk's title, in log-odds, and whether it is prose or a citation instead."""

import re
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.characters import BRACKET, has_japanese
from sigcrawl.talks.meeting.dates import find_time
from sigcrawl.talks.titles.cleaning import is_placeholder, unquoted
from sigcrawl.talks.titles.events import SESSION, ends_in_office, is_event

NOT_A_TITLE = -8.0

_PROSE = re.compile(
    r"""
    [。．.でまく下:@〒-]                                     # one class first makes the search quick
    (?: (?<=。). | (?<=[ぁ-ん]。) | (?<=[ぁ-ん][．.])(?<![てか].)$
      | (?<=[すたるいだうん][．.]) (?![\d.．]|\ \S{1,4}\ )
      | (?<=[でま]) (?:す|した|せん) (?!か|[ぁ-ん]{2}) (?:(?<=.{26})|(?=.))
      | (?<=く)ださい | (?<=下)さい
      | (?<=:)// | (?<=www\.) | (?<=\w@)\w | (?<=〒) | (?<=\d\d-)\d{2,4}-\d{4}     # addresses
    )
    """,
    re.VERBOSE,
)
_ENGLISH_PROSE = re.compile(  # searched with a space in front
    r"\W(?:[Ww]e|will|[Pp]lease|This (?:talk|paper|workshop)|In this|(?:is|are|was|were|been|be) \w+ed)\b"
)
_ABSTRACT_OPENING = re.compile(
    r"""
    (?:In\ t|T)his\ (?:talk|paper|presentation|work|study|lecture)
    | .{0,40}\ will\ be\ (?:announced|posted)
    | We\ (?:will|present|propose|show|study|discuss)
    """,
    re.VERBOSE,
)
_CITATION = re.compile(
    r"""
    \. (?<=p\.) (?:(?<!\w..)|(?<=\bpp\.)) \s?\d | \. (?<=\b[Vv]ol.) \s?\d | : (?<=\b[Vv]ol.) \s?\d
    | 巻 (?<=[\d\s].) | \( (?:19|20)\d\d\)[ ,.;] | ,\ (?:19|20)\d\d[.,]
    | 著 (?<=[\s(（編]著) (?:$|[\s)）「『]) | 編 (?<=[(（]編) [)）]                     # a book's author
    | 書[店房]\W+[12]\d{3} | 出版\W+[12]\d{3} | Press\W+[12]\d{3} | Springer\W+[12]\d{3}    # its publisher
    | :(?<=arXiv:) | ISBN | © | Copyright\D{0,80}+\d
    """,
    re.VERBOSE,
)
_BRACKETS = re.compile(BRACKET)
_MEETING = re.compile(
    r"第\s*\d+\s*回|研究会|シンポジウム|ワークショップ|研究集会|Workshop|Symposium|Conference"
)
_WHEN_WHERE_OR_COUNT = re.compile(
    r"""
    月\s*\d+\s*日 | /\d\d?\s*[(（] | 円(?<=\d.) | 日目 | 階(?<=\d.) | F(?<=\d.) | 室(?<=[\dA-Z号教義議].)
    | 件$(?<=\d.) | 会場 | ホール$ | Room\b | Hall\b
    """,
    re.VERBOSE,
)
_JAPANESE_PHRASE = re.compile(
    r"[のをにとへかたす](?:(?<=[^ぁ-ん\s][のをにとへ])|(?<=か)ら|(?<=に)よる|(?<=た)め|(?<=す)る)"
)
_TOPIC = re.compile(
    """
    提案|検討|評価|考察|研究|開発|実装|解析|分析|手法|方法|設計|構築|応用|実現|について|向けて|試み|試作
    |システム|モデル|アルゴリズム|理論|推定|学習|生成|問題|技術|支援|化
    """,
    re.VERBOSE,
)
_SMALL_WORDS = frozenset("of for in on with the and to from by via using a an toward towards".split())
_QUOTED_OR_STOP = re.compile("「[^「」]*」|。(?=\\s*[「『―－—~〜～-])")
_LONGEST_OFFICE = 40
_LONG_TITLE = 80
_SMALL_WORD = re.compile(" [a-z]")


@lru_cache(maxsize=4096)
def title_score(text: str) -> float:
    japanese = not text.isascii() and has_japanese(text)
    inner = unquoted(text)
    if len(text) > (160 if japanese else 280) or len(inner) < 2 or is_event(inner):
        return NOT_A_TITLE
    if is_placeholder(inner):
        return 1.5  # so that its people are not given to another title
    score = _japanese_score(inner) if japanese else _english_score(inner)
    if inner is not text:
        return score + 2.0 - (2.5 if _PROSE.search(inner) else 0.0)
    if SESSION.match(text):
        score -= 6.0
    elif _PROSE.search(text):
        score -= 2.5 if _only_quotes_or_stops(text) else 6.0
    if _MEETING.search(text):
        score -= 2.0
    if _WHEN_WHERE_OR_COUNT.search(text) or find_time(text):
        score -= 3.0
    brackets = ("(" in text or "（" in text) and _BRACKETS.findall(text)
    if brackets and any(affiliation_score(bracket[1:-1]) >= ORGANISATION for bracket in brackets):
        score -= 2.0
    if len(text) < _LONGEST_OFFICE and ends_in_office(text):
        score -= 6.0
    if text[-1] in ":：":
        score -= 1.0
    as_affiliation = affiliation_score(text)
    return score - 1.2 * as_affiliation if as_affiliation > 0 else score


def _only_quotes_or_stops(text: str) -> bool:
    """A short title may quote a sentence, or have a full stop before its subtitle."""
    return len(text) < _LONG_TITLE and not _PROSE.search(_QUOTED_OR_STOP.sub(" ", text))


def _japanese_score(text: str) -> float:
    length = len(text)
    score = -1.0 if length < 5 else 0.0 if length < 9 else 0.8 if length < 75 else -0.5
    score += 0.9 if _JAPANESE_PHRASE.search(text) else 0.0
    score += 0.6 if _TOPIC.search(text) else 0.0
    commas = text.count("，") + text.count("、")
    return score - 0.7 * (commas - 1) if commas else score


def _english_score(text: str) -> float:
    words = text.count(" ") + 1
    if not any(map(str.isalpha, text[:12])):
        return NOT_A_TITLE
    score = -1.5 if words == 1 else 0.0 if words == 2 else 0.7 if words == 3 else 1.4 if words < 25 else -1.0
    score += 0.0 if _SMALL_WORDS.isdisjoint(text.lower().split()[:-1]) else 0.8
    return score - (1.5 + 1.5 * (words > 10) if _ENGLISH_PROSE.search(" " + text) else 0.0)


def is_citation(text: str) -> bool:
    return _CITATION.search(text) is not None


def is_prose(text: str) -> bool:
    if len(text) < 200 and not text.endswith(("。", "．")) and ("「" in text or text.count(": ") == 1):
        return False
    if _PROSE.search(text):
        return not _only_quotes_or_stops(text)
    if len(text) <= 100:
        return " " in text and _ABSTRACT_OPENING.match(text) is not None
    small_words = len(_SMALL_WORD.findall(text))
    return small_words > max(30, len(text) / 16) or _ENGLISH_PROSE.search(" " + text) is not None

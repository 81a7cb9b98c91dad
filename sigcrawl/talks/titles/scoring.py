"""How much a text looks like a talk's title, in log-odds, and the title as it is stored."""

import re
from functools import lru_cache

from sigcrawl import limits
from sigcrawl.talks.authors.affiliations import ORGANISATION, affiliation_score
from sigcrawl.talks.characters import BRACKET, DASH, JAPANESE, SPEAKER_MARKS, has_japanese, unmarked, unwrap
from sigcrawl.talks.layout.affixes import LINK_WORD, find_affixes
from sigcrawl.talks.meeting.dates import find_time, has_digit
from sigcrawl.talks.titles.events import is_event
from sigcrawl.text import clean

NOT_A_TITLE = -8.0

_QUOTES = {
    "「": "」｣",
    "｢": "」｣",
    "『": "』",
    "“": '”"',
    '"': '"”',
    "”": "”",
    "＂": "＂",
    "‘": "’",
}

SESSION = re.compile(
    r"^.{0,14}(?:セッション|(?<![A-Za-z])Session|SESSION)s?(?![ァ-ヺ一-鿿ぁ-ん]|\s[a-z]|\s[A-Z][a-z]{2}"
    r"|-[A-Za-z]{2})|^\W*(?:第\s*\w{1,2}\s*部|午[前後]の部|小?特集|Part\s[\dIVX]+\b|Track\s\w\b)"
)
_PROSE = re.compile(
    r"[。．.でまく下:@〒-](?:(?<=。).|(?<=[ぁ-ん]。)|(?<=[ぁ-ん][．.])$"
    r"|(?<=[すたるいだうん][．.])(?![\d.．]| \S{1,4} )"
    r"|(?<=[でま])(?:す|した|せん)(?!か|[ぁ-ん]{2})(?:(?<=.{26})|(?=.))"
    r"|(?<=く)ださい|(?<=下)さい|(?<=:)//|(?<=www\.)|(?<=\w@)\w|(?<=〒)|(?<=\d\d-)\d{2,4}-\d{4})"
)
_ENGLISH_PROSE = re.compile(
    r"\b(?:[Ww]e|will|[Pp]lease|This (?:talk|paper|workshop)|In this|(?:is|are|was|were|been|be) \w+ed)\b"
)
_ABSTRACT_OPENING = re.compile(
    r"(?:In t|T)his (?:talk|paper|presentation|work|study|lecture)|.{0,40} will be (?:announced|posted)"
    r"|We (?:will|present|propose|show|study|discuss)"
)
_CITATION = re.compile(
    r"\bpp?\.\s?\d|\b[Vv]ol[.:]\s?\d|\((?:19|20)\d\d\)[ ,.]|, (?:19|20)\d\d[.,]|arXiv:|ISBN|©|Copyright"
)
_PLACEHOLDER = re.compile(
    r"\W*(?:例[)）:：].*|(?:講演)?(?:タイトル|題目|演題)?は?(?:未定|調整中)|TB[AD]|To be \w+)\W*",
    re.IGNORECASE,
)
_LETTER_SPACED = re.compile(r"[^\x00-\x7f\s](?:\s+[^\x00-\x7f\s])+")
_BRACKETS = re.compile(BRACKET)
_MEETING = re.compile(
    r"第\s*\d+\s*回|研究会|シンポジウム|ワークショップ|研究集会|Workshop|Symposium|Conference"
)
_DATED = re.compile(
    r"月\s*\d+\s*日|/\d\d?\s*[(（]|円(?<=\d.)|日目|階(?<=\d.)|F(?<=\d.)|室(?<=[\dA-Z号教義議].)|会場|ホール$"
    r"|Room\b|Hall\b"
)
_JOB = re.compile(
    r"(?:(?:Senior|Chief|Principal|Associate|Assistant|Emeritus|Research|Vice|Former) )*"
    r"(?:Head|Professor|Director|President|Scientist|Engineer|Fellow|Founder|CEO|CTO)(?:$|,| of | at )"
)
_JAPANESE_PHRASE = re.compile(r"[^ぁ-ん\s][のをにとへ]|から|による|ため|する")
_TOPIC = re.compile(
    "提案|検討|評価|考察|研究|開発|実装|解析|分析|手法|方法|設計|構築|応用|実現|について|向けて|試み|試作"
    "|システム|モデル|アルゴリズム|理論|推定|学習|生成|問題|技術|支援|化"
)
_ENGLISH_PHRASE = re.compile(
    r"\b(?:of|for|in|on|with|the|and|to|from|by|via|using|an?|towards?)\s", re.IGNORECASE
)
_TRAILING_LINKS = re.compile(rf"(?<=[\s,，、」』])(?:{LINK_WORD})$", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(
    r"(?:(?<=\S)\s?|^(?=[(（]))(?:[※★☆].{1,30}|[(（,]\s?(?:joint(?: work)?|work) with .{1,120}"
    r"|[(（][^()（）]{0,30}共同研究[)）]"
    r"|(?<=\s)[\w-]{1,40}\.(?:pdf|pptx?)|(?:…+|\.{3,}|・{3,})\s?\d+|\[[A-Z]\d\].{0,30})$"
    r"|(?<=[」』\"”])\s?[(（][^()（）]{1,30}[)）]\.?$"
)
_MAY_HAVE_AFTERTHOUGHT = re.compile(r"[※★☆…(（\[]|\.\.\.|\.p|・・・|joint").search
_TWO_LANGUAGES = re.compile(
    r"(.{8,200}?[^\x00-\x7f])\s*(?:\s-\s|[/／(（])\s*([A-Z][ -~]{20,}[a-z])[)）]?"
    r"|([ -~]{20,200}?)\s[/／]\s(.{8,})"
)
_EDGES = " \u3000,，、:：;；/／|"
_UNFINISHED = re.compile(
    rf"(?:[のをにとへやでがはなたる、，,:：・(（{DASH}]|\b(?:among|between|without|through|at|as|towards?|of"
    r"|for|in|on|with|the|and|to|from|by|via|using|an?|its|over|under))$",
    re.IGNORECASE,
)
_GOES_ON = re.compile(rf"[a-zぁ-んァィゥェォッャュョー{DASH}]")


@lru_cache(maxsize=16_384)
def title_score(text: str) -> float:
    japanese = has_japanese(text)
    inner = unquoted(text)
    if len(inner) < 12 and _LETTER_SPACED.fullmatch(inner):
        return title_score("".join(inner.split()))
    if len(text) > (160 if japanese else 280) or len(inner) < 2 or is_event(inner):
        return NOT_A_TITLE
    if _PLACEHOLDER.fullmatch(inner):
        return 1.5  # so that its people are not given to another title
    score = _japanese_score(inner) if japanese else _english_score(inner)
    if inner is not text:
        return score + 2.0 - (2.5 if _PROSE.search(inner) else 0.0)
    if _PROSE.search(text) or SESSION.search(text):
        score -= 6.0
    if _MEETING.search(text):
        score -= 2.0
    if _DATED.search(text) or find_time(text):
        score -= 3.0
    if any(affiliation_score(bracket[1:-1]) >= ORGANISATION for bracket in _BRACKETS.findall(text)):
        score -= 2.0
    if _JOB.match(text):
        score -= 4.0
    if text[-1] in ":：":
        score -= 1.0
    return score - min(max(affiliation_score(text), 0.0) * 1.2, 3.0)


def _japanese_score(text: str) -> float:
    length = len(text)
    score = -1.0 if length < 5 else 0.0 if length < 9 else 0.8 if length < 75 else -0.5
    score += 0.9 if _JAPANESE_PHRASE.search(text) else 0.0
    score += 0.6 if _TOPIC.search(text) else 0.0
    return score - 0.7 * max(text.count("，") + text.count("、") - 1, 0)


def _english_score(text: str) -> float:
    words = text.count(" ") + 1
    if not any(map(str.isalpha, text[:12])):
        return NOT_A_TITLE
    score = -1.5 if words == 1 else 0.0 if words == 2 else 0.7 if words == 3 else 1.4 if words < 25 else -1.0
    score += 0.8 if _ENGLISH_PHRASE.search(text) else 0.0
    score -= 1.0 if text.endswith(".") and words > 8 else 0.0
    return score - (1.5 + 1.5 * (words > 10) if _ENGLISH_PROSE.search(text) else 0.0)


def is_citation(text: str) -> bool:
    return ("©" in text or has_digit(text) is not None) and _CITATION.search(text) is not None


def _is_english_prose(text: str) -> bool:
    if len(text) > 100:
        return _ENGLISH_PROSE.search(text) is not None or len(re.findall(" [a-z]", text)) > 30
    return _ABSTRACT_OPENING.match(text) is not None


def is_prose(text: str) -> bool:
    if len(text) < 200 and not text.endswith(("。", "．")) and ("「" in text or text.count(": ") == 1):
        return False
    return len(text) > limits.AUTHOR_LINE or _PROSE.search(text) is not None or _is_english_prose(text)


def unquoted(text: str) -> str:
    """The text inside quotes that surround it whole; otherwise the very same object."""
    closers = _QUOTES.get(text[:1])
    if not closers or len(text) < 3 or text[-1] not in closers:
        return text
    inner = text[1:-1]
    first_close = min((at for closer in closers if (at := inner.find(closer)) >= 0), default=-1)
    return text if first_close >= 0 and not 0 <= inner.find(text[0]) < first_close else inner.strip()


def is_unfinished(text: str) -> bool:
    return _UNFINISHED.search(text[-8:]) is not None


def goes_on(text: str) -> bool:
    """Whether the text starts as no title does."""
    return _GOES_ON.match(text) is not None


def is_translation(first: str, second: str) -> bool:
    if (is_unfinished(first) and first[-1] not in "るた") or goes_on(second):
        return False
    english, other = (second, first) if has_japanese(first) else (first, second)
    is_japanese = len(re.findall(f"[{JAPANESE}]", other)) > 3
    return is_japanese and not has_japanese(english) and english.count(" ") > 2


@lru_cache(maxsize=8192)
def clean_title(written: str) -> str:
    lines = [line for line in map(_bare, unmarked(written).split("\n")) if line]
    kept = lines[:1]
    for line in list(dict.fromkeys(lines))[1:]:
        if is_translation(unquoted(" ".join(kept)), unquoted(line)):
            break
        kept.append(line)
    title = unwrap("\n".join(kept)).lstrip(SPEAKER_MARKS + _EDGES).rstrip(_EDGES)
    if (
        len(title) > 28
        and (both := _TWO_LANGUAGES.fullmatch(title))
        and is_translation(both[1] or both[3], both[2] or both[4])
    ):
        title = both[1] or both[3]
    inner = unquoted(title)
    return "" if _PLACEHOLDER.fullmatch(inner) else clean(title if inner is title else _bare(inner))


def _bare(line: str) -> str:
    line = _AFTERTHOUGHT.sub("", line.strip()) if _MAY_HAVE_AFTERTHOUGHT(line) else line
    line = _TRAILING_LINKS.sub("", line.strip()).rstrip() if has_japanese(line[-8:]) else line.strip()
    found = find_affixes(line)
    # A subtitle keeps the dash that opens it.
    only_a_dash = found.bullet and not (found.time or found.serial or found.kind or found.field)
    start = 0 if only_a_dash and goes_on(line) else found.start
    return line[start : found.end] if found.field in ("", "title") else line

"""The society, the SIGs and their numbers in a meeting's name."""

import re
import unicodedata
from functools import lru_cache

from sigcrawl.records import Host
from sigcrawl.talks.meeting.dates import MONTH
from sigcrawl.text import clean, fold

_DIGITS = "〇一二三四五六七八九"
_WORDS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""".split()
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
ORDINAL = re.compile(
    rf"""(?=(?i:[第\d\#efnstv]))  # for speed: the first letters of all that follows
    (?:第\s*(?P<count>\d{{1,5}}|[{_DIGITS}十百]{{1,5}})\s*回目?
    |(?<![^\s会])(?<!年\ )(?P<bare>\d{{1,3}})回(?=\s?[^\Wの]{{0,16}}研究(?:発表)?会)
    # 3rd or Third, before a word for a meeting
    |\b(?:(?P<nth>\d{{1,3}})(?:\^\{{)?(?:st|nd|rd|th)\b\}}?\.?
         |(?i:(?:(?P<tens>{"|".join(_TENS)})[-\ ])?(?P<word>{"|".join(_WORDS)})))
     (?=\s[^\d,]{{0,80}}
      (?i:Workshop|Symposium|Conference|Congress|Meeting|Seminar|Forum|Colloquium|School|Days|SIG|Annual))
    # Vol. 3 or the like, after Japanese or a word for a meeting
    |(?:(?<=[^\x00-\x7f])|(?<=[^\x00-\x7f]\ )|(?<=Meeting\ )|(?<=Seminar\ )|(?<=Meetup\ )|(?<=Workshop\ )
       |(?<=[A-Z]{{2}}\ )(?=\#))
     (?:\#|[Vv]ol\.\s?|No\.\s?)(?P<issue>\d{{1,3}})\b)""",
    re.VERBOSE,
)
_MAY_COUNT = re.compile(r"回|#|ol\.|No\.|st\b|nd\b(?<!and)|rd\b|th\b(?<!with)|ST\b|ND\b|RD\b|TH\b").search
MEETING_WORD = re.compile(
    r"""研究(?:発表|集)?会|シンポジウム|ワークショップ|討論会|大会|セミナー|フォーラム|の会|の学校|講演会|勉強会
    |Workshop|Symposium|symposium|Conference|Meeting|Seminar|SIG""",
    re.VERBOSE,
)
_SOCIETY = re.compile(r"(?:一般|公益)?(?:社団法人)?\s*([一-鿿ァ-ヺー]{2,16}学会)|\b(IPSJ|IEICE|JSAI)\b")
_SOCIETIES = {"IPSJ": "情報処理学会", "IEICE": "電子情報通信学会", "JSAI": "人工知能学会"}
_SIG = re.compile(
    r"[^\s()「」『』【】\[\]、,:|]*?(?:研究(?:発表|集)?会|研究専門委員会|シンポジウム|ワークショップ|討論会|大会"
    r"|セミナー|の会(?![場期費]))"
)
_CODE = re.compile(r"(?<![A-Za-z])SIG-?[A-Z]{2,6}(?![A-Za-z])")
_AS_SIG = re.compile(r"\s*(?:(?:合同)?研究発表会|合同研究会)$")
_LONGEST = 50
_NOT_A_NAME = re.compile(
    r"^[\s・&,、/と:\-]+|(?:合同|共催|開催|プログラム|のご?案内|のお知らせ|[\s・&,、/:\-(])+$"
)
_YEAR = re.compile(r"^(?:(?:平成|令和)[\d元]{1,2}|\d{4})年度?\s*")
# It gives way to a running number, unless that is the next host's.
_COUNT_IN_YEAR = re.compile(
    r"(?<!会[・&])(?:(?:平成|令和)[\d元]{1,2}|\d{4})年度\s?第\d\d?回(?![^()]{3,}[・&,、/]\s?第)"
)
_GENERIC = re.compile(
    r"""(?:合同)?(?:研究(?:発表|集)?会|シンポジウム|ワークショップ|大会)?
    |(?:Annual\ |International\ )?(?:Workshop|Symposium|Conference|Meeting)""",
    re.VERBOSE,
)
_OPENS_GENERICALLY = re.compile(rf"(?:{_GENERIC.pattern})(?:(?<=[会ムプ])|\s)", re.VERBOSE).match
_TAG_OR_CAPTION = re.compile(r"[【】]|[^\x00-\x7f]:").search
_EDITION = re.compile(
    r"""(?<![A-Za-z])(?=[a-z]{0,3}[A-Z][a-z]*[A-Z])(?P<stem>[A-Za-z]{2,20}(?:\ [A-Z][A-Za-z]{1,9})?)
    (?:[\ -]?(?P<year>(?:19[6-9]|20[0-6])\d)|\ ?['’](?P<short>\d\d))(?![\d年/.-]\d|\d)""",
    re.VERBOSE,
)
_MONTH = re.compile(rf"(?:.* )?{MONTH}", re.IGNORECASE)
SENTENCE = re.compile(
    r"[をはが]\s?[,，、]|ま[すし]|です|[。]|．$|(?<=会)[をは]|プログラムが|の$| (?:is|are|was|will|aims|we) "
)
_NAME_END = re.compile(
    r"""(?<=[会ムプーい)）」\d])\s?(?:[をはがに]|として|主催|の(?:プログラム|開催|発表|参加|ご?案内|CFP))
    |の$|\ (?:is|are|was|will|aims)\ """,
    re.VERBOSE,
)
_NAME_START = re.compile(r".*(?:[、，,。]|[はてでにの]\s?(?=第))\s*")
_NO_NAME = re.compile(
    r"""を|[会ムプ]は|[,，、。]  # part of a sentence
    |^[\d\W]+$|^\d+[年/.]  # a date
    |^(?:\d\d?月度?|定例)の?研究会  # one of the year's meetings
    |(?:\b(?:on|of|for|the)|幹事|例会|記念|報告)$
    |^[本同](?:研究|シンポ|ワーク|大会)""",
    re.VERBOSE,
)


@lru_cache(maxsize=4096)  # a line is asked whether it heads a meeting, lists one or names one
def find_ordinal(text: str) -> re.Match[str] | None:
    return ORDINAL.search(text) if _MAY_COUNT(text) else None


def society_in(name: str) -> str | None:
    found = _SOCIETY.search(name)
    return (found[1] or _SOCIETIES[found[2]]) if found else None


def number_in(text: str) -> int | None:
    found = find_ordinal(text)
    if found:
        return _number(found)
    digits = re.search(r"\d{1,4}", text)
    return int(digits[0]) if digits else None


@lru_cache(maxsize=4096)  # a site's menus are on every page
def edition_in(text: str) -> str | None:
    """A short name with its year, folded.

    >>> edition_in("Program of ABC'99"), edition_in("RoadSense 2024"), edition_in("March 2024")
    ('abc1999', 'roadsense2024', None)
    """
    found = _EDITION.search(text if text.isascii() else unicodedata.normalize("NFKC", text))
    if found is None or _MONTH.fullmatch(found["stem"]):
        return None
    return fold(found["stem"]) + (found["year"] or ("19" if found["short"] > "6" else "20") + found["short"])


def names_another(text: str, name: str) -> bool:
    """Whether the text numbers or names a meeting, and it is not the one of this name."""
    ours, theirs = ({_number(found) for found in ORDINAL.finditer(each)} for each in (name, text))
    if ours and theirs:
        return ours.isdisjoint(theirs)
    own, other = edition_in(name), edition_in(text)
    return bool(own and other) and own != other


def name_in_sentence(text: str) -> str:
    """The meeting's name within a sentence about it. A text that is no sentence is returned as it is."""
    anchor = SENTENCE.search(text) and (find_ordinal(text) or MEETING_WORD.search(text))
    if not anchor:
        return text
    start, end = _NAME_START.match(text, 0, anchor.start() + 1), _NAME_END.search(text, anchor.end())
    return text[min(start.end(), anchor.start()) if start else 0 : end.start() if end else len(text)].strip()


@lru_cache(maxsize=4096)
def hosts_in(name: str) -> tuple[Host, ...]:
    """One for each 第N回 in the name, with the SIG that follows it or, failing that, precedes it."""
    name = _SOCIETY.sub(" ", unicodedata.normalize("NFKC", clean(name)))
    if ORDINAL.search(running := _COUNT_IN_YEAR.sub(" ", name)):
        name = running
    ordinals = list(ORDINAL.finditer(name))
    if len(ordinals) == 2 and _is_translation(*ordinals):
        return hosts_in(name[: ordinals[1].start()])
    if not ordinals:
        sig = _sig(name)
        return (Host(sig, None),) if sig else ()
    edges = [0, *(edge for ordinal in ordinals for edge in ordinal.span()), len(name)]
    stretches = [name[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    hosts = [
        Host(
            _sig(after)
            or (_sig(before) if len(ordinals) == 1 else None)
            or _short_name(after)
            or _sig(before)
            or (None if _TAG_OR_CAPTION(before) else _short_name(before)),
            _number(ordinal),
        )
        for ordinal, before, after in zip(ordinals, stretches, stretches[1:], strict=False)
    ]
    first = {host.sig: host for host in reversed(hosts)}
    return tuple(host for host in dict.fromkeys(hosts) if first[host.sig] == host)


def _is_translation(first: re.Match[str], second: re.Match[str]) -> bool:
    return bool(first["count"]) and not second["count"] and _number(first) == _number(second)


def is_sig_name(text: str) -> bool:
    return bool(
        MEETING_WORD.search(text if text.isascii() else text[-8:]) or re.fullmatch(r"[A-Z]{2,6}|\S+会", text)
    )


def _sig(stretch: str) -> str | None:
    """A name that ends in a word such as 研究会, or a code such as SIG-ABC."""
    for found in _SIG.finditer(stretch):
        sig = _AS_SIG.sub("研究会", _NOT_A_NAME.sub("", found[0]))
        if _GENERIC.fullmatch(sig):
            sig = _NOT_A_NAME.sub("", re.split(r"[()「」|:]", stretch[: found.start()])[-1]) + sig
        sig = _YEAR.sub("", sig)
        if not (_GENERIC.fullmatch(sig) or _NO_NAME.search(sig)) and len(sig) < _LONGEST:
            return re.sub(r"^([A-Z]{2,6})研究会$", r"\1", sig)
    code = _CODE.search(stretch)
    return code[0] if code else None


def _short_name(stretch: str) -> str | None:
    """A joint meeting's name leaves 研究会 to its last SIG, and English names have no such word."""
    name = _NOT_A_NAME.sub("", re.split(r"[(|:@]|(?<=.)」", stretch)[0]).strip(" .「」)—")
    name = re.sub(r" (?:19|20)\d\d$", "", name)
    if name in ("", "The") or len(name) > 2 * _LONGEST or _GENERIC.fullmatch(name):
        return None
    if _OPENS_GENERICALLY(name) and not name.isascii():  # 研究会 followed by a place, a theme or news
        return None
    if _NO_NAME.search(name.replace(", ", " ") if name.isascii() else name):
        return None
    return name + "研究会" if stretch.rstrip()[-1] in "・&" and not name.isascii() else name


def _number(ordinal: re.Match[str]) -> int:
    if ordinal["word"]:
        return _TENS.get((ordinal["tens"] or "").casefold(), 0) + _WORDS.index(ordinal["word"].casefold()) + 1
    written = ordinal["count"] or ordinal["bare"] or ordinal["nth"] or ordinal["issue"]
    if written.isdigit():
        return int(written)
    total = digits = 0
    for char in written:
        if char in _DIGITS:
            digits = digits * 10 + _DIGITS.index(char)
        else:
            total, digits = total + (digits or 1) * (10 if char == "十" else 100), 0
    return total + digits

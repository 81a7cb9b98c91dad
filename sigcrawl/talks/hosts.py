"""The society, the SIGs and their numbers in a meeting's name."""

import re
import unicodedata

from sigcrawl.records import Host
from sigcrawl.text import clean

_DIGITS = "〇一二三四五六七八九"
_WORDS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
ORDINAL = re.compile(
    rf"第\s*(?P<count>\d{{1,4}}|[{_DIGITS}十百]{{1,5}})\s*回目?"
    rf"|\b(?:(?P<nth>\d{{1,3}})(?:\^\{{)?(?:st|nd|rd|th)\b\}}?\.?|(?P<word>(?i:{'|'.join(_WORDS)})))"
    r"(?=\s[^\d,]{0,80}(?:Workshop|Symposium|Conference|Meeting|Seminar|Forum|Colloquium|SIG))"
)
MEETING_WORD = re.compile(
    r"研究(?:発表|集)?会|シンポジウム|ワークショップ|討論会|大会|セミナー|フォーラム|の会|の学校|講演会|勉強会|Workshop|[Ss]ymposium|Conference|Meeting|Seminar|SIG"
)
_SOCIETY = re.compile(r"(?:一般|公益)?(?:社団法人)?\s*([一-鿿ァ-ヺー]{2,16}学会)|\b(IPSJ|IEICE|JSAI)\b")
_SOCIETIES = {"IPSJ": "情報処理学会", "IEICE": "電子情報通信学会", "JSAI": "人工知能学会"}
_SIG = re.compile(
    r"[^\s()「」『』、,:|]*?(?:研究(?:発表|集)?会|研究専門委員会|シンポジウム|ワークショップ|討論会|大会|セミナー|の会)"
)
_CODE = re.compile(r"(?<![A-Za-z])(?:SIG-?)?[A-Z]{2,6}(?![A-Za-z])")
_NOT_A_NAME = re.compile(
    r"^[\s・&,、/と:\-]+|(?:合同|共催|開催|プログラム|のご?案内|のお知らせ|[\s・&,、/:\-(])+$"
)
_GENERIC = re.compile(r"(?:合同)?(?:研究(?:発表|集)?会|シンポジウム|ワークショップ|大会)?")


def society_in(name: str) -> str | None:
    found = _SOCIETY.search(name)
    return (found[1] or _SOCIETIES[found[2]]) if found else None


def number_in(text: str) -> int | None:
    found = ORDINAL.search(text)
    if found:
        return _number(found)
    digits = re.search(r"\d{1,4}", text)
    return int(digits[0]) if digits else None


def hosts_in(name: str) -> tuple[Host, ...]:
    """One for each 第N回 in the name, with the SIG that follows it or, failing that, precedes it."""
    name = _SOCIETY.sub(" ", unicodedata.normalize("NFKC", clean(name)))
    ordinals = list(ORDINAL.finditer(name))
    if not ordinals:
        sig = _sig(name, named_only=True)
        return (Host(sig, None),) if sig else ()
    edges = [0, *(edge for ordinal in ordinals for edge in ordinal.span()), len(name)]
    stretches = [name[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    hosts = [
        Host(_sig(after, named_only=len(ordinals) == 1) or _sig(before, named_only=False), _number(ordinal))
        for ordinal, before, after in zip(ordinals, stretches, stretches[1:], strict=False)
    ]
    first = {host.sig: host for host in reversed(hosts)}
    return tuple(host for host in dict.fromkeys(hosts) if first[host.sig] == host)


def _sig(stretch: str, named_only: bool) -> str | None:
    for found in _SIG.finditer(stretch):
        sig = re.sub(r"\s*(?:合同)?研究発表会$|\s*合同研究会$", "研究会", _NOT_A_NAME.sub("", found[0]))
        if _GENERIC.fullmatch(sig):
            sig = _NOT_A_NAME.sub("", re.split(r"[()「」|:]", stretch[: found.start()])[-1]) + sig
        if not _GENERIC.fullmatch(sig) and len(sig) < 50:
            return re.sub(r"^([A-Z]{2,6})研究会$", r"\1", sig)
    if code := _CODE.search(stretch):
        return code[0] if not named_only or "SIG" in stretch else None
    bare = _NOT_A_NAME.sub("", stretch)
    return bare if not named_only and 1 < len(bare) < 30 and not _GENERIC.fullmatch(bare) else None


def _number(ordinal: re.Match[str]) -> int:
    if ordinal["word"]:
        return _WORDS.index(ordinal["word"].casefold()) + 1
    written = ordinal["count"] or ordinal["nth"]
    if written.isdigit():
        return int(written)
    total = digits = 0
    for char in written:
        if char in _DIGITS:
            digits = digits * 10 + _DIGITS.index(char)
        else:
            total, digits = total + (digits or 1) * (10 if char == "十" else 100), 0
    return total + digits

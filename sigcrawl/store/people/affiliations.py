"""The institution that an affiliation names first, without its departments."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import filterfalse

from sigcrawl.store.people.institution_names import listed_names
from sigcrawl.store.search.folding import fold_words
from sigcrawl.text import COMPANY_FORMS

_WRAPPING_SPACE = re.compile(r"(?<![!-~]) | (?![!-~])")
_NEXT_AFFILIATION = re.compile(
    r"""[/;:、]
      | (?<=[ぁ-鿿])\ ?[,&] | ,\ ?(?=[ぁ-鿿])  # in English, a comma parts a department from its institution
      | \ &\ (?=.*Univ)""",
    re.VERBOSE,
)
_ONLY_A_DEPARTMENT = re.compile(r"\s*(?:大学院)?[^大\s]*(?:学部|学科|研究科|専攻)\s*")
_LEGAL_FORM = re.compile(
    rf"""(?:株式|有限|合同)会社 | \(?{COMPANY_FORMS}\)
      | (?:国立大学|公立大学|学校|独立行政|国立研究開発
          |大学共同利用機関|特定非営利活動|NPO|(?:一般|公益)?[財社]団)法人
      | (?:,\ ?|\ )(?:Inc|Corp(?:oration)?|Co\.?,?\ ?Ltd|Ltd)\b\.?""",
    re.VERBOSE,
)
_UNIT = re.compile(r".+(?:[部科室課系府院]|専攻|研(?:究所)?|センター?|グループ|プロジェクト)$|[ ・(-]|院")
_SCHOOL = re.compile(
    r""".{2,}? (?: 大学院大学 | 大学校 | 高等専門学校
                 | 大学 (?:[ァ-ヿ]+校)? )  # a campus abroad is a university of its own""",
    re.VERBOSE,
)
# 工大, 総研, 中研 and 技研 leave out more than their ending.
_SHORTENED = re.compile(r"(\w+?[^\W工]大)(?:$|[ ・(院])|(\w{2,}[^\W総中技]研)$")
_ENGLISH_PARTS = re.compile(",| (?=Graduate School|Department|Faculty)")
_ENGLISH_UNIT = re.compile(
    r"(?:the )?(?:depart|dept|graduate|grad\b|faculty|school of|division|college of|cent(?:er|re) for)"
)
_ENGLISH_INSTITUTION = re.compile(r"\b(?:univ|institut)")


@lru_cache(maxsize=8192)
def institution_of(affiliation: str | None) -> str | None:
    """In doubt the text stays whole, and so joins only its equals.

    >>> institution_of("北嶺大学大学院工学研究科/理研"), institution_of("(株)南浜電機 中央研究所")
    ('北嶺大学', '南浜電機')
    >>> institution_of("Graduate School of Informatics, Kyoto University, Japan")
    '京都大学'
    """
    parts = _NEXT_AFFILIATION.split(unicodedata.normalize("NFKC", affiliation or ""))
    first = next(filterfalse(_ONLY_A_DEPARTMENT.fullmatch, parts), "")
    # What follows a company's name and its legal form is a department.
    name = next(filter(None, (part.strip(" ,・") for part in _LEGAL_FORM.split(first))), "")
    if not any(map(str.isalpha, name)):
        return None
    return _in_english(name) if max(name) < "\u3000" else _in_japanese(name)


def _in_japanese(name: str) -> str:
    unspaced = _WRAPPING_SPACE.sub("", name)
    if listed := _listed_start(fold_words(name)) or _listed_start(fold_words(unspaced)):
        return listed
    if school := _SCHOOL.match(unspaced):
        return school[0]
    if shortened := _SHORTENED.match(name):
        return f"{shortened[1]}学" if shortened[1] else f"{shortened[2]}究所"
    first, _, rest = name.partition(" ")
    return first if len(first) > 1 and not first.isascii() and _UNIT.fullmatch(rest) else unspaced


def _listed_start(folded: str) -> str | None:
    """The longest listed name that is followed by nothing, or by one of its own units: not 東大 in 東大阪."""
    for end in range(min(len(folded), _longest_listed()), 1, -1):
        if full := listed_names().get(start := folded[:end]):
            rest = folded[end:]
            is_whole = start.endswith(("大学", "研究所", "機構")) or not rest or _UNIT.match(rest)
            names_another = not start.endswith("大学") and _SCHOOL.match(re.split("[ ・(]", folded)[0])
            return full if is_whole and not names_another else None
    return None


@cache
def _longest_listed() -> int:
    return max(map(len, listed_names()))


def _in_english(name: str) -> str:
    """A town stays, since it may tell one campus from another: University of California, Irvine."""
    parts = {fold_words(part).removeprefix("the "): part.strip() for part in _ENGLISH_PARTS.split(name)}
    for folded in parts:
        if full := listed_names().get(re.sub(r"\buniv\b\.?", "university", folded)):
            return full
        if "univ" in folded:
            break
    kept = {folded: part for folded, part in parts.items() if not _ENGLISH_UNIT.match(folded)}
    if not any(map(_ENGLISH_INSTITUTION.search, kept)):
        return name
    return ", ".join(part for folded, part in kept.items() if folded not in _countries())


@cache
def _countries() -> frozenset[str]:
    from babel import Locale  # slow to import

    return frozenset({*map(fold_words, Locale("en").territories.values()), "usa", "uk", "korea"})

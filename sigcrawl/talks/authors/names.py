"""How much a few words look like one person's name, in log-odds."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from sigcrawl.talks.authors.english import commonness
from sigcrawl.talks.characters import HIRAGANA, KANJI, KATAKANA, has_japanese

NOT_A_NAME = -6.0
_LONGEST = 60
_SAME_READING = 70  # as alike as Fukushima and Hukusima

_KANJI_NAME = re.compile(f"[{KANJI}][{KANJI}{HIRAGANA}{KATAKANA}]{{1,10}}")
_FOREIGN_NAME = re.compile(
    rf"""
    (?: [{KATAKANA}]{{1,12}} | [A-ZＡ-Ｚ][.．]? | [A-Z][A-Za-z]+ | [{KANJI}]{{1,3}} )
    (?: (?:[・･=＝\s]+|(?<=[.．])) (?: [{KATAKANA}]{{1,12}} | [A-Z][A-Za-z]*\.? | [{KANJI}]{{1,3}} ) ){{1,3}}
    | [{KATAKANA}]{{2,10}} [{KANJI}]{{1,3}}
    | [{HIRAGANA}]{{2,4}} \s? [{HIRAGANA}]{{2,4}}
    """,
    re.VERBOSE,
)
_MIDDLE_NAME = re.compile(f"([{KANJI}]{{2,3}})[{KATAKANA}]{{3,8}}([{KANJI}]{{1,2}})")
_KANA_GIVEN = re.compile(f"[{HIRAGANA}]{{2,4}}|[{KATAKANA}]{{2,7}}")
_HAS_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]").search
_FAMILY_ENDINGS = frozenset(
    "田藤川山野村本木井原島嶋崎﨑沢澤谷口橋林岡中上下内部辺邊邉瀬尾松浦森永西池石水江塚坂宮城垣戸屋元倉波間地見"
)
_GIVEN_ENDINGS = frozenset(
    "郎朗子太夫雄男彦也哉介輔助司志史樹之一二三美香恵江奈人平弘博宏浩明昭治行幸和紀己貴隆孝吾斗希菜里織代枝"
)
_NOUN = re.compile(
    """
    [析処械討題評価験認測検講演催憩懇拶議疑締類報換装般概募集稿録費料覧案階層型率構態像情質問答索援況項委休]
    | [終閉移解散算習的化性号版員者] | [付切要程式築座備計論法室館会都府県区町駅発着]$
    | 先生|教授|さん$|全員|^印$|研究|発表|理論|技術|技法|言語|知能|社会|科学|工学|数学|物理|実装|設計|時間
    | 午[前後]|[昼朝夕]食|未定|年度|日目|参加|開発|応用|基礎|最適|通信|制度|分野|特別|共同|自由|全体|本日
    | 以[上下]|同上|詳細|内容|背景|目次|一同|各位|教育|音声|画面|分散|並列|地図
    """,
    re.VERBOSE,
)

_LATIN_WORD = re.compile(r"(?:[dl]['’]|[a-z]{2}-)?[^\W\d_a-z][^\W\d_]*(?:[-'’‐][^\W\d_]+)*")
_INITIALS = re.compile(r"(?:-?[A-ZÀ-Þ]\.)+[A-Z]?|[A-Z]|[JS]r\.?|II+")
_HANDLE = re.compile(r"@\w{2,20}|[a-z][a-z\d_]{2,15}")
_PARTICLES = frozenset(
    "van von de der den del della di da do dos du la le bin binti al el ter ten y 't".split()
)
_LONG_VOWELS = re.compile(r"(?<=o)(?:[ou]|h(?![aiueo]))|(?<=u)u")


class _Lexicon(NamedTuple):
    families: dict[str, str]  # each with its reading in Latin letters
    given: frozenset[str]
    romanised: frozenset[str]


@cache
def _lexicon() -> _Lexicon:
    # The package's own loader takes several times as long as the rest of a small `extract`.
    spec = find_spec("japanese_personal_name_dataset")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).with_name("dataset")
    families = (folder / "last_name_org.csv").read_text("utf-8")
    given = "".join((folder / f"first_name_{sex}_org.csv").read_text("utf-8") for sex in ("man", "woman"))
    romanised = " ".join(re.findall(r",([a-z]+)", families + given))
    return _Lexicon(
        {row.partition(",")[0]: row.rpartition(",")[2] for row in families.splitlines()},
        frozenset(given.replace("\n", ",").split(",")),
        frozenset(_LONG_VOWELS.sub("", romanised).split()),
    )


@lru_cache(maxsize=8192)
def name_score(text: str) -> float:
    if len(text) > _LONGEST:
        return NOT_A_NAME
    return _japanese_score(text) if has_japanese(text) else _latin_score(text)


def is_family_name(text: str) -> bool:
    return text in _lexicon().families


def is_romanised(text: str) -> bool:
    return any(_is_romanised_word(word) for word in text.replace(",", " ").split())


def may_be_spelled(japanese: str, latin: str) -> bool | None:
    """Whether the Latin name has the reading of the Japanese one's family. None if that is not known."""
    families = _lexicon().families
    reading = next((families[family] for end in (4, 3, 2, 1) if (family := japanese[:end]) in families), None)
    if reading is None:
        return None
    words = [_LONG_VOWELS.sub("", word) for word in latin.lower().replace(",", " ").split()]
    return any(ratio(_LONG_VOWELS.sub("", reading), word) > _SAME_READING for word in words)


def _is_romanised_word(word: str) -> bool:
    return len(word) > 2 and _LONG_VOWELS.sub("", word.lower()) in _lexicon().romanised


def _japanese_score(text: str) -> float:
    words = text.split()
    joined = "".join(words)
    if (middle := _MIDDLE_NAME.fullmatch(joined)) and len(words) < 4:
        return _japanese_score(" ".join(middle.groups())) - 1.0
    if not _KANJI_NAME.fullmatch(joined):
        return -0.8 if _FOREIGN_NAME.fullmatch(text) and not _NOUN.search(text) else NOT_A_NAME
    if len(words) == 2:
        score = 1.0 + _pair_score(*words)
    elif len(words) > 2 and len(joined) - len(words[0]) > len(words):
        return -1.0 if _FOREIGN_NAME.fullmatch(text) and _HAS_KANA(text) else NOT_A_NAME
    else:
        cuts = range(1, min(len(joined), 5))
        score = max([_pair_score(joined[:cut], joined[cut:]) for cut in cuts]) - (
            1.2 if len(joined) == 2 else 0.6
        )
        if joined in _lexicon().families:
            score = 0.3
    return score - 4.0 if score < 2.9 + 0.6 * (len(words) == 1) and _NOUN.search(joined) else score


def _pair_score(family: str, given: str) -> float:
    lexicon = _lexicon()
    if family in lexicon.families:
        score = 2.0 if len(family) > 1 else 1.0
    elif len(family) == 4 and family[-1] in _FAMILY_ENDINGS and not _HAS_KANA(family):
        score = -0.8
    elif len(family) > 3 or (_HAS_KANA(family) and family[1:2] not in "ノツケの") or family[-1] == "の":
        return NOT_A_NAME
    else:
        score = 0.8 if len(family) > 1 and family[-1] in _FAMILY_ENDINGS else 0.0
    if given in lexicon.given:
        return score + (1.5 if len(given) > 1 else 0.7)
    if _HAS_KANA(given):
        return score - 1.0 if _KANA_GIVEN.fullmatch(given) else score - 5.0
    if len(given) > 3:
        return score - 4.5
    return score + (0.8 if given[-1] in _GIVEN_ENDINGS else 0.0) - (0.7 if len(given) == 3 else 0.0)


def _latin_score(text: str) -> float:
    if _HANDLE.fullmatch(text):
        return -1.5 - 3.0 * commonness(text)
    words = text.replace(".", ". ").replace(",", " ").replace(". -", ".-").split()
    score, whole_words, initials = 1.5, 0, 0
    for word in words:
        if _INITIALS.fullmatch(word):
            initials += 1
        elif _LATIN_WORD.fullmatch(word) and word[0].isalpha():
            whole_words += 1
            if word.isupper() and len(word) < 6 and whole_words > 2 and not text.isupper():
                score -= 2.0  # an acronym after a whole name
            elif _is_romanised_word(word):
                score += 1.2
            else:
                common = commonness(word)
                # After an initial, a word that only ends like an English one is a family name.
                score -= 0.0 if initials and common < 1 and "." in text else 3.8 * common
        elif word not in _PARTICLES:
            return NOT_A_NAME
    if not whole_words or whole_words > 5 or words[-1] in _PARTICLES:
        return NOT_A_NAME
    if initials:
        score += 1.0 if "." in text else -0.5
    elif whole_words == 1:
        score -= 4.5 if text.isupper() else 3.2
    return score - 0.6 * max(whole_words - 2, 0)

"""How much a few words look like one person's name, in log-odds."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from rapidfuzz.fuzz import ratio

from sigcrawl.talks.authors.english import commonness
from sigcrawl.talks.characters import EVERY_KANJI, HIRAGANA, JAPANESE, KANJI, KATAKANA, any_of, has_japanese

NOT_A_NAME = -6.0
_LONGEST = 60
_SAME_READING = 70  # as alike as Fukushima and Hukusima
_SAME_SOUND = ("fh", "jz", "ct")  # as in Fujii, Jinno and Chiba

_KANJI_NAME = re.compile(f"([{EVERY_KANJI}]++)({JAPANESE}*)").fullmatch
_FOREIGN_NAME = re.compile(
    rf"""
    (?: [{KATAKANA}]{{1,12}} | [A-ZＡ-Ｚ][.．]? | [A-Z][A-Za-z]+ | {KANJI}{{1,3}} )
    (?: (?:[・･=＝\s]+|(?<=[.．])) (?: [{KATAKANA}]{{1,12}} | [A-Z][A-Za-z]*\.? | {KANJI}{{1,3}} ) ){{1,3}}
    | [{KATAKANA}]{{2,10}} {KANJI}{{1,3}}
    | [{HIRAGANA}]{{2,4}} \s? [{HIRAGANA}]{{2,4}}
    """,
    re.VERBOSE,
)
_AFTER_MIDDLE_NAME = re.compile(f"[{KATAKANA}]{{3,8}}+([^{HIRAGANA}{KATAKANA}]{{1,2}})").fullmatch
_KANA_GIVEN = re.compile(f"[{HIRAGANA}]{{2,4}}|[{KATAKANA}]{{2,7}}")
_HAS_KANA = re.compile(f"[{HIRAGANA}{KATAKANA}]").search
_FAMILY_ENDINGS = frozenset(
    "田藤川山野村本木井原島嶋崎﨑沢澤谷口橋林岡中上下内部辺邊邉瀬尾松浦森永西池石水江塚坂宮城垣戸屋元倉波間地見"
)
_GIVEN_ENDINGS = frozenset(
    "郎朗子太夫雄男彦也哉介輔助司志史樹之一二三美香恵江奈人平弘博宏浩明昭治行幸和紀己貴隆孝吾斗希菜里織代枝"
)
_NOUNS = """
    析 処 械 討 題 評 価 験 認 測 検 講 演 催 憩 懇 拶 議 疑 締 類 報 換 装 般 概 募 集 稿 録 費 料 覧 案
    階 層 型 率 構 態 像 情 質 問 答 索 援 況 項 委 休 終 閉 移 解 散 算 習 的 化 性 号 版 員 者
    先生 教授 研究 発表 理論 技術 技法 言語 知能 社会 科学 工学 数学 物理 設計 時間 午前 午後
    昼食 朝食 夕食 未定 年度 日目 参加 開発 応用 基礎 最適 通信 制度 分野 特別 共同 自由 全体 本日
    以上 以下 同上 詳細 内容 背景 目次 一同 各位 教育 音声 画面 並列 地図 紹介
"""
_NOUN = re.compile(any_of(_NOUNS))
_NOUN_ENDINGS = (*"付切要程式築座備計論法室館会都府県区町駅発着", "さん")

_LATIN_WORD = re.compile(r"(?:[dl]['’]|[a-z]{2}-)?[^\W\d_a-z][^\W\d_]*(?:[-'’‐][^\W\d_]+)*")
_INITIALS = re.compile(r"(?:-?[A-ZÀ-Þ]\.)+[A-Z]?|[A-Z]|[JS]r\.?|II+")
_HANDLE = re.compile(r"@\w{2,20}|[a-z][a-z\d_]{2,15}")
_PARTICLES = frozenset(
    "van von de der den del della di da do dos du la le bin binti al el ter ten y 't".split()
)
_LONG_VOWELS = re.compile(r"[ouh](?:(?<=o[ou]|uu)|(?<=oh)(?![aiueo]))")


def _dataset(*names: str) -> str:
    # The package's own loader takes several times as long as the rest of a small `extract`.
    spec = find_spec("japanese_personal_name_dataset")
    assert spec is not None and spec.origin is not None
    folder = Path(spec.origin).with_name("dataset")
    return "".join((folder / f"{name}_org.csv").read_text("utf-8") for name in names)


_GIVEN_ROWS = _dataset("first_name_man", "first_name_woman")  # kana, Latin letters, then each spelling
_GIVEN = frozenset(_GIVEN_ROWS.replace("\n", ",").split(","))
_FAMILIES = {row.partition(",")[0]: row.rpartition(",")[2] for row in _dataset("last_name").splitlines()}


@cache
def _readings() -> frozenset[str]:
    given = (row.split(",", 2)[1] for row in _GIVEN_ROWS.splitlines())
    return frozenset(_LONG_VOWELS.sub("", " ".join((*_FAMILIES.values(), *given))).split())


@lru_cache(maxsize=4096)
def name_score(text: str) -> float:
    if len(text) > _LONGEST:
        return NOT_A_NAME
    return _japanese_score(text) if not text.isascii() and has_japanese(text) else _latin_score(text)


def is_family_name(text: str) -> bool:
    return text in _FAMILIES


def is_romanised(text: str) -> bool:
    return any(_is_romanised_word(word) for word in text.replace(",", " ").split())


def may_be_spelled(japanese: str, latin: str) -> bool | None:
    """Whether the Latin name has the reading of the Japanese one's family. None if that is not known."""
    reading = next(filter(None, (_FAMILIES.get(japanese[:end]) for end in (4, 3, 2, 1))), None)
    if reading is None:
        return None
    words = [_LONG_VOWELS.sub("", word) for word in latin.lower().replace(",", " ").split()]
    initials = next((each for each in _SAME_SOUND if reading[0] in each), reading[0])
    short = _LONG_VOWELS.sub("", reading)
    return any(word.startswith(tuple(initials)) and ratio(short, word) > _SAME_READING for word in words)


def _is_romanised_word(word: str) -> bool:
    return len(word) > 2 and _LONG_VOWELS.sub("", word.lower()) in _readings()


def _japanese_score(text: str) -> float:
    words = text.split()
    joined = "".join(words)
    letters = _KANJI_NAME(joined)
    if not letters or not 1 < len(joined) < 12:
        return -0.8 if _FOREIGN_NAME.fullmatch(text) and not _is_noun(text) else NOT_A_NAME
    kanji, rest = letters.groups()
    if rest and len(kanji) in (2, 3) and len(words) < 4 and (given := _AFTER_MIDDLE_NAME(rest)):
        return _japanese_score(f"{kanji} {given[1]}") - 1.0
    if len(words) == 2:
        score = 1.0 + _pair_score(words[0], words[1], len(kanji))
    elif len(words) > 2 and len(joined) - len(words[0]) > len(words):
        return NOT_A_NAME
    elif joined in _FAMILIES:
        score = 0.3
    elif joined[:2] in _FAMILIES and len(joined) > 3 and joined[2:] in _GIVEN:
        score = _pair_score(joined[:2], joined[2:], len(kanji)) - 0.6  # no other cut does better
    else:
        # A given name has three kanji at most.
        cuts = range(1 if rest else max(len(joined) - 3, 1), min(len(joined), 5))
        scores = [_pair_score(joined[:cut], joined[cut:], len(kanji)) for cut in cuts]
        score = max(scores or [NOT_A_NAME]) - (1.2 if len(joined) == 2 else 0.6)
    is_doubtful = NOT_A_NAME < score < 2.9 + 0.6 * (len(words) == 1)
    return score - 4.0 if is_doubtful and _is_noun(joined) else score


def _is_noun(text: str) -> bool:
    return text.endswith(_NOUN_ENDINGS) or _NOUN.search(text) is not None


def _pair_score(family: str, given: str, kanji: int) -> float:
    """`kanji` is how many letters come before the first kana."""
    length = len(family)
    if family in _FAMILIES:
        score = 2.0 if length > 1 else 1.0
    elif length == 4 <= kanji and family[-1] in _FAMILY_ENDINGS:
        score = -0.8
    elif length > 3 or (length > kanji and (family[1] not in "ノツケの" or family[-1] == "の")):
        return NOT_A_NAME
    else:
        score = 0.8 if length > 1 and family[-1] in _FAMILY_ENDINGS else 0.0
    if given in _GIVEN:
        return score + (1.5 if len(given) > 1 else 0.7)
    if length + len(given) > kanji and _HAS_KANA(given):
        return score - 1.0 if _KANA_GIVEN.fullmatch(given) else score - 5.0
    if len(given) > 3:
        return score - 4.5
    return score + (0.8 if given[-1] in _GIVEN_ENDINGS else 0.0) - (0.7 if len(given) == 3 else 0.0)


@lru_cache(maxsize=4096)
def word_score(word: str) -> float:
    """What a capitalised word adds to a name in Latin letters."""
    return 1.2 if _is_romanised_word(word) else -3.8 * commonness(word)


def _latin_score(text: str) -> float:
    if " " not in text and _HANDLE.fullmatch(text):
        return -1.5 - 3.0 * commonness(text)
    words = text.replace(".", ". ").replace(",", " ").replace(". -", ".-").split()
    score, whole_words, initials = 1.5, 0, 0
    for word in words:
        is_plain = word.istitle() and word.isalpha() and len(word) > 2
        if not is_plain and _INITIALS.fullmatch(word):
            initials += 1
        elif is_plain or (_LATIN_WORD.fullmatch(word) and word[0].isalpha()):
            whole_words += 1
            if whole_words > 2 and word.isupper() and not text.isupper():
                score -= 2.0  # an acronym after a whole name
            elif not (initials and "." in text and -3.8 < word_score(word) < 0):
                score += word_score(word)  # after an initial, an English ending is no doubt
        elif word not in _PARTICLES:
            return NOT_A_NAME
    if not whole_words or whole_words > 5 or words[-1] in _PARTICLES:
        return NOT_A_NAME
    if initials:
        score += 1.0 if "." in text else -0.5
    elif whole_words == 1:
        score -= 4.5 if text.isupper() else 3.2
    return score - 0.6 * max(whole_words - 2, 0)

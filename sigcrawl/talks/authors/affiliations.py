"""How much a text looks like the name of an organisation, in log-odds."""

import re
from functools import lru_cache

from sigcrawl.talks.characters import HIRAGANA, KANJI_OR_KATAKANA, KATAKANA
from sigcrawl.text import COMPANY_FORMS

ORGANISATION = 2.5
COMPANY_FORM = f"[(（]{COMPANY_FORMS}[)）]"

WORDS = """
    大学 大學 高専 専門学校 高等学校 高校 中学校 小学校 学部 学科 学府 学院 学環 専攻
    研究所 研究科 研究院 研究室 研究部 株式会社 有限会社 合同会社 法人 ㈱ ㈲ 製作所 事務所 事務局 事業団
    協議会 振興会 病院 クリニック 博物館 美術館 図書館 資料館 科学館 天文台 試験場 さきがけ 総研 理研 学振
    富士通 日立 東芝 三菱 日本電 ソニー パナソニック トヨタ ヤフー 楽天 リコー キヤノン デンソー
    サイバーエージェント ドコモ
"""
ENDINGS = """
    省 庁 電機 電気 電工 電力 工業 重工 製鉄 製鋼 製薬 化成 商事 物産 自動車 銀行 放送 協会 財団
    書店 書房 書院 出版 本部 事業部 部門 ジャパン ソリューションズ ホールディングス
    教授 講師 助教 助手 教諭 主事 研究員 フェロー 所長 部長 社長 学長 代表 取締役
"""
# Each choice opens with a letter, which makes the search quick.
_WORD = re.compile("|".join(WORDS.split()) + rf"|\({COMPANY_FORMS}|（{COMPANY_FORMS}").search
_ENDING = re.compile(
    rf"""
    (?: {"|".join(f"{ending}(?![A-Z])" for ending in ENDINGS.split())}
      | 大 (?<={KANJI_OR_KATAKANA}.|[A-Z].) (?<![最拡増巨膨重肥].) (?:院.{{0,4}}|[理工薬農医文法経情])?
      | 研 (?:究.{{0,12}}機構)? | センター? | ラボ
      | 機構(?<=[通信興進報]..) | 科(?<=...) | 社(?<=[{KATAKANA}A-Z聞版信].)
    ) (?![^\s・･/／,，、()（）^A-Z])
    """,
    re.VERBOSE,
).search
_LATIN = re.compile(
    r"""
    (?: Univ\w* | U\. | Institut\w* | Istituto | Inst\. | College | Academy | School\ of | Polytech\w*
      | Politecnico | Ecole | École | Department | Dept | Faculty | Laborator\w+ | Labs? | Cent(?:er|re)
      | Inc | Ltd | LLC | GmbH | Corp(?:oration)? | Company | Co\. | Tech | Technologies$ | Research$
      | Agency | Hospital | Foundation | Ministry | Council | Press$ | Books$ | Museum | Observatory
      | Professor | Scientist | Researcher | Engineer | Director | Manager
      | President | Dean(?=,|\ of) | CEO | CTO
      | TU | KU | UC | ETH | EPFL | CNRS | INRIA | Inria | MIT | CMU | KAIST
      | NTT[A-Za-z]* | NEC | IBM | NII | NICT | AIST | NAIST | JAIST | JST | JSPS | JAXA | RIKEN | ATR | KDDI
      | NHK | NVIDIA | Google | DeepMind | OpenAI | Microsoft | Amazon | Facebook | Intel | Yahoo
      | Fujitsu | Hitachi | Toshiba | Sony | Stanford | Harvard | Princeton | Caltech
    ) (?![A-Za-z])
    """,
    re.VERBOSE,
).search
_PLACE = re.compile(
    r"""
    USA? | U\.S\.A?\.? | UK | Japan | China | Korea | Taiwan | India | Singapore | Australia | Canada | Brazil
    | Germany | France | Italy | Spain | Israel | Sweden | Switzerland | Austria | (?:[Tt]he\ )?Netherlands
    | (?:United|South|North|New|San|Santa|Los|Las|Hong|St\.?)\ [A-Z]\w+
    | [A-Z]\w+\ Republic | Saudi\ Arabia | Sri\ Lanka | Costa\ Rica
    | College\ Park | Ann\ Arbor | Chapel\ Hill | Palo\ Alto | Urbana.Champaign
    """,
    re.VERBOSE,
)
_LESSER_SIGN = re.compile(
    rf"""
    (?P<acronym_and_town>
        (?: U[B-DF-HJ-NP-TV-Z]{{1,3}} | [B-DF-HJ-NP-TV-XZ][B-DFGJKMNPQTVWX][A-Z] ) \ [A-Z][a-z]+ )
    | (?P<acronym> [A-ZＡ-Ｚ][A-ZＡ-Ｚ&\-]{{1,9}} (?:,.*)? )
    | (?P<place> {_PLACE.pattern} )
    | (?P<proper_noun> [A-Z][A-Za-z]++(?:\ [A-Z][A-Za-z]++)? | [{KATAKANA}]{{3,14}} )
    """,
    re.VERBOSE | re.DOTALL,
).fullmatch
_LESSER_SCORES = {"acronym_and_town": 2.0, "acronym": 0.7, "place": 0.7, "proper_noun": -0.5}
_SUBTITLE = re.compile(r"[:：] ?\w").search
_JAPANESE_PHRASE = re.compile(
    rf"""
    [{HIRAGANA}「」『』。？！]                               # one class first makes the search quick
    (?: (?<=の) (?<![お御]茶の) (?![水森門]|.?.?株式会社)
      | (?<=[をがはへ「」『』。？！]) (?<!さきが) (?!こだて)
      | (?<=[^\W\d{HIRAGANA}][とにでや]) (?:{KANJI_OR_KATAKANA}|[よおつ])
      | [{HIRAGANA}]{{4}}
    )
    """,
    re.VERBOSE,
)
_ENGLISH_PHRASE = re.compile(r' (?:(?:with|using|via|from|by|towards?|its|is|are|an?|to|on|in) |["“])|\?|!')


@lru_cache(maxsize=4096)
def affiliation_score(text: str) -> float:
    if len(text) > 160:
        return -6.0
    is_ascii = text.isascii()
    if (not is_ascii and (_WORD(text) or _ENDING(text))) or _has_latin_word(text):
        score = ORGANISATION - 2.0 if _SUBTITLE(text) else ORGANISATION
    elif not "一" <= text < "Ａ" and (sign := _LESSER_SIGN(text)):
        score = _LESSER_SCORES[sign.lastgroup or ""]
    else:
        score = -1.0 if len(text) < 14 else -2.0
    if (not is_ascii and _JAPANESE_PHRASE.search(text)) or (" " in text and _ENGLISH_PHRASE.search(text)):
        return score - 4.0
    return score


def _has_latin_word(text: str) -> bool:
    found = _LATIN(text)
    while found and found.start() and text[found.start() - 1].isalnum():  # the MIT in SUMMIT
        found = _LATIN(text, found.start() + 1)
    return found is not None


def is_place(text: str) -> bool:
    return _PLACE.fullmatch(text) is not None

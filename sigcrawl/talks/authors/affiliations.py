"""How much a text looks like the name of an organisation, in log-odds."""

import re
from functools import lru_cache

from sigcrawl.talks.characters import HIRAGANA, KANJI, KATAKANA

ORGANISATION = 2.5

_JAPANESE = re.compile(
    "大学|高専|専門学校|高等学校|高校|研究所|研究科|研究院|研究室|研究部|学部|学科|学府|学院|学環|専攻"
    "|株式会社|有限会社|合同会社"
    "|法人|\\([株有独財社]|（[株有独財社]|㈱|㈲|病院|博物館|美術館|図書館|資料館|歴史館|科学館|天文台|製作所"
    "|事業団|試験場|小学校|中学校|協議会|クリニック|さきがけ|総研|理研|学振"
    "|富士通|日立|東芝|三菱|日本電|ソニー|パナソニック|トヨタ|ヤフー|楽天|リコー|キヤノン|デンソー"
    "|サイバーエージェント|ドコモ"
)
_JAPANESE_ENDING = re.compile(
    f"(?:大(?<=[{KANJI}{KATAKANA}A-Z].)(?<![最拡増巨膨重肥].)(?:院.{{0,4}}|[理工薬農医文法経情])?"
    "|研(?:究.{0,12}機構)?|センター?|ラボ"
    f"|機構(?<=[通信興進報]..)|省|庁|科(?<=...)|主事|社(?<=[{KATAKANA}A-Z聞版信].)|電機|電気|電工|電力|工業"
    "|重工|製鉄|製鋼|化成|商事|物産|自動車|製薬|銀行|放送|協会|財団|本部"
    "|事業部|部門|ジャパン|教授|講師|助教|助手|教諭|研究員|フェロー|所長|部長|社長|代表|取締役)"
    r"(?=$|[\s・･/／,，、()（）A-Z^])"
)
_LATIN = re.compile(
    r"(?=[A-ZÉ])\b(?:Univ\w*|Institut\w*|Istituto|Inst\.|College|Laborator\w+|Labs?|Academy|School of"
    r"|Department|Dept|Faculty"
    r"|Inc|Ltd|LLC|GmbH|Corp(?:oration)?|Company|Co\.|Cent(?:er|re)|Agency|Hospital|Polytech\w*|Politecnico"
    r"|[EÉ]cole|Foundation"
    r"|Ministry|Council|Museum|Observatory|Professor|Scientist|Researcher|Engineer|Director of|Tech"
    r"|Technologies$|Research$|U\.|TU|UC|ETH|EPFL|CNRS|INRIA|Inria|MIT|CMU|KAIST"
    r"|NTT[A-Za-z]*|NEC|IBM|NII|NICT|[NJ]?AIST|JST|JSPS|JAXA|RIKEN|ATR|KDDI|NHK|NVIDIA|Google|DeepMind|OpenAI"
    r"|Microsoft|Amazon|Facebook|Intel|Yahoo"
    r"|Fujitsu|Hitachi|Toshiba|Sony|Stanford|Harvard|Princeton|Caltech)(?![A-Za-z])"
)
_PLACE = re.compile(
    r"USA?|U\.S\.A?\.?|UK|Japan|China|Korea|Taiwan|India|Singapore|Australia|Canada|Germany|France|Italy"
    r"|Spain|Brazil|Israel"
    r"|Sweden|Switzerland|Austria|(?:The )?Netherlands|(?:United|South|North|New|San|Santa|Los|Las|Hong"
    r"|St\.?) [A-Z]\w+"
    r"|College Park|Ann Arbor|Chapel Hill|Palo Alto|Urbana.Champaign"
)
_HAS_CAPITAL = re.compile("[A-Z]").search
_ACRONYM = re.compile(r"[A-ZＡ-Ｚ][A-ZＡ-Ｚ&\-]{1,9}")
_TOPIC = re.compile("[:：] ?\\w|(?:検証|評価|提案|検討|考察|解析|手法|実装|構築)$")
_JAPANESE_PHRASE = re.compile(
    f"[{HIRAGANA}「」『』。？！](?:(?<=の)(?<![お御]茶の)(?![水森門]|.?.?株式会社)"
    "|(?<=[をがはへ「」『』。？！])"
    f"|(?<=[{KANJI}{KATAKANA}A-Za-z][とにでや])[{KANJI}{KATAKANA}よおつ]|[{HIRAGANA}]{{4}})"
)
_ENGLISH_PHRASE = re.compile(r" (?:with|using|via|from|by|towards?|its|is|are|an?|to|on|in) |\?|!")


@lru_cache(maxsize=8192)
def affiliation_score(text: str) -> float:
    if len(text) > 160:
        return -6.0
    is_ascii = text.isascii()
    is_japanese = not is_ascii and (_JAPANESE.search(text) or _JAPANESE_ENDING.search(text))
    if is_japanese or (_HAS_CAPITAL(text) and _LATIN.search(text)):
        score = ORGANISATION - 2.0 * bool(_TOPIC.search(text))
    elif _ACRONYM.fullmatch(text.partition(",")[0]) or is_place(text.rpartition(", ")[2]):
        score = 0.7
    else:
        score = -1.0 if len(text) < 14 else -2.0
    is_phrase = (not is_ascii and _JAPANESE_PHRASE.search(text)) or (
        " " in text and _ENGLISH_PHRASE.search(text)
    )
    return score - 4.0 if is_phrase else score


def is_place(text: str) -> bool:
    return _PLACE.fullmatch(text) is not None

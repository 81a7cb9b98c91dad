"""How much a text looks like the name of an organisation, in log-odds."""

import re
from functools import lru_cache

from sigcrawl.talks.scripts import HIRAGANA, KANJI, KATAKANA

ORGANISATION = 2.5

_JOB = "(?:名誉|特任|客員|准|助|主任|上席|主幹)?(?:教授|講師|助教|助手|研究員|フェロー|所長|部長|社長|代表|取締役)"
_JAPANESE = re.compile(
    "大学|高専|専門学校|高等学校|高校|研究所|研究科|研究院|研究室|研究部|学部|学科|学府|学院|学環|専攻|株式会社|有限会社|合同会社"
    "|法人|[(（][株有独財社][)）]|[㈱㈲]|病院|(?:博物|美術|図書|資料|歴史|科学)館|天文台|製作所|事業団|試験場|さきがけ|総研|理研|学振"
    "|富士通|日立|東芝|三菱|日本電|ソニー|パナソニック|トヨタ|ヤフー|楽天|リコー|キヤノン|デンソー|サイバーエージェント|ドコモ"
    f"|(?:(?<![最拡増巨膨重肥])[{KANJI}{KATAKANA}A-Z](?<![最拡増巨膨重肥])大院?[理工薬農医文法経情]?|研|大院.{{0,4}}|センター?|ラボ|研究.*機構|[通信興進報]機構"
    f"|省|庁|(?<=[{KATAKANA}A-Z聞版信])社|電機|電気|電工|電力|工業|重工|化学工業|製薬|銀行|放送|協会|財団|本部|事業部|部門|ジャパン|{_JOB})"
    r"(?=$|[\s・･/／,，、()（）A-Z^])"
)
_LATIN = re.compile(
    r"\b(?:Univ\w*|Institut\w*|Istituto|Inst\.|College|Laborator\w+|Labs?|Academy|School of|Department|Dept|Faculty"
    r"|Inc|Ltd|LLC|GmbH|Corp(?:oration)?|Company|Co\.|Cent(?:er|re)|Agency|Hospital|Polytech\w*|Politecnico|[EÉ]cole|Foundation"
    r"|Ministry|Council|Museum|Observatory|Professor|Tech|Technologies$|Research$|U\.|TU|UC|ETH|EPFL|CNRS|INRIA|Inria|MIT|CMU|KAIST"
    r"|NTT[A-Za-z]*|NEC|IBM|NII|NICT|[NJ]?AIST|JST|JSPS|JAXA|RIKEN|ATR|KDDI|NHK|NVIDIA|Google|Microsoft|Amazon|Facebook|Intel|Yahoo"
    r"|Fujitsu|Hitachi|Toshiba|Sony|Stanford|Harvard|Princeton|Caltech)(?![A-Za-z])"
)
_PLACE = re.compile(
    r"USA?|U\.S\.A?\.?|UK|Japan|China|Korea|Taiwan|India|Singapore|Australia|Canada|Germany|France|Italy|Spain|Brazil|Israel"
    r"|Sweden|Switzerland|Austria|(?:The )?Netherlands|(?:United|South|North|New|San|Santa|Los|Las|Hong|St\.?) [A-Z]\w+"
    r"|College Park|Ann Arbor|Chapel Hill|Palo Alto|Urbana.Champaign"
)
_ACRONYM = re.compile(r"[A-ZＡ-Ｚ][A-ZＡ-Ｚ&\-]{1,9}")
_TOPIC = re.compile("[:：] ?\\w|(?:検証|評価|提案|検討|考察|解析|手法|実装|構築)$")
_PHRASE = re.compile(
    f"(?<!お茶)(?<!御茶)の(?!水|森|門|.{0, 2}株式会社)|[をがはへ]|[{KANJI}{KATAKANA}A-Za-z][とにでや][{KANJI}{KATAKANA}よおつ]|[{HIRAGANA}]{{5}}|[「」『』。?？!！]"
    r"|\b(?:with|using|via|from|by|towards?|its|is|are|an?|to|on|in)\s"
)


@lru_cache(maxsize=8192)
def affiliation_score(text: str) -> float:
    if len(text) > 160:
        return -6.0
    if _LATIN.search(text) or (not text.isascii() and _JAPANESE.search(text)):
        score = ORGANISATION - 2.0 * bool(_TOPIC.search(text))
    elif _ACRONYM.fullmatch(text) or is_place(text):
        score = 0.7
    else:
        score = -1.0 if len(text) < 14 else -2.0
    return score - 4.0 if _PHRASE.search(text) else score


def is_place(text: str) -> bool:
    return _PLACE.fullmatch(text) is not None

"""Well-known institutions and their other names. Stored talks take up a change at the next upgrade."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from sigcrawl.store.search.folding import fold_words

# The full name, then the others. A name that ends in 大学 also goes without its 学.
_INSTITUTIONS = """
北海道大学, 北大, Hokkaido University
東北大学, Tohoku University
筑波大学, University of Tsukuba
東京大学, 東大, University of Tokyo, UTokyo
東京工業大学, 東工大, 東京工大, Tokyo Institute of Technology, Tokyo Tech
東京科学大学, 科学大, Institute of Science Tokyo, Science Tokyo
東京農工大学, 農工大, Tokyo University of Agriculture and Technology
電気通信大学, 電通大, UEC, University of Electro-Communications
東京都立大学, 都立大, Tokyo Metropolitan University
首都大学東京, 首都大
東京理科大学, 理科大, 東理大, Tokyo University of Science
東京電機大学, 電機大, 東京電大, Tokyo Denki University
東京外国語大学, 東京外大, 東外大
東京芸術大学, 東京芸大
お茶の水女子大学, お茶大, お茶の水大, お茶女大, Ochanomizu University
一橋大学, Hitotsubashi University
横浜国立大学, 横国大, 横浜国大, 横国, Yokohama National University
千葉大学, Chiba University
埼玉大学, 埼大, Saitama University
早稲田大学, 早大, Waseda University
慶應義塾大学, 慶大, 慶應大, 慶應大学, Keio University
明治大学, 明大, Meiji University
法政大学, 法大, Hosei University
中央大学, Chuo University
日本大学, 日大, Nihon University
青山学院大学, 青学大, 青学, Aoyama Gakuin University
芝浦工業大学, 芝浦工大, Shibaura Institute of Technology
千葉工業大学, 千葉工大, Chiba Institute of Technology
神奈川工科大学, 神奈川工大, 神奈工大
総合研究大学院大学, 総研大, SOKENDAI
情報セキュリティ大学院大学, 情セ大, IISEC
公立はこだて未来大学, はこだて未来大, はこだて未来大学, 未来大, Future University Hakodate
岩手県立大学, 岩手県大, Iwate Prefectural University
会津大学, University of Aizu
長岡技術科学大学, 長岡技科大, 長岡技大
北陸先端科学技術大学院大学, 北陸先端大, JAIST, Japan Advanced Institute of Science and Technology
北陸先端科学技術大学院大学, 北陸先端科学技術大学
静岡大学, 静大, Shizuoka University
信州大学, 信大, Shinshu University
豊橋技術科学大学, 豊橋技科大, 豊技大, Toyohashi University of Technology
名古屋大学, 名大, Nagoya University
名古屋工業大学, 名工大, Nagoya Institute of Technology
豊田工業大学, 豊田工大, Toyota Technological Institute
愛知工業大学, 愛工大, 愛知工大
京都大学, 京大, Kyoto University
京都工芸繊維大学, 京工繊大, 京都工繊大, 工繊大, Kyoto Institute of Technology
京都産業大学, 京産大, Kyoto Sangyo University
立命館大学, 立命大, Ritsumeikan University
同志社大学, Doshisha University
大阪大学, 阪大, Osaka University, University of Osaka
大阪公立大学, 大阪公大, 阪公大, Osaka Metropolitan University
大阪府立大学, 大阪府大, 阪府大, Osaka Prefecture University
大阪市立大学, 大阪市大, 阪市大, Osaka City University
大阪工業大学, 大阪工大, 阪工大, Osaka Institute of Technology
関西大学, 関大, Kansai University
関西学院大学, 関学大, 関学, Kwansei Gakuin University
近畿大学, 近大, Kindai University
神戸大学, Kobe University
奈良先端科学技術大学院大学, 奈良先端大, 奈良先端科学技術大学, NAIST, Nara Institute of Science and Technology
岡山大学, 岡大, Okayama University
広島大学, 広大, Hiroshima University
広島市立大学, 広島市大, Hiroshima City University
九州大学, 九大, Kyushu University
九州工業大学, 九工大, 九州工大, Kyushu Institute of Technology, Kyutech
熊本大学, 熊大, Kumamoto University
琉球大学, 琉大, University of the Ryukyus
沖縄科学技術大学院大学, OIST
防衛大学校, 防衛大, 防大
国立情報学研究所, 国情研, NII, National Institute of Informatics
統計数理研究所, 統数研, Institute of Statistical Mathematics
国立国語研究所, 国語研, NINJAL
産業技術総合研究所, 産総研, AIST, National Institute of Advanced Industrial Science and Technology
電子技術総合研究所, 電総研
理化学研究所, 理研, RIKEN
情報通信研究機構, 情通機構, NICT
科学技術振興機構, JST
宇宙航空研究開発機構, JAXA
海洋研究開発機構, JAMSTEC
日本原子力研究開発機構, 原子力機構, JAEA
国際電気通信基礎技術研究所, ATR
日本電気, NEC
NTT, 日本電信電話
NTTドコモ, NTT DOCOMO
NTT東日本
NTT西日本
NTTデータ
NTTコミュニケーションズ
"""
# 京大 is no short name in 東京大学 or 帝京大, nor 東大 in 東大阪, 広大 in 広大な, or AIST in NAIST.
_WITHIN_A_WORD = re.compile("(?<=[一-鿿])(?<!法人)[^a-z]")
_JAPANESE_END = "(?![阪寺な]|学(?![際術環部生])|会(?![場館議]))"
_LATIN_START, _LATIN_END = "(?<![a-z].)", "(?![a-z]| of )"


@cache
def listed_names() -> dict[str, str]:
    """Each name in the list, folded, with its institution's full name as written."""
    names = {}
    for line in _INSTITUTIONS.strip().splitlines():
        full, *others = line.split(", ")
        if full.endswith("大学") and not full.endswith("大学院大学"):
            others.append(full[:-1])
        names.update(dict.fromkeys(map(fold_words, (full, *others)), full))
    return names


@cache
def _full_names() -> dict[str, str]:
    folded = {name: fold_words(full) for name, full in listed_names().items()}
    return {name: full for name, full in folded.items() if name != full}


@cache
def _short_name() -> re.Pattern[str]:
    """A branch for each first letter, which lets the scan skip ahead to those letters."""
    endings = defaultdict(list)
    for name in sorted(_full_names(), key=len, reverse=True):
        endings[name[0]].append(name[1:])
    branches = []
    for letter, rests in endings.items():
        before, after = (_LATIN_START, _LATIN_END) if letter.isascii() else ("", _JAPANESE_END)
        branches.append(f"{letter}{before}(?:{'|'.join(rests)}){after}")
    return re.compile("|".join(branches))


def full_name(folded: str) -> str | None:
    """The institution that a whole folded text stands for, if it is a known short name."""
    return _full_names().get(folded.removeprefix("the "))


def unmistakable_full_name(folded: str) -> str | None:
    """As `full_name`, less those that are also words or parts of words: 広大 (vast), ATR (in "matrix")."""
    return None if folded.isascii() or folded == "広大" else full_name(folded)


def short_names(folded: str) -> Iterator[tuple[re.Match[str], str]]:
    """Each short name within a folded text, with the full name that it stands for."""
    for match in _short_name().finditer(folded):
        if not _WITHIN_A_WORD.match(folded, match.start()):
            yield match, _full_names()[match[0]]

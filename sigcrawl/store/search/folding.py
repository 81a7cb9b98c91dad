"""The form in which text is searched. Unlike `text.fold` it keeps punctuation: C++ is not C."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from sigcrawl.text import clean, composed

# Each group is a kanji's common form, then its old and variant forms. Look-alikes that are other
# words (埼 and 崎) stay apart; 斎 and 斉 do not, as people mix them up in the name Saitō.
_KANJI_VARIANTS = """
高髙 崎﨑嵜㟢 辺邊邉 斉齊斎齋 沢澤 浜濱濵 島嶋嶌 吉𠮷 土𡈽圡 桜櫻 広廣 国國圀 真眞 富冨 桑桒 柳栁 徳德悳
瀬瀨 竜龍 滝瀧 淵渕渊 峰峯 館舘 学學斈 芸藝 応應 会會 関關 黒黑 恵惠 栄榮 寿壽 実實 条條 蔵藏 豊豐 礼禮
万萬 与與 誉譽 来來 頼賴 亀龜 塩鹽 巌巖 厳嚴 岳嶽 弥彌 弁辯辨瓣 野埜 松枩 杉杦 船舩 曽曾 増增 横橫
緑綠 緒緖 清淸 青靑 寛寬 薫薰 勲勳 穂穗 稲稻 槙槇 桧檜 篭籠 薮藪 鴎鷗 鴬鶯 尭堯 遥遙
凛凜 晃晄 昂昻 荘莊 壮壯 将將 静靜 浄淨 浅淺 渋澁澀 満滿 湾灣 渓溪 涛濤 児兒 内內 円圓 剣劍劒剱
亜亞 悪惡 圧壓 囲圍 医醫 為爲 壱壹 隠隱 営營 衛衞 駅驛 縁緣 欧歐 奥奧 温溫 穏穩 仮假 価價 画畫 絵繪 拡擴
覚覺 楽樂 巻卷 観觀 気氣 帰歸 旧舊 拠據 挙擧 峡峽 郷鄕 暁曉 区區 駆驅 径徑 経經 継繼 軽輕 県縣 検檢 権權
顕顯 験驗 戸戶 呉吳 効效 恒恆 鉱鑛 黄黃 号號 済濟 雑雜 参參 桟棧 産產 賛贊 糸絲 歯齒 辞辭 写寫 釈釋 収收
従從 縦縱 処處 叙敍 尚尙 渉涉 焼燒 称稱 証證 乗乘 状狀 畳疊 縄繩 譲讓 触觸 慎愼 図圖 数數 声聲 摂攝 専專
戦戰 繊纖 禅禪 双雙 捜搜 巣巢 総總 聡聰 装裝 属屬 続續 体體 対對 帯帶 台臺 択擇 単單 団團 断斷 遅遲 昼晝
虫蟲 庁廳 聴聽 鎮鎭 逓遞 鉄鐵 点點 転轉 伝傳 灯燈 当當 党黨 独獨 読讀 脳腦 売賣 麦麥 発發 彦彥 姫姬 仏佛
並竝 変變 歩步 宝寶 毎每 黙默 訳譯 薬藥 予豫 余餘 揺搖 様樣 覧覽 両兩 猟獵 励勵 霊靈 齢齡 歴歷 恋戀 炉爐
労勞 楼樓 録錄 涼凉 功㓛 橋槗 村邨 秋穐龝 昇曻 瑶瑤 祢禰 翠翆 莱萊 蝉蟬 芦蘆 麹麴
"""
_PUNCTUATION_VARIANTS = "'‘’ \"“” -‐‑‒–—―− ~〜"
_ACCENTS = range(0x300, 0x370)
_VARIATION_SELECTORS = (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))


def _translation() -> dict[int, str | None]:
    table: dict[int, str | None] = dict.fromkeys((*_ACCENTS, *_VARIATION_SELECTORS))
    for letter in map(chr, (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))):
        table[ord(letter)] = unicodedata.normalize("NFD", letter)[0]
    for common, *variants in map(list, f"{_KANJI_VARIANTS} {_PUNCTUATION_VARIANTS}".split()):
        table.update(dict.fromkeys(map(ord, variants), common))
    return table


_TRANSLATION = _translation()


def _plain_kanji() -> str:
    """The ranges between the variants, for a character class."""
    gaps = [0x4DFF, *sorted(code for code in _TRANSLATION if 0x4E00 <= code <= 0x9FFF), 0xA000]
    return "".join(f"{low + 1:c}-{high - 1:c}" for low, high in pairwise(gaps) if high - low > 1)


# Folding changes few of a Japanese text's characters, and this finds them in one scan.
_MAY_CHANGE = re.compile("{0}{0}*".format(f"[^ -@\\[-~、。ぁ-ゖァ-ー{_plain_kanji()}]"))


@lru_cache(maxsize=4096)
def _fold_run(run: str) -> str:
    return unicodedata.normalize("NFKC", run).casefold().translate(_TRANSLATION)


def fold_letters(text: str) -> str:
    """Without differences of width, letter case, accents and variant kanji."""
    if text.isascii():
        return text.lower()
    text = text.replace("，", ",").replace("．", ".")  # in every sentence of a Japanese paper
    folded, runs = _MAY_CHANGE.subn(lambda run: _fold_run(run[0]), text)
    return composed(folded) if runs else text


def fold_words(text: str) -> str:
    """Folded letters, with single spaces and no control characters."""
    return clean(fold_letters(text))

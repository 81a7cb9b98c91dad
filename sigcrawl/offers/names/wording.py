"""A name's words: cleaning them, and what they say of whether they are a name."""

import re
from functools import lru_cache

from sigcrawl.miner.phrases import Phrase
from sigcrawl.offers.prices import cues
from sigcrawl.offers.prices.spots import narrowed, spots_in
from sigcrawl.offers.scoring import Features
from sigcrawl.offers.stock import availability_in

_BADGE = (
    r"new(?: arrival)?|sale|hot|sold ?out|on sale|sponsored|best ?seller|pick ?up|新着|新商品|新入荷|"
    r"再入荷|新品|中古|セール|おすすめ|オススメ|人気|限定|送料無料|送料込み?|売り?切れ?|品切れ?|完売|"
    r"在庫切れ|予約|スポンサー|PR"
)
_CONTROL = re.compile(
    rf"\W*(?:{_BADGE}|(?:add|added) to .*|buy(?: it)?(?: now)?|order(?: now)?|"
    r"(?:quick|shop) ?(?:view|look|shop|now)|(?:view|see|more|read|learn|product|select|"
    r"choose) (?:details?|more|info\w*|options?|product|item)|details?|more|compare|wish ?list|"
    r"click here.*|(?:inquire|ask|contact|e-?mail) .*|free (?:shipping|delivery).*|"
    r"(?:no )?(?:image|photo)|(?:商品の?)?詳細\w{0,8}|詳しく\w{0,6}|"
    r"(?:カート|かご|カゴ|買い?物かご|お気に入り)(?:[にへを]\w{0,7})?|(?:今すぐ|ご)?(?:購入|注文)\w{0,5}|"
    r"の\w{2,5}|もっと見る|こちら|拡大\w{0,4}|数量|個|税込み?|税抜き?|税別|円|(?:商品)?(?:画像|写真)|"
    r"レビュー.{0,10}|(?:(?:read|write|see|all|an?|\d+|customer|user|product) )*reviews?(?:\W+\d+)?|"
    r"compare (?:prices?|at|\d).*|(?:usually )?ships (?:in|within) .*|"
    rf"(?:\w+ ?)?(?:{cues.PRICE_WORD})(?:\W+税\w+)?|from|each|qty|quantity)\W*",
    re.IGNORECASE,
)
_TRAILING_BADGE = re.compile(
    r"[\[【(（](?i:new|sold ?out|売り?切れ?|品切れ?|完売|在庫切れ)!*[\]】)）]$|SOLD ?OUT$|NEW!+$"
)
NAME_CAPTION = (
    r"商品名|品名|製品名|書名|書籍名|名称|タイトル|品目|銘柄|メニュー|(?:product|item)(?: name)?|name|title"
)
_LEAD = re.compile(
    rf"(?:(?:[・●○■□◆◇▼▶★☆•*]|\d{{1,4}}[.)．] |第?\d{{1,3}}位(?![置相牌])|"
    rf"[\[【]?(?:{NAME_CAPTION}) ?[:：\]】]|"
    r"[\[【(（](?:new|sale|sold ?out|pr|ad)!*[\]】)）]|(?-i:SOLD ?OUT|NEW!+)) ?)+",
    re.IGNORECASE,
)
_CAPTIONED = re.compile(r"[^:：]{1,14}[:：](?:\s|$)|[^:：\x00-\x7f]{1,6}[:：]|by |(?:sold|ships?) ")
_FIGURES = re.compile(
    r"[\W\d]*(?:%|％|% ?off|件|個|点|位|pt|ポイント|倍|reviews?|ratings?|stars?|avis|g|kg|ml|cm|"
    r"mm)?[\W\d]*|.{0,6}\d{4}[年/.-]\d\d?[月/.-]\d\d?.{0,6}|.*out of \d stars.*|5つ星.*|"
    r"(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: \d\d?)?,? \d{4}",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Z]{0,6}[-_.#]?\d[\dA-Z_./-]*|(?:No|SKU|ISBN|JAN|(?i:(?:item|part|model|cat)\W*(?:#|no\b)))\W*[\w-]+"
)
_SENTENCE = re.compile(
    r"[。．](?!\d)|(?:です|ます|ません|ください|下さい)[!！♪]*$|[a-z]{2}\.(?: [A-Z]|$)|^※|[著編訳]$"
)
_WEAK_SEPARATORS = re.compile(r"(?<=.{4})(?: [-–—/] | by |\. |; |[。／　])")
_LONGEST_BARE_NAME = 70
_MEASURES = re.compile(r"\d ?(?:×|x) ?\D{0,3}\d.*(?:mm|cm|㎜|㎝)")
_BOOK = re.compile(r"『([^』]{2,60})』(?=.{0,30}[著編訳年])")
_QUOTED = re.compile(r"\s*[「『“]([^」』”]{2,60})[」』”]\s")
_SEPARATORS = re.compile(r"\s[~|]\s")
_WORD_GAP = re.compile(r"\W+")


def text_of(phrase: Phrase) -> str:
    if not phrase.style.picture:
        return phrase.text
    picture = phrase.run.element
    titled = picture.attr("alt") or picture.closest("img[title], a[title], a[aria-label]") or ""
    return titled if isinstance(titled, str) else titled.attr("title") or titled.attr("aria-label") or ""


def name_in(phrase: Phrase, has_price: bool = False) -> str:
    return tidy(_without_price(phrase.text) if has_price else text_of(phrase))


def tidy(text: str) -> str:
    """Less what is no part of a name: a bullet, a serial number, a caption, a badge."""
    text = " ".join(text.split())
    if lead := _LEAD.match(text):
        text = text[lead.end() :]
    if text[-1:] in "]】)）T!" and (badge := _TRAILING_BADGE.search(text, max(0, len(text) - 12))):
        text = text[: badge.start()].rstrip()
    return text


def _without_price(text: str) -> str:
    spots = spots_in(text) or spots_in(text, unsigned=True)
    if not spots:
        return _without_note(text)
    first = len(spots) - 1
    while first and (not spots[first].kind or spots[first].start - spots[first - 1].end < 12):
        first -= 1
    before = text[: spots[first].start]
    tail = max(0, len(before) - cues.REACH)
    caption = cues.CAPTION.search(narrowed(before), tail)
    name = before[: caption.start()] if caption else before
    if not name.strip():
        name = re.sub(r"^(?:\s*[(（][^()（）]*[)）])?[\s:：/|…・-]*", "", text[spots[-1].end :])
    name = _SEPARATORS.split(name)[0]
    if book := _BOOK.search(name):
        return book[1]
    if len(name) < _LONGEST_BARE_NAME and "。" not in name:
        return name
    quoted = _QUOTED.match(name)
    return quoted[1] if quoted else _WEAK_SEPARATORS.split(name)[0]


def _without_note(text: str) -> str:
    """Less the sold-out note that ends it."""
    starts = [0, *(gap.end() for gap in _WORD_GAP.finditer(text))]
    start = next((at for at in reversed(starts) if availability_in(text[at:]) == "out_of_stock"), None)
    return text if start is None else text[:start].rstrip(" \u3000:：-–…・/([（【")


@lru_cache(maxsize=4096)
def may_be_a_name(text: str) -> bool:
    """As opposed to figures, a badge or the words on a button."""
    return bool(text) and not (_FIGURES.fullmatch(text[:40]) or _CONTROL.fullmatch(text[:60]))


def is_a_remark(text: str) -> bool:
    """A caption such as "Description:", or a footnote."""
    return text.endswith((":", "：")) or text.startswith("※")


def wording_features(text: str) -> Features:
    width = len(text) if text.isascii() else 1.8 * len(text)
    return {
        "length": min(width, 24) / 24,
        "short": max(0, 1 - width / 10),
        "long": min(1, max(0, width - 70) / 200),
        "a sentence": bool(_SENTENCE.search(text)),
        "has a caption": bool(_CAPTIONED.match(text)),
        "a remark": is_a_remark(text),
        "a code": all(map(_CODE.fullmatch, text.strip(", ").split(", "))),
        "a list": text.count(", ") + text.count("、") > 2,
        "measures": bool(_MEASURES.search(text[:30])),
        "about stock": len(text) < 16 and bool(availability_in(text)),
    }

"""The evidence that a phrase is a product's name."""

import re
from dataclasses import dataclass
from functools import lru_cache

from sigcrawl.miner.phrases import Phrase
from sigcrawl.miner.typesetting import Setting
from sigcrawl.offers.prices import cues, money
from sigcrawl.offers.stock import availability_in
from sigcrawl.page import Element, Path
from sigcrawl.text import fold

_NAME_CLASS = re.compile(
    r"name|title|ttl|headline|heading|(?<![a-z])(?:tit|nom|nome|naam|titel|titre)(?![a-z])"
)
_OTHER_CLASS = re.compile(
    r"brand|vendor|maker|manufactur|author|seller|merchant|(?:shop|store)[-_]?name|categ|"
    r"(?<![a-z])cat(?![a-z])|desc|summary|comment|catch|copy|expl|review|rating|(?<![a-z])star|stock|"
    r"badge|ribbon|(?<![a-z])tags?(?![a-z])|button|btn|cart|wish|compare|sku|code|date|deliver|shipping|"
    r"price|point|swatch|sr-only|hidden|sub[-_]?title"
)
_OTHERS_NAME = re.compile(r"(?:shop|store|seller|merchant|vendor|author)[-_]?name")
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
_NAME_CAPTION = (
    r"商品名|品名|製品名|書名|書籍名|名称|タイトル|品目|銘柄|メニュー|(?:product|item)(?: name)?|name|title"
)
_LEAD = re.compile(
    rf"(?:(?:[・●○■□◆◇▼▶★☆•*]|\d{{1,4}}[.)．] |[\[【]?(?:{_NAME_CAPTION}) ?[:：\]】]|"
    r"[\[【(（](?:new|sale|sold ?out)!*[\]】)）]|(?-i:SOLD ?OUT|NEW!+)) ?)+",
    re.IGNORECASE,
)
_LONE_NAME_CAPTION = re.compile(rf"\W*(?:{_NAME_CAPTION})\W*", re.IGNORECASE)
_NAME_HEADING = re.compile(
    rf"\W*(?:{_NAME_CAPTION}|商品|製品|description)(?:\W(?!\W*(?:no|num|code|id|$)).*)?", re.IGNORECASE
)
_OTHER_HEADING = re.compile(
    r"#|番|コード|型式|メーカー|ブランド|著者|出版|備考|説明|内容|仕様|サイズ|在庫|分類|カテゴリ|日|"
    r"\b(?:no|code|sku|isbn|jan|model|brand|maker|manufacturer|author|notes?|size|stock|category)\b",
    re.IGNORECASE,
)
_CAPTIONED = re.compile(r"[^:：]{1,14}[:：](?:\s|$)|[^:：\x00-\x7f]{1,6}[:：]|by |(?:sold|ships?) ")
_FIGURES = re.compile(
    r"[\W\d]*(?:%|％|% ?off|件|個|点|位|pt|ポイント|倍|reviews?|ratings?|stars?|avis|g|kg|ml|cm|"
    r"mm)?[\W\d]*|.{0,6}\d{4}[年/.-]\d\d?[月/.-]\d\d?.{0,6}|.*out of \d stars.*|5つ星.*",
    re.IGNORECASE,
)
_CODE = re.compile(
    r"[A-Z]{0,6}[-_.#]?\d[\dA-Z_./-]*|(?:No|SKU|ISBN|JAN|(?i:(?:item|part|model|cat)\W*(?:#|no\b)))\W*[\w-]+"
)
_SENTENCE = re.compile(
    r"[。．](?!\d)|(?:です|ます|ません|ください|下さい)[!！♪]*$|[a-z]{2}\.(?: [A-Z]|$)|^※|[著編訳]$"
)
_CLAUSE = re.compile(
    r"https?://|www\.|[ぁ-ん][，、].*[はがをにでて]$|[一-龥](?:は|が|を|には|では|として|わらず)$"
)
_WEAK_SEPARATORS = re.compile(r"(?<=.{4})(?: [-–—/] | by |\. |; |[。／　])")
_LONGEST_BARE_NAME = 70
_ABOUT_OTHERS = re.compile(
    r"(?<![a-z])(?:author|artist|seller|dealer|merchant|vendor|brand|maker|manufacturer|publisher|circle|"
    r"review)(?:s|page|_?id)?(?![a-z])(?!.*/[\w-]{12})",
    re.IGNORECASE,
)
_DIGITS = re.compile(r"\d+")
_SURNAME_FIRST = re.compile(r"[A-Z][A-Za-z'-]+, [A-Z][a-z]*\.?(?: ?[A-Z]\.?){0,2}[.:,]?")
_LARGE_TYPE = "big, font:is([size='4'], [size='5'], [size='6'], [size='+1'], [size='+2'])"
_PUFF = re.compile(r"[!！♪☆★]+$")
_MEASURES = re.compile(r"\d ?(?:×|x) ?\D{0,3}\d.*(?:mm|cm|㎜|㎝)")
_BOOK = re.compile(r"『([^』]{2,60})』(?=.{0,30}[著編訳年])")
_QUOTED = re.compile(r"\s*[「『“]([^」』”]{2,60})[」』”]\s")
_SEPARATORS = re.compile(r"\s[~|]\s")
_WORD_GAP = re.compile(r"\W+")


NOT_A_NAME = -9.0


@dataclass(frozen=True, slots=True)
class Witnesses:
    """What else in a record, or on its page, may vouch for a name."""

    picture_texts: list[str]  # folded
    picture_links: set[str]
    marked_up: frozenset[str]  # the folded names in the page's JSON-LD
    headings: dict[Element, str]
    has_a_matching_link: bool  # some words lead where the picture does
    price_line: int
    longest_linked: Phrase | None


def text_of(phrase: Phrase) -> str:
    if not phrase.setting.picture:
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
    if badge := _TRAILING_BADGE.search(text, max(0, len(text) - 12)):
        text = text[: badge.start()].rstrip()
    return text


def _without_price(text: str) -> str:
    spots = money.spots(text) or money.spots(text, unsigned=True)
    if not spots:
        return _without_note(text)
    first = len(spots) - 1
    while first and (not spots[first].kind or spots[first].start - spots[first - 1].end < 12):
        first -= 1
    before = text[: spots[first].start]
    tail = max(0, len(before) - cues.REACH)
    caption = cues.CAPTION.search(money.narrowed(before), tail)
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


def setting_evidence(setting: Setting, path: Path) -> float:
    """From tags and classes, and so the same for every phrase on a path."""
    if setting.picture:
        return -1.0
    score = 1.5 * setting.link + 1.8 * setting.heading + 0.9 * setting.bold - 3 * path.struck
    score += 0.7 * (path.tag in ("i", "cite"))
    step: Path | None = path
    for weight in (2.0, 2.0, 1.5, 0.7):
        if step is None:
            break
        if step.tag in ("button", "label", "time"):
            return score - 2
        if said := _class_evidence(step.classes):
            return score + weight * said
        step = step.parent
    return score


@lru_cache(maxsize=2048)
def _class_evidence(classes: str) -> float:
    # In `block__element`, only the element says what the text is.
    names = " ".join(name.rpartition("__")[2] for name in classes.lower().split())
    if _OTHERS_NAME.search(names):
        return -0.8
    named, other = bool(_NAME_CLASS.search(names)), bool(_OTHER_CLASS.search(names))
    return -0.2 if named and other else named - 0.6 * other


@lru_cache(maxsize=4096)
def wording_evidence(name: str) -> float:
    if not name or _FIGURES.fullmatch(name[:40]) or _CONTROL.fullmatch(name[:60]):
        return NOT_A_NAME
    width = len(name) if name.isascii() else 1.8 * len(name)
    return (
        min(width, 24) / 16
        - 1.5 * (len(name) < 2)
        - 1.0 * (width > 260)
        - 1.5 * bool(_SENTENCE.search(name))
        - 4.0 * bool(_CLAUSE.search(name[-60:]))
        - 1.5 * bool(_CAPTIONED.match(name))
        - 3.0 * is_a_remark(name)
        - 1.5 * bool(_SURNAME_FIRST.fullmatch(name))
        - 2.8 * bool(_CODE.fullmatch(name))
        - 1.2 * bool(_PUFF.search(name[-3:]))
        - 0.8 * (name.count(", ") + name.count("、") > 2)
        - 0.8 * bool(_MEASURES.search(name[:30]))
        - 3.0 * bool(len(name) < 16 and availability_in(name))
    )


def is_a_remark(text: str) -> bool:
    """A caption such as "Description:", or a footnote."""
    return text.endswith((":", "：")) or text.startswith("※")


def witness_evidence(name: str, phrase: Phrase, witnesses: Witnesses) -> float:
    if phrase.setting.picture:
        return 0.0
    element, folded = phrase.run.element, fold(name)
    score = 0.4 * (phrase.line <= witnesses.price_line) + 2.0 * (folded in witnesses.marked_up)
    score += 0.6 * (phrase is witnesses.longest_linked and len(name) < 50)
    if any(_agree(folded, text) for text in witnesses.picture_texts):
        score += 2.0
    if phrase.setting.link and (link := element.closest("a[href]")):
        score += _link_evidence(link.attr("href") or "", witnesses)
    if not (phrase.setting.link or phrase.setting.heading):
        score += 1.2 * bool(element.closest(_LARGE_TYPE))
        score -= 0.8 * (len(name) > _LONGEST_BARE_NAME and not phrase.setting.bold)
    if element.closest("[itemprop]") is element.closest("[itemprop=name]") is not None:
        score += 1.5
    if witnesses.headings and (heading := witnesses.headings.get(element.closest("td, th") or element)):
        score += 3.0 if _NAME_HEADING.fullmatch(heading) else -1.5 * bool(_OTHER_HEADING.search(heading))
    return score


def _link_evidence(href: str, witnesses: Witnesses) -> float:
    """A name leads where its picture does, and not to a maker's, a seller's or a reviewer's page."""
    picture_links = witnesses.picture_links
    if href in picture_links:
        return 1.0
    kind = _kind_of_page(href)
    if any(_kind_of_page(other) == kind for other in picture_links):
        return 0.0
    return (
        -3.0 * bool(_ABOUT_OTHERS.search(href[:100]))
        - 1.5 * bool(picture_links)
        - 1.5 * witnesses.has_a_matching_link
    )


def _kind_of_page(href: str) -> str:
    return _DIGITS.sub("", href.partition("?")[0].partition("#")[0].partition("/ref=")[0][:60])


def caption_evidence(before: Phrase | None, phrase: Phrase) -> float:
    """From a caption that leads the phrase or stands just before it: "Title:" or "Maker:"."""
    if (lead := _LEAD.match(phrase.text.lstrip())) and re.search(_NAME_CAPTION, lead[0], re.IGNORECASE):
        return 3
    caption = before.text.strip() if before and len(before.text) < 24 else ""
    if _LONE_NAME_CAPTION.fullmatch(caption):
        return 3
    return -2 * (caption.endswith((":", "：")) or caption == "by")


def _agree(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return short in long and 2 * len(short) >= len(long) > 0

"""What tags, classes and words say of a part of a page."""

import re
from enum import IntEnum
from functools import lru_cache

from sigcrawl.page import Element


class Placement(IntEnum):
    """Where records stand, from the likeliest place for the listing to the least likely."""

    MAIN = 1
    UNMARKED = 2
    FEES = 3  # under a heading about postage or payment
    SHOWCASE = 4  # new arrivals, picks or what is hidden: the listing only where the page has no other
    ASIDE = 5  # by its tags or classes
    SUGGESTED = 6  # by its heading

    @property
    def is_marked(self) -> bool:
        return self >= Placement.SHOWCASE

    def joined(self, other: "Placement") -> "Placement":
        """A mark against a part outweighs one for it."""
        worse = max(self, other)
        return min(self, other) if worse is Placement.UNMARKED else worse


MOST_IN_A_SIDE_BAR = 10
MOST_SUGGESTIONS = 20
FRAME_TAGS = frozenset(("aside", "nav", "header", "footer"))
_FRAME = re.compile(
    r"side[-_]?(?:bar|nav|menu|col|box|area|block|content)|mini[-_]?(?:cart|basket)|"
    r"(?<![a-z])(?:side|aside|footer|header|navi?|drawer|modal|popup|dropdown|secondary|breadcrumbs?|"
    r"(?:mega|global|sub|main|top|g)[-_]?(?:menu|navi?))(?![a-z])|"
    r"(?:left|right)[-_]?(?:col|nav|menu|bar)|col(?:umn)?[-_]?(?:left|right)"
)
# A class that tells of a state, a colour or a product's tags names no part.
_NAMES_NO_PART = re.compile(
    r"(?<![a-z])(?:has|with|no|without|is|layout|fixed|sticky|under|after|cat|category|tag|sort|order|bg|"
    r"text|color)[-_]|[\[(]"
)
_SIDE_BAR = re.compile(r"side|secondary|foot|menu", re.IGNORECASE)
_SUGGESTED = re.compile(
    r"recomm?end|(?<![a-z])reco(?![a-z])|osusume|rank(?:ing)?(?![a-z])|related|relation|up[-_]?sell|"
    r"cross[-_]?sell|recent|viewed|history|best[-_]?sell|popular|similar|also[-_]?(?:like|bought)|"
    r"suggest|top[-_]?(?:sell|rated)|carousel|slider|swiper|slick"
)
_SHOWCASE = re.compile(r"pick[-_]?up|featured|new[-_]?(?:item|arrival|product)|promo")
_MAIN = re.compile(r"(?<![a-z])(?:main|primary|results?)(?![a-z])|main(?:content|col|area)|searchresult")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")

_WORDS = {
    Placement.MAIN: r"検索結果|(?:商品|製品)(?:一覧|リスト)|\d\s?件|\bresults?\b|\d+ (?:products|items)",
    Placement.SUGGESTED: (
        r"(?:おすすめ|オススメ|お[勧薦奨]め|人気|売れ筋|売れてい?る|注目)(?!順|度)|ランキング|"
        r"ベスト\s?(?:\d|セラー)|関連(?:商品|する|アイテム)|閲覧|履歴|最近(?:見|チェック|ご覧)|"
        r"チェックした|こちらも|こんな商品|[あ合]わせて|一緒に|いかが|[見買]た人|カートの中|推荐|热卖|"
        r"recommend|related (?!search|categ)|\branking|best ?sell|top (?:\d|sell|rated|pick)|popular|"
        r"trending|recently|you (?:may|might)|also (?:like|bought|viewed|purchased)|similar|"
        r"customers who|sponsored (?:products|items)|(?:your|shopping) (?:cart|basket)|empfehl|beliebt|"
        r"zuletzt|meilleures ventes|aimerez|m[aá]i?s vendidos|relacionados"
    ),
    Placement.SHOWCASE: (
        r"(?:新着|新商品|新入荷)(?!順)|ピックアップ|特集|pick ?up|featured|"
        r"new (?:arrivals?|products?|items?)|specials|what's new"
    ),
    Placement.FEES: (
        r"送料(?!無料|込)|配送|支払|手数料|利用(?:ガイド|案内|規約)|買い?物(?:ガイド|方法)|特定商|"
        r"よくある|Q&A|会社概要|問い?合わ?せ|ショッピングカート|カートの中|買い?物かご|ログイン|会員登録|"
        r"\b(?:(?<!free )(?:shipping|delivery)|payment|faq|(?<!self.)help|terms|returns|"
        r"contact(?! lens)|about us|"
        r"policy|sign in|log ?in|(?:your|shopping) (?:cart|basket))\b"
    ),
}
WORDS = {placement: re.compile(words, re.IGNORECASE) for placement, words in _WORDS.items()}


def is_named_for_the_frame(element: Element) -> bool:
    """The frame is what stands around the content on every page: header, menus, side bars, footer."""
    return element.tag in FRAME_TAGS or _names_say(element.attr("class"), element.attr("id"))[0]


def is_plainly_a_frame(element: Element) -> bool:
    """By its id or its first class. A card's further classes may name anything."""
    first = (element.attr("class") or "").partition(" ")[0]
    return _names_say(first if _SIDE_BAR.search(first) else None, element.attr("id"))[0]


def is_named_a_side_bar(element: Element) -> bool:
    """Other names of the frame, such as "right-col" or "header-wrap", are often given to the content too."""
    return bool(_SIDE_BAR.search(f"{element.attr('class')} {element.attr('id')}"))


def named_placement(element: Element) -> Placement:
    _, placement = _names_say(element.attr("class"), element.attr("id"))
    return Placement.MAIN if element.tag == "main" else placement


@lru_cache(maxsize=2048)
def _names_say(classes: str | None, identifier: str | None) -> tuple[bool, Placement]:
    words = _CAMEL_HUMP.sub("-", f"{classes or ''} {identifier or ''}").lower().split()
    names = " ".join(word for word in words if not _NAMES_NO_PART.search(word))
    topics = ((_SUGGESTED, Placement.ASIDE), (_SHOWCASE, Placement.SHOWCASE), (_MAIN, Placement.MAIN))
    topic = next((placement for pattern, placement in topics if pattern.search(names)), Placement.UNMARKED)
    return bool(_FRAME.search(names)), topic


def size(element: Element) -> int:
    return sum(map(len, element.stripped_strings))

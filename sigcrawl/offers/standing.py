"""Whether a part of a page is its main content, or a side bar, a ranking or a recommendation."""

import re
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice, pairwise

from sigcrawl.miner.records import Layout, children
from sigcrawl.miner.regions import Anchors, Region
from sigcrawl.miner.typesetting import HEADINGS
from sigcrawl.offers.paging import next_page
from sigcrawl.page import Element, Page
from sigcrawl.text import fold


class Standing(Enum):
    """Each with the weight that it gives to the records there."""

    MAIN = 1.0
    UNMARKED = 0.6
    FEES = 0.5  # under a heading about postage or payment
    SHOWCASE = 0.2  # new arrivals or picks: the listing only where the page has no other
    ASIDE = 0.05  # by its tags or classes
    SUGGESTED = 0.04  # by its heading


_FRAME_TAGS = frozenset(("aside", "nav", "header", "footer"))
_FRAME = re.compile(
    r"side[-_]?(?:bar|nav|menu|col|box|area|block|content)|(?<![a-z])(?:side|aside|footer|header|nav|navi|drawer|"
    r"modal|popup|dropdown|secondary|breadcrumbs?)(?![a-z])|(?:mega|global|sub|main|top|g)[-_]?(?:menu|navi?)(?![a-z])|mini[-_]?(?:cart|basket)|"
    r"(?:left|right)[-_]?(?:col|nav|menu|bar)|col(?:umn)?[-_]?(?:left|right)"
)
_FRAME_STATE = re.compile(
    r"(?<![a-z])(?:has|with|no|without|is|layout|fixed|sticky|under|after|cat|category|tag|sort|order)[-_]"
)
_SUGGESTED = re.compile(
    r"recomm?end|(?<![a-z])reco(?![a-z])|osusume|rank(?:ing)?(?![a-z])|related|relation|up[-_]?sell|cross[-_]?sell|"
    r"recent|viewed|history|best[-_]?sell|popular|similar|also[-_]?(?:like|bought)|suggest|top[-_]?(?:sell|rated|hit)|"
    r"carousel|slider|swiper|slick"
)
_SHOWCASE = re.compile(r"pick[-_]?up|featured|new[-_]?(?:item|arrival|product)|promo")
_MAIN = re.compile(r"(?<![a-z])(?:main|primary|results?)(?![a-z])|main(?:content|col|area)|searchresult")
_CONTENT = re.compile(r"main|content|cent(?:er|re)|primary", re.IGNORECASE)
_SUGGESTED_WORDS = re.compile(
    r"(?:おすすめ|オススメ|お[勧薦奨]め|人気|売れ筋|売れてい?る|注目)(?!順|度)|ランキング|ベスト\s?(?:\d|セラー)|関連(?:商品|する|アイテム)|閲覧|履歴|"
    r"最近(?:見|チェック|ご覧)|チェックした|こちらも|こんな商品|[あ合]わせて|一緒に|いかが|[見買]た人|カートの中|推荐|热卖|"
    r"recommend|related (?!search|categ)|\branking|best ?sell|top (?:\d|sell|rated|pick)|popular|trending|recently|"
    r"you (?:may|might)|also (?:like|bought|viewed|purchased)|similar|customers who|sponsored (?:products|items)|(?:your|shopping) (?:cart|basket)|"
    r"empfehl|beliebt|zuletzt|meilleures ventes|aimerez|m[aá]i?s vendidos|relacionados",
    re.IGNORECASE,
)
_SHOWCASE_WORDS = re.compile(
    r"(?:新着|新商品|新入荷)(?!順)|ピックアップ|特集|pick ?up|featured|new (?:arrivals?|products?|items?)|specials|what's new",
    re.IGNORECASE,
)
_MAIN_WORDS = re.compile(
    r"検索結果|(?:商品|製品)(?:一覧|リスト)|\d\s?件|\bresults?\b|\d+ (?:products|items)", re.IGNORECASE
)
_GUIDE_WORDS = re.compile(
    r"送料(?!無料|込)|配送|支払|手数料|利用(?:ガイド|案内|規約)|買い?物(?:ガイド|方法)|特定商|よくある|Q&A|会社概要|問い?合わ?せ|"
    r"ショッピングカート|カートの中|買い?物かご|ログイン|会員登録|"
    r"\b(?:(?<!free )(?:shipping|delivery)|payment|faq|help|terms|returns|contact(?! lens)|about us|policy|sign in|log ?in|(?:your|shopping) (?:cart|basket))\b",
    re.IGNORECASE,
)
_SORTING = re.compile(r"順|並び?べ?替|\bsort|\border\b|\bfilter|キーワード|ワード", re.IGNORECASE)
_MINOR_HEADINGS = HEADINGS - {"h1", "h2"}
_HEADING = ", ".join(sorted(HEADINGS))
_HEADING_WORDS = (
    (_MAIN_WORDS, Standing.MAIN),
    (_SUGGESTED_WORDS, Standing.SUGGESTED),
    (_SHOWCASE_WORDS, Standing.SHOWCASE),
    (_GUIDE_WORDS, Standing.FEES),
)

_AFTER_A_HEADING = f":scope > :is({_HEADING}) + *"
_OVERLAY = (
    "aside, footer, dialog, [role=dialog], [hidden], div[class*=modal], div[class*=drawer], div[class*=popup]"
)
_OUT_OF_SIGHT = "[hidden], [style*='display:none'], [style*='display: none']"
_GRID_COLUMN = re.compile(r"\b(?:col-(?:md-|lg-|xl-|sm-)?|span-?|grid_|large-)(\d\d?)\b")
_MAIN_PART = "main, [role=main], #main"
_TITLE_BREAK = re.compile(r"\s[-–/]\s|[|｜:：>＞]")
_RANKING = re.compile(r"ランキング|売れ筋|ranking|best ?sell|top \d", re.IGNORECASE)
_LONGEST_HEADING = 50

_SIBLINGS = 6
_MOST_OF_THE_PAGE = 0.7


class Standings:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self._page = page
        self._anchors = anchors
        self._by_name: dict[Element, Standing] = {page.root: Standing.UNMARKED}
        self._by_heading: dict[Element, Standing | None] = {page.root: None}

    def of(self, row: Element, alone: bool) -> Standing:
        """Among other rows, a row's own classes (such as "featured") say nothing of the list."""
        named = self._named(row if alone else self._parent(row))
        return both(named, self._headed(row) or Standing.UNMARKED)

    def sort(self, region: Region, layout: Layout) -> dict[Standing, list[Element]]:
        """A region's rows by their standing, in page order."""
        placed: list[tuple[Standing, list[Element]]] = []
        for parent, rows in region.blocks.items():
            headed = set(parent.select(_AFTER_A_HEADING)) if layout is Layout.ELEMENTS else ()
            starts = [0, *(at for at, row in enumerate(rows) if at and row in headed)] if headed else [0]
            alone = len(region.rows) == 1 or rows[0] is parent
            placed += [(self.of(rows[at], alone), rows[at:end]) for at, end in pairwise([*starts, len(rows)])]
        # Later sections of the main content have headings of their own, which mark nothing.
        has_main = any(standing is Standing.MAIN for standing, _ in placed)
        parts: dict[Standing, list[Element]] = {}
        for standing, rows in placed:
            parts.setdefault(
                Standing.MAIN if has_main and standing is Standing.UNMARKED else standing, []
            ).extend(rows)
        return parts

    def may_stand_alone(self, name: Element, price: Element) -> bool:
        """Whether a lone name and price are a product, and not a page's heading or a side bar's first entry."""
        heading = name.closest(_HEADING)
        if (
            heading
            and not heading.select_one("a")
            and self.heading_says(heading) not in (None, Standing.UNMARKED)
        ):
            return False
        # A card may have a header of its own.
        headers = (field.closest(":is(article, li, main) :is(header, footer)") for field in (name, price))
        fields = (
            self._parent(header) if header else field
            for header, field in zip(headers, (name, price), strict=True)
        )
        return all(self._named(field) is not Standing.ASIDE for field in fields)

    def share_of(self, elements: list[Element]) -> float:
        return sum(map(_size, elements)) / self.page_size

    def heading_says(self, element: Element) -> Standing | None:
        """What an element says of those after it, if it is a heading or holds little but one."""
        heading = element if element.tag in HEADINGS else element.select_one(_HEADING)
        words = _short_text(heading or element, _LONGEST_HEADING)
        if element.tag in ("aside", "nav", "footer"):
            return None
        if not words:
            return _picture_says(element)
        controls = len(element.find_all(["a", "select", "button", "input"], limit=3)) + (element.tag == "a")
        if heading and self._is_the_subject(heading, words):
            return Standing.MAIN
        is_a_row = not heading and len(list(islice(element.stripped_strings, 4))) > 3
        if controls > (2 if heading else 0) or is_a_row or _SORTING.search(words):
            return None
        for pattern, standing in _HEADING_WORDS:
            if pattern.search(words) and (heading or standing is not Standing.FEES):
                return Standing.MAIN if self._is_the_subject(element, words) else standing
        return Standing.UNMARKED if heading else None

    def _is_the_subject(self, heading: Element, words: str) -> bool:
        """Whether it says what the whole page is about: a ranking's own page lists a ranking."""
        if heading.select_one("a") or heading.closest("a"):
            return False
        return heading is self._last_title or (len(words) > 1 and fold(words) in self._title_parts)

    def _parent(self, element: Element) -> Element:
        parent = element.parent
        return parent if isinstance(parent, Element) and element is not self._page.root else self._page.root

    def _named(self, element: Element) -> Standing:
        if element not in self._by_name:
            self._by_name[element] = both(self._named(self._parent(element)), self._own_name(element))
        return self._by_name[element]

    def _own_name(self, element: Element) -> Standing:
        frame, topic = _names_say(element.tag, element.attr("class"), element.attr("id"))
        if (frame and not self._holds_the_content(element)) or _is_a_narrow_column(element):
            return Standing.ASIDE
        if topic.value > Standing.SHOWCASE.value and element.matches(_OUT_OF_SIGHT):
            return Standing.SHOWCASE
        if topic in (Standing.ASIDE, Standing.SHOWCASE) and (
            element.select_one("main, h1")
            or (topic is Standing.ASIDE and _SUGGESTED_WORDS.search(self._heading))
        ):
            return Standing.UNMARKED
        return topic

    def _holds_the_content(self, element: Element) -> bool:
        """A wrapper may be named for the frame around it, and the right-hand column may be the main one."""
        if main := self._main:
            if element in main.ancestors:
                return True
            if main not in element.ancestors:
                return False
        if self.share_of([element]) > _MOST_OF_THE_PAGE:
            return True
        if element.tag in _FRAME_TAGS:
            return False
        if (title := self._last_title) and not title.select_one("a, img") and element in title.ancestors:
            return True
        others = [other for other in children(self._parent(element)) if other is not element]
        return all(
            _size(other) < _size(element)
            and not _CONTENT.search(f"{other.tag} {other.attr('class')} {other.attr('id')}")
            for other in others
            if other.tag not in ("script", "style")
        ) and bool(others)

    def _headed(self, element: Element) -> Standing | None:
        """The nearest heading before the element speaks for it."""
        if element not in self._by_heading:
            said = None
            for sibling in _before(element):
                if sibling in self._anchors.branches and sibling.tag not in HEADINGS:
                    self._by_heading[element] = said = self._by_heading.get(sibling, Standing.UNMARKED)
                    return said
                if said := self.heading_says(sibling):
                    if said is Standing.UNMARKED and sibling.tag in _MINOR_HEADINGS:
                        said = self._headed(self._parent(element))
                    break
            self._by_heading[element] = said or self._headed(self._parent(element))
        return self._by_heading[element]

    @cached_property
    def guide_subject(self) -> str:
        """The page's subject, if that is postage, payment, the cart or the like."""
        subjects = _TITLE_BREAK.split(self._page.title)[0], self._heading
        guides = (subject for subject in subjects if _GUIDE_WORDS.search(subject))
        return next(
            (subject for subject in guides if not re.search("価格|商品|[Pp]rice|[Pp]roduct", subject)), ""
        )

    def may_be_mismarked(self, rows: list[Element], standing: Standing) -> bool:
        """Whether records that are marked as a side bar or a ranking are what the page is for."""
        main = self._main
        if main and main not in rows[0].ancestors:
            return False
        if next_page(self._page) or _RANKING.search(self._page.title):
            return True
        return self.share_of(rows) > (0.3 if standing is Standing.ASIDE else 0.6)

    @cached_property
    def page_size(self) -> int:
        unseen = self._page.root.select("script, style")
        return max(1, _size(self._page.root) - sum(map(_size, unseen)))

    @cached_property
    def _main(self) -> Element | None:
        return self._page.root.select_one(_MAIN_PART)

    @cached_property
    def _last_title(self) -> Element | None:
        titles = [title for title in self._page.root.select("h1") if not title.closest(_OVERLAY)]
        return titles[-1] if 0 < len(titles) < 3 else None

    @cached_property
    def _heading(self) -> str:
        return _short_text(self._last_title, _LONGEST_HEADING) if self._last_title else ""

    @cached_property
    def _title_parts(self) -> set[str]:
        return {fold(part) for part in _TITLE_BREAK.split(self._page.title)} - {""}


def both(outer: Standing, inner: Standing) -> Standing:
    lesser = min(outer, inner, key=lambda standing: standing.value)
    return Standing.MAIN if lesser is Standing.UNMARKED and outer is not inner else lesser


@lru_cache(maxsize=2048)
def _names_say(tag: str, classes: str | None, identifier: str | None) -> tuple[bool, Standing]:
    """Whether these name a part of the page's frame, and what they say of its content."""
    words = re.sub("(?<=[a-z])(?=[A-Z])", "-", f"{classes or ''} {identifier or ''}").lower().split()
    names = " ".join(word for word in words if not _FRAME_STATE.search(word))
    frame = tag in _FRAME_TAGS or bool(_FRAME.search(names))
    if _SUGGESTED.search(names):
        return frame, Standing.ASIDE
    if _SHOWCASE.search(names):
        return frame, Standing.SHOWCASE
    return frame, Standing.MAIN if tag == "main" or _MAIN.search(names) else Standing.UNMARKED


def _before(element: Element) -> list[Element]:
    siblings = islice(element.previous_siblings, 3 * _SIBLINGS)
    return [node for node in siblings if type(node) is Element and node.tag not in ("script", "style")][
        :_SIBLINGS
    ]


def _is_a_narrow_column(element: Element) -> bool:
    """Whether it is a column of links beside one that is at least twice as wide."""
    width = _width(element)
    if (
        not 0 < width <= 0.25
        or len(element.find_all("a", limit=5)) < 5
        or not isinstance(element.parent, Element)
    ):
        return False
    others = [other for other in children(element.parent) if other is not element and other.select_one("a")]
    return any(_width(other) >= 2 * width or (not _width(other) and other.tag == "td") for other in others)


def _width(element: Element) -> float:
    """As a share of the page, where a table cell or a grid class states it; else 0."""
    if element.tag == "td":
        stated = re.fullmatch(r"([0-9]{1,4})(%)?(?:px)?", element.attr("width") or "")
        return int(stated[1]) / (100 if stated[2] else 800) if stated else 0
    classes = element.attr("class")
    return min(map(int, _GRID_COLUMN.findall(classes)), default=0) / 12 if classes else 0


def _picture_says(element: Element) -> Standing | None:
    """A heading drawn as a picture with no text may still be named for what it says."""
    pictures = [element] if element.tag == "img" else element.find_all("img", limit=2)
    if len(pictures) != 1 or pictures[0].closest("a") or next(iter(element.stripped_strings), None):
        return None
    file_name = (pictures[0].attr("src") or "").rpartition("/")[2]
    return Standing.ASIDE if _SUGGESTED.search(file_name.lower()) else None


def _short_text(element: Element, longest: int) -> str:
    """The element's text, or its picture's, if there is little."""
    text = " ".join(islice(element.stripped_strings, 12))
    if not text and (picture := element if element.tag == "img" else element.select_one("img[alt]")):
        text = picture.attr("alt") or ""
    return text if len(text) <= longest else ""


def _size(element: Element) -> int:
    return sum(map(len, element.stripped_strings))

"""Whether a part of a page is its main content, or a side bar, a ranking or a recommendation."""

import re
from enum import Enum
from functools import cached_property, lru_cache
from itertools import islice

from sigcrawl.miner.phrases import HEADINGS
from sigcrawl.miner.regions import Anchors
from sigcrawl.offers.emptiness import says_it_is_empty
from sigcrawl.page import Element, Page


class Standing(Enum):
    """Each with the weight that it gives to the records there."""

    MAIN = 1.0
    UNMARKED = 0.6
    SHOWCASE = 0.2  # new arrivals or a carousel: the listing only where the page has no other
    ASIDE = 0.05
    AFTER_NOTHING_FOUND = 0.0


_FRAME_TAGS = frozenset(("aside", "nav", "header", "footer"))
_FRAME = re.compile(
    r"side[-_]?(?:bar|nav|menu|col|box|area|block|content)|(?<![a-z])(?:side|aside|footer|header|nav|navi|drawer|"
    r"modal|popup|dropdown|secondary)(?![a-z])|mega[-_]?menu|mini[-_]?(?:cart|basket)|"
    r"(?:left|right)[-_]?(?:col|nav|menu|bar)|col(?:umn)?[-_]?(?:left|right)"
)
_FRAME_STATE = re.compile(r"(?<![a-z])(?:has|with|no|without|is|layout|fixed|sticky|under|after)[-_]")
_SUGGESTED = re.compile(
    r"recomm?end|(?<![a-z])reco(?![a-z])|osusume|rank(?:ing)?(?![a-z])|related|relation|up[-_]?sell|cross[-_]?sell|"
    r"recent|viewed|history|best[-_]?sell|popular|similar|also[-_]?(?:like|bought)|suggest|top[-_]?(?:sell|rated)"
)
_SHOWCASE = re.compile(
    r"carousel|slider|swiper|slick|pick[-_]?up|featured|new[-_]?(?:item|arrival|product)|promo"
)
_MAIN = re.compile(r"(?<![a-z])(?:main|primary|results?)(?![a-z])|main(?:content|col|area)|searchresult")
_SUGGESTED_WORDS = re.compile(
    r"(?:おすすめ|オススメ|お[勧薦奨]め|人気|売れ筋|売れてい?る|注目)(?!順|度)|ランキング|ベスト\s?(?:\d|セラー)|関連|閲覧|履歴|"
    r"最近(?:見|チェック|ご覧)|チェックした|こちらも|こんな商品|[あ合]わせて|一緒に|いかが|[見買]た人|カートの中|推荐|热卖|"
    r"recommend|related|\branking|best ?sell|top (?:\d|sell|rated|pick)|popular|trending|recently|"
    r"you (?:may|might)|also (?:like|bought|viewed)|similar|customers who|sponsored|(?:your|shopping) (?:cart|basket)|"
    r"empfehl|beliebt|zuletzt|meilleures ventes|aimerez|m[aá]i?s vendidos|relacionados",
    re.IGNORECASE,
)
_SHOWCASE_WORDS = re.compile(
    r"(?:新着|新商品|新入荷)(?!順)|ピックアップ|特集|pick ?up|featured|new (?:arrivals?|products?|items?)|specials|what's new",
    re.IGNORECASE,
)
_HEADING = ", ".join(sorted(HEADINGS))
_UNSHOWN = "script, style, template, [hidden], [style*=none], [class*=hid], .d-none, [aria-hidden=true], [v-if], [v-else]"
_LONGEST_HEADING = 50
_LONGEST_NOTICE = 300
_SIBLINGS = 6
_MOST_OF_THE_PAGE = 0.7


class Standings:
    def __init__(self, page: Page, anchors: Anchors) -> None:
        self._page = page
        self._anchors = anchors
        self._by_name: dict[Element, Standing] = {page.root: Standing.UNMARKED}
        self._by_heading: dict[Element, Standing | None] = {page.root: None}
        self._after_notice: dict[Element, bool] = {page.root: False}

    def of(self, row: Element, alone: bool) -> Standing:
        """Among other rows, a row's own classes (such as "featured") say nothing of the list."""
        if self._follows_notice(row):
            return Standing.AFTER_NOTHING_FOUND
        named = self._named(row if alone else self._parent(row))
        return _both(named, self._headed(row) or Standing.UNMARKED)

    def share_of(self, elements: list[Element]) -> float:
        return sum(map(_size, elements)) / self._page_size

    def heading_says(self, element: Element) -> Standing | None:
        """What an element says of those after it, if it is a heading."""
        words = _short_text(element, _LONGEST_HEADING)
        heading = element if element.tag in HEADINGS else element.select_one(_HEADING)
        if heading and not words:
            words = _short_text(heading, _LONGEST_HEADING) if element.tag not in _FRAME_TAGS else ""
            if not words or len(element.find_all("a", limit=4)) > 3:
                return None
        if not heading and (
            not words or element.select_one("a, select, button, input") or element.tag == "a"
        ):
            return None
        if heading and heading.tag == "h1" and heading is self._last_title:
            return Standing.MAIN
        for pattern, standing in ((_SUGGESTED_WORDS, Standing.ASIDE), (_SHOWCASE_WORDS, Standing.SHOWCASE)):
            if (found := pattern.search(words)) and found[0].lower() not in self._subject:
                return standing
        return Standing.UNMARKED if heading else None

    def _parent(self, element: Element) -> Element:
        parent = element.parent
        return parent if isinstance(parent, Element) and element is not self._page.root else self._page.root

    def _named(self, element: Element) -> Standing:
        if element not in self._by_name:
            self._by_name[element] = _both(self._named(self._parent(element)), self._own_name(element))
        return self._by_name[element]

    def _own_name(self, element: Element) -> Standing:
        frame, topic = _names_say(element.tag, element.attr("class"), element.attr("id"))
        if frame and not element.select_one("main") and self.share_of([element]) < _MOST_OF_THE_PAGE:
            return Standing.ASIDE
        if topic in (Standing.ASIDE, Standing.SHOWCASE) and (
            element.select_one("main, h1")
            or (topic is Standing.ASIDE and _SUGGESTED_WORDS.search(self._heading))
        ):
            return Standing.UNMARKED
        return topic

    def _headed(self, element: Element) -> Standing | None:
        """The nearest heading before the element speaks for it."""
        if element not in self._by_heading:
            said = None
            for sibling in _before(element):
                if sibling in self._anchors.branches and sibling.tag not in HEADINGS:
                    self._by_heading[element] = said = self._by_heading.get(sibling, Standing.UNMARKED)
                    return said
                if said := self.heading_says(sibling):
                    break
            self._by_heading[element] = said or self._headed(self._parent(element))
        return self._by_heading[element]

    def _follows_notice(self, element: Element) -> bool:
        if element not in self._after_notice:
            self._after_notice[element] = self._follows_notice(self._parent(element)) or any(
                sibling not in self._anchors.branches and _is_notice(sibling) for sibling in _before(element)
            )
        return self._after_notice[element]

    @cached_property
    def _page_size(self) -> int:
        unseen = self._page.root.select("script, style")
        return max(1, _size(self._page.root) - sum(map(_size, unseen)))

    @cached_property
    def _last_title(self) -> Element | None:
        titles = self._page.root.select("h1")
        return titles[-1] if 0 < len(titles) < 3 else None

    @cached_property
    def _heading(self) -> str:
        return _short_text(self._last_title, _LONGEST_HEADING) if self._last_title else ""

    @cached_property
    def _subject(self) -> str:
        """What the page says it is about: a ranking's own page lists a ranking."""
        title = re.split(r"\s[-–]\s|[|｜:：]", self._page.title)[0]
        return f"{self._heading} {title if len(title) < 20 else ''}".lower()


def _both(outer: Standing, inner: Standing) -> Standing:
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


def _is_notice(element: Element) -> bool:
    text = _short_text(element, _LONGEST_NOTICE)
    if not text or not says_it_is_empty(text) or element.matches(_UNSHOWN) or element.tag in _FRAME_TAGS:
        return False
    return not any(says_it_is_empty(unshown.text) for unshown in element.select(_UNSHOWN))


def _short_text(element: Element, longest: int) -> str:
    """The element's text, or its picture's, if there is little."""
    text = " ".join(islice(element.stripped_strings, 12))
    if not text and (picture := element if element.tag == "img" else element.select_one("img[alt]")):
        text = picture.attr("alt") or ""
    return text if len(text) <= longest else ""


def _size(element: Element) -> int:
    return sum(map(len, element.stripped_strings))

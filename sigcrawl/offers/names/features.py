"""The features by which a phrase is scored as a product's name, or as a further part of it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from sigcrawl.miner.phrases import Phrase
from sigcrawl.miner.styles import HIDDEN, nearest_classes
from sigcrawl.offers.actions import is_action
from sigcrawl.offers.listing.products import PricedRecord
from sigcrawl.offers.listing.rows import href_around, kind_of_address, leads_to_a_product
from sigcrawl.offers.names import wording
from sigcrawl.offers.names.wording import NAME_CAPTION
from sigcrawl.offers.prices.anchors import Prices
from sigcrawl.offers.scoring import Features
from sigcrawl.page import Path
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
_LONE_NAME_CAPTION = re.compile(rf"\W*(?:{NAME_CAPTION})\W*", re.IGNORECASE)
_NAME_HEADING = re.compile(
    rf"\W*(?:{NAME_CAPTION}|商品|製品|description)(?:\W(?!\W*(?:no|num|code|id|$)).*)?", re.IGNORECASE
)
_OTHER_HEADING = re.compile(
    r"#|番|コード|型式|メーカー|ブランド|著者|出版|備考|説明|内容|仕様|サイズ|在庫|分類|カテゴリ|日|"
    r"\b(?:no|code|sku|isbn|jan|model|brand|maker|manufacturer|author|notes?|size|stock|category)\b",
    re.IGNORECASE,
)
_ABOUT_OTHERS = re.compile(
    r"(?<![a-z])(?:author|artist|seller|dealer|merchant|vendor|brand|maker|manufacturer|publisher|circle|"
    r"review)(?:s|page|_?id)?(?![a-z])(?!.*/[\w-]{12})",
    re.IGNORECASE,
)
_LARGE_TYPE = "big, font:is([size='4'], [size='5'], [size='6'], [size='+1'], [size='+2'])"
_GLOSS = re.compile("[(（][ァ-ー・ ]+[)）]")  # how a brand in Latin letters is read
_WORD = re.compile("[a-z]{3,}")
_CLASS_REACH = (1, 1, 0.75, 0.35)  # how much a class counts, from the text's own element outwards
_LONGEST_COMPARED = 120


@dataclass(frozen=True, slots=True)
class NameContext:
    """What else in a record, or on its page, may repeat its name."""

    product: PricedRecord
    prices: Prices
    marked_up: frozenset[str]  # the folded names in the page's JSON-LD and microdata
    picture_texts: list[str]  # folded
    picture_links: set[str]
    link_words: set[str]
    has_a_matching_link: bool  # some words lead where the picture does
    longest_linked: Phrase | None

    @classmethod
    def of(cls, product: PricedRecord, prices: Prices, marked_up: frozenset[str]) -> "NameContext":
        pictures = [phrase.run.element for phrase in product.phrases if phrase.style.picture][:4]
        linked = [each for each in product.phrases if each.style.link and not each.style.picture]
        hrefs = {href for picture in pictures if (href := href_around(picture)) and leads_to_a_product(href)}
        alts = [alt[:_LONGEST_COMPARED] for picture in pictures if (alt := picture.attr("alt"))]
        return cls(
            product,
            prices,
            marked_up,
            [fold(text) for alt in alts for text in dict.fromkeys((alt, _GLOSS.sub("", alt)))],
            hrefs,
            {word for href in hrefs for word in _WORD.findall(href[:200].lower())},
            any(href_around(phrase.run.element) in hrefs for phrase in linked),
            max(
                (phrase for phrase in linked if phrase not in product.priced),
                key=lambda phrase: len(phrase.text),
                default=None,
            ),
        )


def name_features(phrase: Phrase, text: str, context: NameContext) -> Features:
    product, style, path, element = context.product, phrase.style, phrase.run.path, phrase.run.element
    at, is_text = product.phrases.index(phrase), not style.picture
    before = [other for other in product.phrases[max(0, at - 6) : at] if not other.style.picture]
    caption = before[-1].text.strip() if before and len(before[-1].text) < 24 else ""
    is_called_a_name = bool(_LONE_NAME_CAPTION.fullmatch(caption))
    heading = context.prices.heading_over(element) or ""
    folded = fold(text[:_LONGEST_COMPARED]) if is_text else ""
    named, other = _classes_say(path) if is_text else (0, 0)
    return {
        "a phrase": 1,
        **wording.wording_features(text),
        **_link_features(href_around(element) if style.link and is_text else None, context),
        "a picture's text": style.picture,
        "a picture's text that quotes others": style.picture and _quotes_a_phrase(text, product),
        "a header cell": phrase.run.block.tag == "th",
        "heading": style.heading,
        "bold": style.bold,
        "italic": path.tag in ("i", "cite"),
        "large type": not (style.link or style.heading) and bool(element.closest(_LARGE_TYPE)),
        "in a control": is_in_a_control(phrase),
        "hidden": bool(element.closest(HIDDEN)),
        "class: name": named,
        "class: another field": other,
        "called a name": is_called_a_name or bool(_NAME_HEADING.fullmatch(heading)),
        "called another field": not is_called_a_name
        and (caption.endswith((":", "：")) or caption == "by" or bool(_OTHER_HEADING.search(heading))),
        "named in data": fold(text) in context.marked_up
        or element.closest("[itemprop]") is element.closest("[itemprop=name]") is not None,
        "picture: has like words": max((_likeness(folded, alt) for alt in context.picture_texts), default=0),
        "address: has its words": is_text and _share_in_address(text, context),
        "the longest link": phrase is context.longest_linked,
        "early": is_text / (1 + len(before)),
        "after the price": phrase.line > product.mentions[-1].line,
    }


def part_features(name: str, edge: Phrase, part: Phrase, is_after: bool, context: NameContext) -> Features:
    """For a phrase next to the name, which may be its brand, its subtitle or the kind of thing that it is."""
    text = wording.name_in(part)
    own, whole = fold(name), fold(name + text if is_after else text + name)
    elements = edge.run.element, part.run.element
    words = wording.wording_features(text)
    return {
        "a part": 1,
        "before the name": not is_after,
        "in the name's link": part.style.link and elements[0].closest("a") is elements[1].closest("a"),
        "a heading of another rank": part.style.heading
        and edge.style.heading
        and part.run.block.tag != edge.run.block.tag,
        "leads elsewhere": part.style.link and href_around(elements[0]) != href_around(elements[1]),
        "class: another field": _classes_say(part.run.path)[1],
        "picture: has the whole": any(whole[:_LONGEST_COMPARED] in alt for alt in context.picture_texts),
        "picture: has only the name": own in context.picture_texts,
        "address: has its words": _share_in_address(text, context),
        "the name is short": 1 - wording.wording_features(name)["length"],
        "repeats the name": own in fold(text) or fold(text) in own,
        "prose": words["a sentence"] or words["has a caption"] or words["a list"],
    }


def is_in_a_control(phrase: Phrase) -> bool:
    """A picture that leads to the cart is a button, though its text may quote the name."""
    element = phrase.run.element
    is_a_button = phrase.style.picture and is_action(href_around(element) or "")
    return is_a_button or bool(element.closest("button, label, time"))


def _quotes_a_phrase(text: str, product: PricedRecord) -> bool:
    return any(len(words := each.text.strip()) > 2 and words in text for each in product.phrases)


def _link_features(href: str | None, context: NameContext) -> Features:
    """A name leads where its picture does, and not to a maker's, a seller's or a reviewer's page."""
    pictured = context.picture_links
    is_new = href is not None and href not in pictured
    elsewhere = is_new and kind_of_address(href or "") not in map(kind_of_address, pictured)
    return {
        "link": href is not None and not (href.startswith("#") and len(href) > 1),  # which a tab has
        "link: away from the picture": elsewhere and (bool(pictured) + context.has_a_matching_link) / 2,
        "link: about others": elsewhere and bool(_ABOUT_OTHERS.search((href or "")[:100])),
    }


def _share_in_address(text: str, context: NameContext) -> float:
    words = set(_WORD.findall(text[:_LONGEST_COMPARED].lower()))
    return len(words & context.link_words) / (len(words) + 1)


def _classes_say(path: Path) -> tuple[float, float]:
    """How far the nearest telling class calls the text a name, and how far some other field."""
    for weight, (named, other) in zip(_CLASS_REACH, map(_class_says, nearest_classes(path)), strict=False):
        if named or other:
            return weight * (named and not other), weight * (other - named / 2) * other
    return 0, 0


@lru_cache(maxsize=2048)
def _class_says(classes: str) -> tuple[bool, bool]:
    # In `block__element`, only the element says what the text is.
    names = " ".join(name.rpartition("__")[2] for name in classes.lower().split())
    if _OTHERS_NAME.search(names):
        return False, True
    return bool(_NAME_CLASS.search(names)), bool(_OTHER_CLASS.search(names))


def _likeness(one: str, other: str) -> float:
    """Unrelated texts share about a third of their letters by chance."""
    return max(0, LCSseq.normalized_similarity(one, other) - 0.35) / 0.65

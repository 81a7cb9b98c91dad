"""A record's link, picture and stock note."""

import re
from collections.abc import Iterator

from sigcrawl.miner.phrases import Phrase
from sigcrawl.miner.records import Record
from sigcrawl.offers.links import is_action
from sigcrawl.offers.stock import availability_in, availability_of
from sigcrawl.offers.urls import leads_to_a_page
from sigcrawl.page import Element

_SOURCES = (
    "data-src",
    "data-original",
    "data-lazy",
    "data-lazy-src",
    "data-layzr",
    "src",
    "data-srcset",
    "srcset",
)
_DECORATION = re.compile(
    r"(?<![a-z])(?:spacer|blank|clear|pixel|trans(?:parent)?|shim|icons?|ico|badge|btn|button|stars?|rating|"
    r"loading|loader|lazy|placeholder|new\d*|sale|sold_?out|cart|arrow|line|dot|space|1x1)(?![a-z])[^/]*$|"
    r"/icons?/|^data:",
    re.IGNORECASE,
)
_ONWARD = re.compile(
    r"\W*|[A-Z-]*\d[\w-]{2,}|.*(?:詳|見る|こちら|購入|注文|detail|view|more|info|buy|shop now|option|voir|mehr|[$¥￥€£]\s?\d|\d\s?[円€]).*",
    re.IGNORECASE | re.DOTALL,
)
_PICTURE_FILE = re.compile(r"\.(?:jpe?g|png|gif|webp)$", re.IGNORECASE)
_SMALLEST_PICTURE = 30
_LONGEST_NOTE = 40


def link_of(record: Record, name: Phrase, pictures: list[Phrase]) -> str | None:
    """The name's own link; else that of the picture, or one that says "details" or nothing."""
    own = name.run.element.closest("a[href]")
    if own and leads_to_a_page(href := own.attr("href") or ""):
        return href
    hrefs = (link.attr("href") or "" for link in _other_links(record, pictures) if link)
    return next(
        (
            href
            for href in hrefs
            if leads_to_a_page(href) and not _PICTURE_FILE.search(href) and not is_action(href)
        ),
        None,
    )


def _other_links(record: Record, pictures: list[Phrase]) -> Iterator[Element | None]:
    yield from (picture.run.element.closest("a") for picture in pictures if _source(picture.run.element))
    if record.element:
        links = record.element.select("a[href]")
    else:
        links = [link for line in record.lines for run in line if (link := run.element.closest("a"))]
    # A link with words of its own leads to what they name: a maker, a seller, the terms of delivery.
    yield from (link for link in links if _ONWARD.fullmatch(link.text.strip()[:40]))


def picture_of(pictures: list[Phrase]) -> str | None:
    for picture in pictures:
        if source := _source(picture.run.element):
            return source
    return None


def _source(picture: Element) -> str | None:
    """A picture's address, unless it is an icon or a spacer. One that loads late keeps it aside."""
    attr = picture.attr
    for size in (attr("width"), attr("height")):
        if size and size.isdecimal() and len(size) < 3 and int(size) < _SMALLEST_PICTURE:
            return None
    for name in _SOURCES:
        if source := (attr(name) or "").strip():
            if name.endswith("set"):
                source = source.split()[0].rstrip(",")
            if not _DECORATION.search(source[:5] if source.startswith("data:") else source[-40:]):
                return source
    return None


def stock_of(phrases: list[Phrase], name: Phrase, headings: dict[Element, str]) -> str | None:
    for phrase in phrases:
        text = (phrase.run.element.attr("alt") or "") if phrase.setting.picture else phrase.text
        if phrase is name:
            text = text[-12:] if text.rstrip().endswith((")", "）", "】", "]", "OUT")) else ""
        if 0 < len(text) <= _LONGEST_NOTE:
            if availability_in(text) and not phrase.run.element.closest(_HIDDEN):
                return text
            if headings and "在庫" in headings.get(phrase.run.block, "") and availability_of(text.strip()):
                return text
    return None


# A sale's price block may keep an unused "Sold out" badge out of sight.
_HIDDEN = "[hidden], .hidden, .hide, .d-none, span[style*='display:none'], span[style*='display: none']"

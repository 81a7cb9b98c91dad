"""A product's row of raw fields: its name and price, with the link, picture and stock note around them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from sigcrawl.miner.records import Record, children
from sigcrawl.offers import stock
from sigcrawl.offers.actions import is_action
from sigcrawl.offers.gtin import gtin_in
from sigcrawl.offers.names.variants import stated_options, with_options
from sigcrawl.offers.prices.money import Choice
from sigcrawl.page import Element
from sigcrawl.page.urls import leads_to_a_page

Row = dict[str, str]

_ELLIPSES = ("..", "…", "・・・")
_LATE_SOURCES = ("data-src", "data-original", "data-lazy", "data-lazy-src", "data-layzr", "data-srcset")
_LOADS_LATE = ", ".join(f"[{name}]" for name in _LATE_SOURCES)
_DECORATIONS = frozenset(
    "spacer blank clear pixel trans transparent shim icon icons ico badge btn button star stars rating "
    "loading "
    "loader lazy lazyload lazyloading placeholder new sale soldout cart arrow line dot space".split()
)
_WORD = re.compile("[a-z]{3,}")
_ONWARD = re.compile(
    r"\W*|[A-Z-]*\d[\w-]{2,}|.*(?:詳|見る|こちら|購入|注文|detail|view|more|info|buy|shop now|option|"
    r"voir|mehr|[$¥￥€£]\s?\d|\d\s?[円€]).*",
    re.IGNORECASE | re.DOTALL,
)
_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".gif", ".webp")
# A theme may keep an unused "Sold out" badge out of sight in every card.
_HIDDEN = "[hidden], .hidden, .hide, .d-none, span[style*='display:none'], span[style*='display: none']"
_LONG_NUMBER = re.compile(r"\d[\d-]{7}")
_SMALLEST_PICTURE = 30
_LONGEST_NOTE = 60
NO_PRICE = "sold out (no price is shown)"
ZERO_PRICE = "sold out (at a price of 0)"
_STOCK_CAPTIONS = frozenset(word + colon for word in stock.HEADINGS for colon in ("", ":", "："))


@dataclass(slots=True)
class Surroundings:
    """What a record holds beside its name and price."""

    pictures: list[Element]
    links: Iterable[Element]
    texts: list[str]
    element: Element | None = None
    cells: dict[str, str] = field(default_factory=dict)  # a table row's texts, by their headings

    @classmethod
    def of(cls, record: Record, headings: dict[Element, str], fields: range) -> "Surroundings":
        """`fields` are the lines from the name to the price. A cut record may have a banner at its edge."""
        lines = record.lines
        if not record.element:
            order = sorted(
                range(len(lines)), key=lambda at: max(0, fields.start - at, at - fields.stop + 1.5)
            )
            lines = [lines[at] for at in order]
        runs = [run for line in lines for run in line]
        pictures = [run.element for run in runs if run.path.tag == "img"]
        if record.element:
            around = cls.within(record.element, headings)
            around.pictures = pictures
            return around
        links = [link for run in runs if (link := run.element.closest("a"))]
        return cls(pictures, links, [run.text.strip() for run in runs])

    @classmethod
    def within(cls, element: Element, headings: dict[Element, str]) -> "Surroundings":
        around = cls(
            element.select("img"), element.iter_elements("a"), list(element.stripped_strings), element
        )
        if headings:
            cells = children(element) if element.tag == "tr" else element.select("td")
            cells = [cell for cell in cells if cell in headings]
            if len({cell.parent for cell in cells}) == 1:  # a table of one row may be the record
                around.cells = {headings[cell]: cell.text.strip() for cell in cells}
        return around


def fields_of(name: str, name_element: Element, around: Surroundings) -> Row:
    """All but the price."""
    texts = "\n".join(around.texts)
    name = _in_full(name, name_element, around) if name.endswith(_ELLIPSES) else name
    url = _link(name_element, around)
    name = _without_badge(name, url or "", around)
    options = stated_options(texts, around.element, around.cells)
    row = {"name": with_options(name, options) if options else name}
    if url:
        row["url"] = url
    for picture in around.pictures:
        if source := _source(picture):
            row["image"] = source
            break
    if note := _stock_note(name, around):
        row["availability"] = note
    if _LONG_NUMBER.search(texts):
        headed = "".join(f"\n{heading} {text}" for heading, text in around.cells.items())
        if code := gtin_in(headed or texts.replace("\n", " ")):
            row["gtin"] = code
    return row


def with_price(fields: Row, choice: Choice) -> Row | None:
    """A zero, which also stands for a note in place of the price, means that the product is sold out."""
    if choice.price.number.strip("0.,"):
        row = {"name": fields["name"], "price": choice.price.written()}
        if choice.list_price:
            row["list_price"] = choice.list_price.written()
        return row | fields
    if stock.availability_of(fields.get("availability", "")) == "out_of_stock":
        return fields
    return fields | {"availability": ZERO_PRICE} if "url" in fields else None


def _without_badge(name: str, url: str, around: Surroundings) -> str:
    """Less a leading text of its own, which neither the picture's text nor the address has."""
    alt = around.pictures[0].attr("alt") if around.pictures else None
    if not alt or alt == name or not name.endswith(alt := " ".join(alt.split())):
        return name
    badge = name.removesuffix(alt).strip()
    is_a_badge = alt and badge and badge in around.texts and badge.split()[0].lower() not in url.lower()
    return alt if is_a_badge else name


def _in_full(name: str, element: Element, around: Surroundings) -> str:
    """A name that the page cut short, made whole from a link's title or a picture's text."""
    titled = element.closest("[title]")
    fuller = [titled and titled.attr("title"), *(picture.attr("alt") for picture in around.pictures)]
    start = name.rstrip(".…・ ")
    return next((text for text in fuller if text and " ".join(text.split()).startswith(start)), name)


def _link(name_element: Element, around: Surroundings) -> str | None:
    """The name's own link; else that of the picture, or one that says "details" or nothing."""
    own = name_element.closest("a[href]")
    if own and leads_to_a_page(href := own.attr("href") or ""):
        return href
    for link in _other_links(around):
        href = link.attr("href") or ""
        if leads_to_a_product(href):
            return href
    return None


def leads_to_a_product(href: str) -> bool:
    """As opposed to a script, a larger picture or the cart."""
    return leads_to_a_page(href) and not href.lower().endswith(_PICTURE_FILES) and not is_action(href)


def _other_links(around: Surroundings) -> Iterator[Element]:
    yield from (link for picture in around.pictures if (link := picture.closest("a")) and _source(picture))
    # A link with words of its own leads to what they name: a maker, a seller, the terms of delivery.
    yield from (link for link in around.links if _ONWARD.fullmatch(link.text.strip()[:40]))


def _source(picture: Element) -> str | None:
    """A picture's address, unless it is an icon or a spacer. One that loads late keeps it aside."""
    attr = picture.attr
    size = attr("height") or attr("width")
    if size and len(size) < 3 and size.isdecimal() and int(size) < _SMALLEST_PICTURE:
        return None
    for name in (*_LATE_SOURCES, "src") if picture.matches(_LOADS_LATE) else ("src", "srcset"):
        source = attr(name)
        if source and (source := source.strip()) and not source.startswith("data:"):
            if name.endswith("set"):
                source = source.split()[0].rstrip(",")
            file_name = source[source.rfind("/") + 1 :]
            # A long file name is a product's, though "star" or "line" be in it.
            is_decoration = len(file_name) < 24 and not _DECORATIONS.isdisjoint(
                _WORD.findall(file_name.lower())
            )
            if not is_decoration and "/icon" not in source:
                return source
    return None


def _stock_note(name: str, around: Surroundings) -> str | None:
    for heading, text in around.cells.items():
        if text and heading in stock.HEADINGS:
            return text
    before, notes = "", []
    for text in around.texts:
        # "Stock:" may stand in one element, and the count in the next.
        note = before + text if before in _STOCK_CAPTIONS else text
        if len(text) <= _LONGEST_NOTE and text != name and (state := stock.availability_in(note)):
            notes.append((note, text, state))
        before = text
    for note, text, state in notes:
        if (len(notes) == 1 and state == "in_stock") or not _is_hidden(text, around.element):
            return note
    for picture in around.pictures[1:]:
        if (text := picture.attr("alt") or "") and len(text) < 14 and stock.availability_in(text):
            return text
    return None


def _is_hidden(text: str, record: Element | None) -> bool:
    return any(text in element.text for element in record.select(_HIDDEN)) if record else False

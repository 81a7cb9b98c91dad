"""A product's row of raw fields: its name and price, with the link, picture and stock note around them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from sigcrawl.miner.records import Record, children
from sigcrawl.miner.styles import LIKELY_HIDDEN
from sigcrawl.offers import stock
from sigcrawl.offers.actions import is_action
from sigcrawl.offers.gtin import gtin_in
from sigcrawl.offers.names.variants import stated_options, with_options
from sigcrawl.offers.prices.money import Choice
from sigcrawl.page import Element
from sigcrawl.page.urls import leads_to_a_page

Row = dict[str, str]

NO_PRICE = "sold out (no price is shown)"
ZERO_PRICE = "sold out (at a price of 0)"

_ELLIPSES = ("..", "…", "・・・")
_LATE_SOURCES = ("data-src", "data-original", "data-lazy", "data-lazy-src", "data-layzr", "data-srcset")
_LOADS_LATE = ", ".join(f"[{name}]" for name in _LATE_SOURCES)
_DECORATIONS = frozenset(
    """spacer blank clear pixel trans transparent shim icon icons ico badge btn button star stars rating
    loading loader lazy lazyload lazyloading placeholder new sale soldout cart arrow line dot space""".split()
)
_DIGITS = re.compile(r"\d+")
_WORD = re.compile("[a-z]{3,}")
_ONWARD = re.compile(
    r"""\W* | [A-Z-]*\d[\w-]{2,}
    | .*(?: 詳 | 見る | こちら | 購入 | 注文 | detail | view | more | info | buy | shop\ now | option
        | voir | mehr | [$¥￥€£]\s?\d | \d\s?[円€] ).*""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
# Words for "sold out" are endless, so a missing price is taken for that unless the record says to ask.
_ON_REQUEST = re.compile(
    r"""問い?合わ?せ | 見積 | オープン(?:価格|プライス) | 時価 | 相談 | ログイン | 会員
    | \b(?:ask|call|contact|quote|request|[ei]nquir\w+|log\ ?in|sign\ in|poa|anfrage|devis|consult\w*)\b
    | price\ in\ (?:cart|basket)""",
    re.IGNORECASE | re.VERBOSE,
)
_PICTURE_FILES = (".jpg", ".jpeg", ".png", ".gif", ".webp")
_LONG_NUMBER = re.compile(r"[0-9０-９][\d-]{7}")
_STOCK_CAPTIONS = frozenset(word + colon for word in stock.COLUMN_HEADINGS for colon in ("", ":", "："))
_STOCK_CLASS = re.compile(r"(?:^|\s|\bis-|--)((?:in|out[-_]?of)[-_]?stock|sold[-_]?out)(?!\S)")
# Where a price tag holds both badges, its own class says which of them shows.
_UNUSED_BADGE = f"{LIKELY_HIDDEN}, [class*=price] [class*=badge] + [class*=sold-out]:not([class*=sold-out] *)"
_SMALLEST_PICTURE = 30
_LONGEST_DECORATION = 24  # a longer file name is a product's, though "star" or "line" be in it


@dataclass(slots=True)
class RecordContents:
    """What a record holds beside its name and price."""

    pictures: list[Element]
    links: Iterable[Element]
    texts: list[str]
    element: Element | None
    cells: dict[str, str]  # a table row's texts, by their headings


def element_contents(element: Element, headings: dict[Element, str]) -> RecordContents:
    headed = {}
    if headings:
        cells = children(element) if element.tag == "tr" else element.select("td")
        cells = [cell for cell in cells if cell in headings]
        if len({cell.parent for cell in cells}) == 1:  # a table of one row may be the record
            headed = {headings[cell]: cell.text.strip() for cell in cells}
    pictures, links = element.select("img"), element.iter_elements("a")
    return RecordContents(pictures, links, list(element.stripped_strings), element, headed)


def record_contents(record: Record, headings: dict[Element, str], fields: range) -> RecordContents:
    """`fields` are the lines from the name to the price. A cut record may have a banner at its edge."""
    if record.element:
        return element_contents(record.element, headings)
    order = sorted(range(len(record.lines)), key=lambda at: max(0, fields.start - at, at - fields.stop + 1.5))
    runs = [run for at in order for run in record.lines[at]]
    pictures = [run.element for run in runs if run.path.tag == "img"]
    links = [link for run in runs if (link := run.element.closest("a"))]
    return RecordContents(pictures, links, [run.text.strip() for run in runs], None, {})


def fields_of(name: str, name_element: Element, contents: RecordContents) -> Row:
    """All but the price."""
    texts, pictures = "\n".join(contents.texts), contents.pictures
    if name.endswith(_ELLIPSES):
        name = _in_full(name, name_element, pictures)
    url = _link(name, name_element, contents)
    if pictures and (alt := pictures[0].attr("alt")) and alt != name:
        name = _without_badge(name, " ".join(alt.split()), url or "", contents.texts)
    options = stated_options(texts, contents.element, contents.cells)
    row = {"name": with_options(name, options) if options else name}
    if url:
        row["url"] = url
    for picture in pictures:
        if source := _source(picture):
            row["image"] = source
            break
    if note := _stock_note(name, contents):
        row["availability"] = note
    if _LONG_NUMBER.search(texts):
        headed = "".join(f"\n{heading} {text}" for heading, text in contents.cells.items())
        if code := gtin_in(headed or texts.replace("\n", " ")):
            row["gtin"] = code
    return row


def with_price(fields: Row, choice: Choice) -> Row | None:
    """A zero, which also stands for a note in place of the price, means that the product is sold out."""
    price, list_price = choice
    if price.number.strip("0.,"):
        row = {"name": "", "price": price.written(), **fields}
        if list_price:
            row["list_price"] = list_price.written()
        return row
    if _says_sold_out(fields):
        return fields
    return fields | {"availability": ZERO_PRICE} if "url" in fields else None


def without_price(fields: Row, record: Element) -> Row:
    """For a product that is listed with no amount at all."""
    words = " ".join(record.stripped_strings).replace(fields["name"], "")
    is_on_request = _ON_REQUEST.search(words) and not _says_sold_out(fields)
    return fields | {"availability": stock.UNPRICED if is_on_request else NO_PRICE}


def _says_sold_out(fields: Row) -> bool:
    return stock.availability_of(fields.get("availability", "")) == "out_of_stock"


def _without_badge(name: str, alt: str, url: str, texts: list[str]) -> str:
    """Less a leading text of its own, which neither the picture's text nor the address has."""
    badge = name.removesuffix(alt).strip() if alt and name.endswith(alt) else ""
    return alt if badge and badge in texts and badge.split()[0].lower() not in url.lower() else name


def _in_full(name: str, element: Element, pictures: list[Element]) -> str:
    """A name that the page cut short, made whole from a link's title or a picture's text."""
    titled = element.closest("[title]")
    fuller = [titled and titled.attr("title"), *(picture.attr("alt") for picture in pictures)]
    start = name.rstrip(".…・ ")
    return next((text for text in fuller if text and " ".join(text.split()).startswith(start)), name)


def _link(name: str, name_element: Element, contents: RecordContents) -> str | None:
    """The name's own link; else that of the picture, or one that says "details", the name or nothing."""
    if (href := href_around(name_element)) and leads_to_a_page(href):
        return href
    for picture in contents.pictures:
        if (href := href_around(picture)) and leads_to_a_product(href) and _source(picture):
            return href
    # A link with words of its own leads to what they name: a maker, a seller, the terms of delivery.
    links = [(link.text.strip(), link.attr("href") or "") for link in contents.links]
    onward = [href for text, href in links if text == name or _ONWARD.fullmatch(text[:40])]
    sold_out = (href for text, href in links if stock.availability_in(text) == "out_of_stock")
    return next(filter(leads_to_a_product, onward or sold_out), None)


def href_around(element: Element) -> str | None:
    link = element.closest("a[href]")
    return link.attr("href") if link else None


def kind_of_address(href: str) -> str:
    """Equal for the pages of products that a shop numbers."""
    return _DIGITS.sub("", href.partition("?")[0].partition("#")[0].partition("/ref=")[0][:60])


def leads_to_a_product(href: str) -> bool:
    """As opposed to a script, a larger picture or the cart."""
    return leads_to_a_page(href) and not href.lower().endswith(_PICTURE_FILES) and not is_action(href)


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
            file_name = source.rpartition("/")[2]
            words = _WORD.findall(file_name.lower()) if len(file_name) < _LONGEST_DECORATION else ()
            if _DECORATIONS.isdisjoint(words) and "/icon" not in source:
                return source
    return None


def _stock_note(name: str, contents: RecordContents) -> str | None:
    for heading, text in contents.cells.items():
        if text and heading in stock.COLUMN_HEADINGS:
            return text
    texts, record = contents.texts, contents.element
    if not _STOCK_CAPTIONS.isdisjoint(texts):  # "Stock:" may stand in one element, and the count in the next
        texts = [
            before + text if before in _STOCK_CAPTIONS else text
            for before, text in zip(["", *texts], texts, strict=False)
        ]
    notes = [text for text in texts if len(text) <= stock.LONGEST_NOTE and text != name]
    if notes := list(filter(stock.availability_in, notes)):
        if len(notes) == 1 and stock.availability_in(notes[0]) == "in_stock":
            return notes[0]
        for note in notes:
            if not (record and _is_hidden(note, record)):
                return note
    for picture in contents.pictures[1:]:
        if (alt := picture.attr("alt")) and len(alt) < 14 and stock.availability_in(alt):
            return alt
    card = record.parent if record and record.matches("li > a") else record
    marked = isinstance(card, Element) and _STOCK_CLASS.search(card.attr("class") or "")
    return marked[1] if marked else None


def _is_hidden(note: str, record: Element) -> bool:
    """A theme may keep an unused "Sold out" badge out of sight in every card."""
    return any(note in "".join(each.stripped_strings) for each in record.select(_UNUSED_BADGE))

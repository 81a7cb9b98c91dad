"""A control that adds products to the listing on show, such as a "load more" button."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from urllib.parse import urlencode
from weakref import WeakKeyDictionary

from sigcrawl.offers.paging.addresses import href_of, is_paged
from sigcrawl.offers.paging.next_marks import NEXT_WORDS, names_of
from sigcrawl.offers.prices import signs
from sigcrawl.offers.prices.spots import spots_in
from sigcrawl.page import Element, Page

_CONTROLS = (
    "button, input:is([type=button], [type=submit]), a:is([href^='#'], [href^=javascript]), [role=button], "
    "[onclick], [hx-get], [data-url], [data-href], [class*=more i], [id*=more i], [class*=infinite i], "
    "turbo-frame:not([src$='=1'])"
)
_ATTRIBUTE = re.compile(r"(data-[a-z-]{0,20}(?:next|more|infinite)[a-z-]{0,20})=")
_SAYS_MORE = re.compile(
    r"""もっと | さらに | 続き | 残り\s?\d+\s?[件点]を | 更多 | 더\ ?보기
    | ^\W*(?:商品を)?(?:すべて|全て|全件)(?:の商品)?を?(?:表示|見る)
    | \b(?:view|show|see)\ all(?:\W*\d+)?(?:\ (?:products|items|results))?\W*$
    | \b(?:more|mehr|weitere|plus|m[áa]s|mais|altri|meer|fler|więcej|další|ещ[её])\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NAMED_MORE = re.compile(
    r"(?:load|show|view)[_-]?(?:more|next)|data-[a-z-]*(?:more|next|infinite)|(?<![\w-])more(?![\w-])",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"\d(?:\.\w+|/)?$")
_OTHER_THINGS = re.compile(
    r"read|learn|info|detail|about|review|filter|facet|recommend|related|レビュー|読む|詳|おすすめ",
    re.IGNORECASE,
)
_ADDRESS = re.compile(
    r"""(?:https?://|\.{0,2}/|\?|[\w/.-]+\?)[^\s'"<>{}]+(?<!\.svg|\.png|\.gif|\.jpg)
    | [\w/-]+\.(?:html?|php|aspx?|jsp|cgi)""",
    re.VERBOSE,
)
_ADDRESS_HINT = re.compile(r"[/?.]")
_QUOTED = re.compile(r"""["']([^"']+)["'](?!\s*\+)""")
_OUT_OF_USE = (
    "[hidden], [disabled], .disabled, .hidden, .d-none, [style*='display:none'], [style*='display: none']"
)
_LOADS_WHEN_SEEN = "[hx-trigger*=revealed], [hx-trigger*=intersect]"
_LONGEST_LABEL = 50
_MOST_ALIKE = 2  # one may stand above the listing and one below; more belong to the products
_FEWEST_PRICES = 3
_REACH = 3
_FOUND = WeakKeyDictionary[Page, list[Element]]()  # a last page is asked twice


def more_addresses(page: Page) -> Iterator[str]:
    """As written. Any two of three signs will do: its words, a numbered address, and its place."""
    for control in _controls(page):
        for address in sorted(_addresses(control), key=is_paged, reverse=True):
            # A button that leaves the page for a number may order the product of that number.
            loads_in_place = control.tag == "button" and "location" not in (control.attr("onclick") or "")
            numbered = is_paged(address) or (loads_in_place and bool(_NUMBERED.search(address)))
            says_next = not _is_a_link(control) and NEXT_WORDS.match(label_of(control).lower())
            offers_more = bool(says_next) or _offers_more(control)
            if (
                (offers_more or numbered)
                and _is_usable(control)
                and ((offers_more and is_paged(address)) or follows_a_listing(control))
            ):
                yield address


def more_controls(page: Page) -> list[Element]:
    """The controls that only a script can make show more of the listing, in page order."""
    return [
        control
        for control in _controls(page)
        if any(map(str.isalpha, label_of(control)))
        and _offers_more(control)
        and _is_usable(control)
        and not _is_a_link(control)
        and follows_a_listing(control)
    ]


def label_of(control: Element) -> str:
    return control.text.strip() or control.attr("value") or ""


def _controls(page: Page) -> list[Element]:
    if page not in _FOUND:
        _FOUND[page] = _find_controls(page)
    return _FOUND[page]


def _find_controls(page: Page) -> list[Element]:
    selector = ", ".join([_CONTROLS, *(f"[{name}]" for name in set(_ATTRIBUTE.findall(page.source)))])
    controls = page.document.select(selector)
    looks = [(control.tag, control.attr("class"), control.text.strip()) for control in controls]
    counts = Counter(looks)
    return [
        control
        for control, look in zip(controls, looks, strict=True)
        if counts[look] <= _MOST_ALIKE and len(look[2]) <= _LONGEST_LABEL
    ]


def _is_usable(control: Element) -> bool:
    return not (
        _OTHER_THINGS.search(f"{control.text} {names_of([control])}")
        or control.closest(f"header, aside, {_OUT_OF_USE}")
        or control.select_one(f":is(a, button):is({_OUT_OF_USE})")
    )


def _offers_more(control: Element) -> bool:
    said = " ".join(filter(None, [control.text, control.attr("value"), control.attr("aria-label")]))
    return control.matches(_LOADS_WHEN_SEEN) or bool(
        _SAYS_MORE.search(said) or _NAMED_MORE.search(" ".join([names_of([control]), *control.attrs]))
    )


def _is_a_link(control: Element) -> bool:
    link = control.closest("a") or control.select_one("a")
    return bool(link and _ADDRESS.match(href_of(link)))


def _addresses(control: Element) -> Iterator[str]:
    for name in control.attrs:
        value = (control.attr(name) or "").strip()
        if not _ADDRESS_HINT.search(value):
            continue
        # A plain link that says "more" leads to a category, unless it is paged or made to load in place.
        if name == "href" and not value.startswith("javascript:") and "load" not in names_of([control]):
            value = value if is_paged(value) else ""
        yield from filter(_ADDRESS.fullmatch, _QUOTED.findall(value) or [value])
    form = control.closest("form:not([method=post i])")
    if form and control.matches("button:not([type=button]), [type=submit]"):
        fields = [*form.select("input[type=hidden]"), control]
        query = urlencode([(key, each.attr("value") or "") for each in fields if (key := each.attr("name"))])
        if is_paged(f"?{query}"):
            yield f"{(form.attr('action') or '').partition('?')[0]}?{query}"


def follows_a_listing(control: Element) -> bool:
    """Whether it comes after several prices. After a single price or a heading, it belongs to that."""
    for node in islice([control, *control.ancestors], _REACH + 1):
        before = _count_prices(node.previous_siblings)
        if before or _count_prices(node.next_siblings):
            return before == _FEWEST_PRICES and not _count_prices(islice(node.next_siblings, 2))
        if any(getattr(each, "tag", "") in ("h2", "h3", "h4") for each in node.previous_siblings):
            break
    return False


def _count_prices(nodes: Iterable[object]) -> int:
    """Up to the few that make a listing. A filter's price bands are none, and a sign may stand by itself."""
    texts = (text for node in nodes if isinstance(node, Element) for text in node.stripped_strings)
    priced = (
        text
        for text in texts
        if text in signs.CURRENCIES or ((spots := spots_in(text)) and all(spot.kind for spot in spots))
    )
    return len(list(islice(priced, _FEWEST_PRICES)))

"""Pagers that go on with no address: a script or a posted form turns the page."""

import re
from unicodedata import normalize

from sigcrawl.offers.paging.page_numbers import names_of
from sigcrawl.page import Element, Page, text_runs

_POSITION = re.compile(
    r"""(?:page|seite|p[áa]gina)\ (?P<here>\d+)\ ?(?:of|von|sur|de|di|van|/)\ ?(?P<last>\d+)
    | (?<![\d/])(?P<here_ja>\d+)\ ?(?:ページ目?)?\ ?/\ ?全?\ ?(?P<last_ja>\d+)\ ?ページ""",
    re.IGNORECASE | re.VERBOSE,
)
_POSITION_HINT = re.compile(r"ページ|(?:[Pp]age|Seite|[Pp][áa]gina) \d")
_LONGEST_LINE = 60
_CONTROLS = "a[href^=javascript], [onclick], [data-page], form[method=post i] :is(button, input[type=submit])"
_ONWARD = re.compile(
    r"\W*(?:次(?:へ|の?ページへ?|の\d+件へ?)|next(?: page)?|weiter|suivant)\W*", re.IGNORECASE
)
# A slide show's "next" steps by 1, and the last page's "next" does nothing.
_LATER_NUMBER = re.compile(r"(?<![\d.-])(?:[2-9]|[1-9]\d+)(?![\d.])")
_SAYS_PAGE = re.compile(r"pag|ページ|件|postback", re.IGNORECASE)
_OTHER_THINGS = re.compile(r"review|comment|carousel|slide|swiper|calendar|disabled|レビュー", re.IGNORECASE)
_HAS_NEXT = re.compile(r'"has_?(?:next(?:_?page)?|more)"\s?:\s?true', re.IGNORECASE)
_TOTAL = re.compile(
    r'"(?:total_?(?:count|results|items|products|hits)?|numberOfItems|nbHits)"\s?:\s?([1-9]\d{0,6})\s*[,}]',
    re.IGNORECASE,
)


def has_more_in_data(page: Page, names: list[str], is_first: bool) -> bool:
    """Whether these products are only in the page's JSON, which says that there are more."""
    data = "".join(script.text for script in page.document.iter_elements("script"))
    totals = set(_TOTAL.findall(data)) if is_first else set()
    if not (_HAS_NEXT.search(data) or (len(totals) == 1 and int(totals.pop()) > len(names))):
        return False
    shown = "".join(run.text for run in text_runs(page.root))
    return not any(name in shown for name in names)


def has_unlinked_pages(page: Page) -> bool:
    """For a page of a listing on which no next link was found."""
    lines = page.texts.find(_POSITION_HINT, _LONGEST_LINE)
    return any(_is_short_of_last(element) for _, element in lines) or any(
        map(_turns_the_page, page.root.select(_CONTROLS))
    )


def _is_short_of_last(element: Element) -> bool:
    if not (found := _POSITION.search(normalize("NFKC", element.text[: 2 * _LONGEST_LINE]))):
        return False
    here, last = (int(number) for number in found.groups() if number)
    return here < last and not _OTHER_THINGS.search(_names_around(element))


def _turns_the_page(control: Element) -> bool:
    label = normalize("NFKC", control.text.strip() or control.attr("value") or "")
    if not _ONWARD.fullmatch(label) or control.closest("[disabled], [hidden], [aria-current]"):
        return False
    script = " ".join(control.attr(name) or "" for name in ("href", "onclick", "data-page"))
    names = _names_around(control)
    if _OTHER_THINGS.search(f"{script} {names}") or not _SAYS_PAGE.search(f"{label} {script} {names}"):
        return False
    return bool(_LATER_NUMBER.search(script)) or not script.strip()


def _names_around(element: Element) -> str:
    return names_of([element, *(each for each in list(element.ancestors)[:3] if isinstance(each, Element))])

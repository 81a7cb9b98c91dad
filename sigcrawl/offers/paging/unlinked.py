"""Pagers that go on with no address: a script or a posted form turns the page."""

import re
from unicodedata import normalize

from sigcrawl.offers.paging.addresses import href_of, is_paged
from sigcrawl.offers.paging.load_more import follows_a_listing, label_of
from sigcrawl.offers.paging.next_marks import NEXT_WORDS, around, is_in_other_widget, is_in_pager, names_of
from sigcrawl.page import Element, Page, text_runs
from sigcrawl.page.urls import leads_to_a_page

_POSITION = re.compile(
    r"""(?:page|seite|p[áa]gina)\ (?P<here>\d+)\ ?(?:of|von|sur|de|di|van|/)\ ?(?P<last>\d+)
    | (?<![\d/])(?P<here_ja>\d+)\ ?(?:ページ目?)?\ ?/\ ?全?\ ?(?P<last_ja>\d+)\ ?ページ""",
    re.IGNORECASE | re.VERBOSE,
)
_POSITION_HINT = re.compile(r"ページ|(?:[Pp]age|Seite|[Pp][áa]gina) \d")
_LONGEST_LINE = 60
_CONTROLS = "a[href^=javascript], [onclick], [data-page], button, input[type=submit], [name=page] > option"
_IDLE = "[disabled], [hidden], [aria-current], [aria-disabled=true], [selected]"
# A slide show's "next" steps by 1, and the last page's "next" does nothing.
_LATER_NUMBER = re.compile(r"(?<![\d.-])(?:[2-9]|[1-9]\d+)(?![\d.])")
_SAYS_PAGE = re.compile(r"pag|ページ|件|postback", re.IGNORECASE)
_OTHER_THINGS = re.compile(r"review|comment|disabled|レビュー", re.IGNORECASE)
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
    if any(_is_short_of_last(element) for _, element in lines):
        return True
    return any(_turns_the_page(control, page) for control in page.root.select(_CONTROLS))


def _is_short_of_last(element: Element) -> bool:
    if not (found := _POSITION.search(normalize("NFKC", element.text[: 2 * _LONGEST_LINE]))):
        return False
    here, last = (int(number) for number in found.groups() if number)
    return here < last and not _is_of_other_things(element)


def _turns_the_page(control: Element, page: Page) -> bool:
    label = normalize("NFKC", label_of(control)).lower()
    if not (_is_second_page(control, page) if label == "2" else NEXT_WORDS.match(label)):
        return False
    script = names_of([control], "href", "onclick", "data-page")
    if control.closest(_IDLE) or _is_of_other_things(control, script):
        return False
    is_pager = _SAYS_PAGE.search(f"{label} {script}") or control.tag == "option" or is_in_pager(control)
    if not is_pager and (script.strip() or control.closest("form[method=post i]")):
        is_pager = follows_a_listing(control) and not _is_among_equal_dots(control)
    # A pager whose numbers are links needs no script, so its bare "next" is the last page's.
    is_live = _LATER_NUMBER.search(script) if script.strip() else not _has_linked_numbers(around(control)[:2])
    return bool(is_pager and is_live)


def _has_linked_numbers(holders: list[Element]) -> bool:
    links = (link for each in holders for link in each.select("a[href]"))
    return any(link.text.strip() in ("1", "2") and leads_to_a_page(href_of(link)) for link in links)


def _is_second_page(control: Element, page: Page) -> bool:
    """On page 2 itself, its own number may be a dead link beside a live one to page 1."""
    labels = {text for each in around(control)[:3] for text in each.stripped_strings}
    starts_at_two = "3" in labels and "1" not in labels  # as a choice of columns does
    return not (_has_linked_numbers(around(control)[:3]) or starts_at_two or is_paged(page.url or ""))


def _is_among_equal_dots(control: Element) -> bool:
    """A pager leaves out the link to the page on show. A slide show's dots can all be pressed."""
    labels = [label_of(each) for each in (control.parent or control).select(_CONTROLS)]
    return labels[:2] == ["1", "2"] and all(map(str.isdigit, labels))


def _is_of_other_things(element: Element, script: str = "") -> bool:
    return is_in_other_widget(element) or bool(_OTHER_THINGS.search(f"{script} {names_of(around(element))}"))

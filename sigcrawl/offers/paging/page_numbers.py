"""Rows of page numbers: which page this is, and which link leads to the one after."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from typing import NamedTuple

from sigcrawl.offers.paging.addresses import PAGE_NUMBER, href_of, is_paged
from sigcrawl.offers.paging.next_marks import is_in_other_widget, is_in_pager, names_of
from sigcrawl.page import Element, Page
from sigcrawl.page.urls import canonical_url, leads_to_a_page, link_url

_PAGE = r"(?:(?:go\ to\ )?(?:page|seite|p[áa]gina)|第)"
_PAGES = r"(?:ページ目?|[页頁件])"
_NUMERAL = re.compile(
    rf"[^\w$€£¥]*+{_PAGE}?\s*(\d{{1,5}})\s*(?:{_PAGES}(?<!件)|of \d+)?[^\w%+]*", re.IGNORECASE
)
MAY_BE_NUMBER = rf"\W*+ {_PAGE}? \s*+ \d (?:[\d\W]|to)*+ {_PAGES}? \W*$"  # or a range; in lower case
_RANGE = re.compile(r"(?<![\d,.])(\d{1,5}) ?(?:[-–~〜～]|to) ?(\d{1,5})(?![\d,.])")
_LONE_NUMBER = re.compile(r"(?<!\d)(?<!\d[,.])\d{1,5}(?![,.]?\d)")
_OTHER_NUMBERS = re.compile(r"size|swatch|rating|star(?!t)|month|year|date|archive|price", re.IGNORECASE)
_CURRENT = re.compile(
    r"(?<![a-z])(?<!not-)(?<!non-)(?:current|active|selected|on\b|now\b|here\b)", re.IGNORECASE
)
_MOST_ENTRIES = 5_000


class Pager(NamedTuple):
    following: str | None
    current: int | None = None  # given only if the link to page 2 says 2, so that links can be set against it
    others: tuple[str, ...] = ()  # the links to the other numbers, where the current one is marked


def pagers(labelled: list[tuple[Element, str]], page: Page) -> Iterator[Pager]:
    rows: dict[Element, dict[int, Element]] = defaultdict(dict)
    for link, label in labelled:
        if numeral := _NUMERAL.fullmatch(label):
            if row := _row_around(link, label):
                rows[row].setdefault(int(numeral[1]), link)
        elif (span := _RANGE.fullmatch(label.strip("[]件"))) and _follows_the_shown_range(
            link, label, int(span[1])
        ):
            yield Pager(href_of(link))
    for row, links in rows.items():
        if pager := _pager(row, links, page):
            yield pager
    yield from _menus(page)


def _menus(page: Page) -> Iterator[Pager]:
    for menu in page.document.select("select:has(> option:nth-child(2):is([value*='/'], [value^='?']))"):
        options = menu.select("option[selected], option[selected] + option") or menu.select("option")[:2]
        numbers = [int(found[1]) for each in options if (found := _NUMERAL.fullmatch(each.text.strip()))]
        if len(numbers) == 2 and numbers[1] == numbers[0] + 1:
            value = options[1].attr("value") or ""
            if "?" not in value[1:] or is_paged(value):  # otherwise it may order that many
                yield Pager(value)


def _pager(row: Element, links: dict[int, Element], page: Page) -> Pager | None:
    shown = [int(number) for number in _LONE_NUMBER.findall(_text_of(row))]
    in_step = {
        number
        for one, other in pairwise(shown)
        if other == one + 1 and (one in links or other in links)
        for number in (one, other)
    }
    if not in_step or row.closest("[class*=calendar i], [id*=calendar i]"):
        return None
    unlinked = [number for number in in_step if _is_dead(links.get(number))]
    styled = [number for number in in_step - {*unlinked} if _is_marked_current(links[number])]
    # A mark that several numbers bear says nothing.
    marked = min([*unlinked, *(styled if len(styled) == 1 else ())], default=None)
    current = marked or _odd_one_out(links) or _by_address(links, page)
    if current is None:
        return None
    following = href_of(links[current + 1]) if current + 1 in links else None
    is_other = is_in_other_widget(row) or _OTHER_NUMBERS.search(f"{following} {names_of([row])}")
    if following and not is_paged(following) and is_other:
        return None
    numbered = ((number, PAGE_NUMBER.search(href_of(link))) for number, link in links.items())
    agree = {int(found[1]) == number for number, found in numbered if found}
    others = tuple(href_of(link) for number, link in links.items() if marked and number != current + 1)
    return Pager(following, current if agree == {True} else None, others)


def _row_around(link: Element, label: str) -> Element | None:
    for node in islice(link.ancestors, 6):
        if isinstance(node, Element) and len("".join(islice(node.stripped_strings, 4))) > len(label):
            return node
    return None


def _text_of(row: Element) -> str:
    return " ".join(islice(row.stripped_strings, _MOST_ENTRIES))[: 10 * _MOST_ENTRIES]


def _follows_the_shown_range(link: Element, label: str, start: int) -> bool:
    """As "21-40" follows a "1-20" that is no link."""
    row = _row_around(link, label)
    if row is None or _OTHER_NUMBERS.search(href_of(link)):
        return False
    linked = {span for other in row.find_all("a", limit=40) for span in _RANGE.findall(other.text)}
    return any(int(span[1]) + 1 == start and span not in linked for span in _RANGE.findall(_text_of(row)))


def _is_dead(link: Element | None) -> bool:
    return link is None or not leads_to_a_page(href_of(link))


def _is_marked_current(link: Element) -> bool:
    names = names_of([link, link.parent] if isinstance(link.parent, Element) else [link])
    return link.attr("aria-current") not in (None, "false") or bool(_CURRENT.search(names))


def _odd_one_out(links: dict[int, Element]) -> int | None:
    """Where every number is a link, the current one is set differently."""
    looks = {
        number: (
            link.attr("class"),
            link.attr("style"),
            not (link.select_one("b, strong") or link.closest("b, strong")),
        )
        for number, link in links.items()
    }
    counts = Counter(looks.values())
    odd = [number for number, look in looks.items() if counts[look] == 1]
    return odd[0] if len(odd) == 1 and len(counts) == 2 and {odd[0] - 1, odd[0] + 1} & links.keys() else None


def _by_address(links: dict[int, Element], page: Page) -> int | None:
    """Where nothing marks it: the number that leads here. With no page number, this is page 1."""
    here = canonical_url(page.url or "")
    for number, link in links.items():
        if page.url and canonical_url(link_url(href_of(link), page) or "") == here:
            return number
    if is_paged(here) or 2 not in links:
        return None
    return 1 if (is_paged(href_of(links[2])) if 1 in links else is_in_pager(links[2])) else None

"""Whether the page's own product can be bought: its button, its stock note and its markup each have a say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from sigcrawl.miner.styles import LIKELY_HIDDEN
from sigcrawl.offers import stock
from sigcrawl.offers.product.lines import ShownLine
from sigcrawl.page import Element, Page
from sigcrawl.records import Availability

_CONTROLS = (
    "button, input:is([type=submit], [type=image], [type=button]), [role=button], "
    ":is(a, div, span):is([class*=btn i], [class*=button i], [class*=buy i], [class*=add i])"
)
_BUY = re.compile(
    r"""(?:カート|かご|カゴ|バッグ)[にへ]\s?(?:入れ|いれ|追加)|購入(?:する|手続)|注文する|入札する
    | 加入購物車|加入购物车|구매하기|바로\ ?구매
    | add[\W_]{0,2}(?:to|2)[\W_]{0,2}(?:\w+\ )?(?:cart|bag|basket|trolley)
    | ^\W*buy\b|\bbuy[_-]?(?:btn|button|now)
    | in\ den\ warenkorb|au\ panier|al\ carr|ao\ carrinho|in\ winkelwagen|do\ koszyka
    | в\ корзину|купить|comprar""",
    re.IGNORECASE | re.VERBOSE,
)
_OF_A_BRANCH = re.compile(r"店舗|店頭|\bstores?\b|pick.?up|collect", re.IGNORECASE)
_TELLING_ATTRIBUTES = ("value", "alt", "name", "id", "class")
_LONGEST_LABEL = 40
_MOST_ALIKE = 3  # a product's button may be repeated in a bar and for narrow screens

# A style sheet may hide a note, above all a badge. So a button and markup together outvote a bare note.
STOCK_LINE, _BARE_NOTE, _MARKUP, _BUTTON, _BADGE = 6, 4, 3, 2, 1


class Note(NamedTuple):
    availability: Availability
    weight: int
    line: ShownLine


def controls_of(page: Page) -> list[Element]:
    return [control for control in page.root.select(_CONTROLS) if len(control.text.strip()) <= _LONGEST_LABEL]


def is_a_buy_button(control: Element) -> bool:
    return bool(_BUY.search(" ".join(filter(None, (control.text, *map(control.attr, _TELLING_ATTRIBUTES))))))


def buy_buttons(page: Page) -> list[Element]:
    """The controls that buy something, less those that a listing repeats for each product."""
    alike = defaultdict(list)
    for control in controls_of(page):
        around = control.closest("li, tr, article")
        alike[control.text.strip(), control.attr("class"), around and around.tag].append(control)
    lone = (control for controls in alike.values() if len(controls) <= _MOST_ALIKE for control in controls)
    return list(filter(is_a_buy_button, lone))


def stock_note(lines: Iterable[ShownLine]) -> Note | None:
    """The first line that tells the stock, one that is labelled so before any other."""
    notes = []
    for line in lines:
        runs = [run for run in line.runs if not run.element.closest(f"label, {LIKELY_HIDDEN}")]
        text = "".join(run.text for run in runs).strip()
        headed = bool(stock.ABOUT_STOCK.search(line.label))
        if len(text) > stock.LONGEST_NOTE or _OF_A_BRANCH.search(f"{line.label} {text}"):
            continue
        if state := (stock.availability_of if headed else stock.availability_in)(text):
            notes.append(Note(state, _weight(line, headed), line))
    return max(notes, key=lambda note: note.weight, default=None)


def _weight(note: ShownLine, headed: bool) -> int:
    if "badge" in note.classes:
        return _BADGE
    is_labelled = headed or stock.ABOUT_STOCK.search(note.classes)
    return STOCK_LINE if is_labelled and not note.element.closest("button") else _BARE_NOTE


def availability(
    note: Note | None, stated: Availability | None, buttons: list[Element]
) -> Availability | None:
    votes: Counter[Availability] = Counter()
    if note:
        votes[note.availability] += note.weight
    if stated:
        votes[stated] += _MARKUP
    if any(not button.closest(f"[disabled], .disabled, {LIKELY_HIDDEN}") for button in buttons):
        votes["preorder" if "preorder" in votes else "in_stock"] += _BUTTON
    return max(votes, key=votes.__getitem__, default=None)

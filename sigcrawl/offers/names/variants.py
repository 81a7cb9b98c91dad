"""What tells apart the sizes or colours of one product."""

import re
from collections import defaultdict
from collections.abc import Callable

from sigcrawl.miner.phrases import Phrase, Slot
from sigcrawl.page import Element
from sigcrawl.text import fold

_LONGEST = 24
_OPTION = re.compile(
    r"""\W*(?: size | colou?r | weight | volume | capacity | variant | option | pack(?:\ size)?
        | größe | farbe | taille | couleur | talla | maat | kleur
        | サイズ | カラー | 色 | 内?容量 | 重量 | 入り?数 | 規格 )\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_QUANTITY = re.compile(r"\n(\d[\d.,]* ?(?:k?g|m?[lL]|cl|oz|lbs?|ｇ|ｋｇ|ｍｌ))$", re.MULTILINE)
_OPTION_FIELD = "[class$=size], [class$=variant], [class$=color], [class$=colour]"
_OPTION_CLASS = re.compile("(?:item-|product-)?(?:variant|size|colou?r)")
_WORDS = re.compile("[A-Za-z]+|[0-9]+")
_MOST_STATED = 2


def stated_options(texts: str, element: Element | None, cells: dict[str, str]) -> list[str]:
    """The sizes or colours that a record states as such, whatever else is listed that night.

    `texts` has a line for each of its texts, and `cells` its cells by their headings.
    """
    if cells:
        found = [text for heading, text in cells.items() if _OPTION.fullmatch(heading)]
    else:
        found = _QUANTITY.findall(texts)
        if element and (fields := element.select(_OPTION_FIELD)):
            found = [
                each.text for each in fields if _OPTION_CLASS.fullmatch(each.attr("class") or "")
            ] or found
    if not 0 < len(found) <= _MOST_STATED:  # more are a choice that is offered, as by swatches
        return []
    return [" ".join(text.split()) for text in found if len(text.strip()) <= _LONGEST and fold(text)]


def with_options(name: str, options: list[str]) -> str:
    """Less those that the name has already. The S of "Sencha" is no size."""
    own = _WORDS.findall(name)
    new = (each for each in options if each not in name or not set(_WORDS.findall(each)).issubset(own))
    return " ".join([name, *new])


def differences(group: list[list[Phrase]], is_free: Callable[[Phrase], bool]) -> list[list[str]]:
    """For records of one name and link, the first short texts in which they differ, until all are apart."""
    texts: dict[Slot, list[str]] = defaultdict(lambda: [""] * len(group))
    for at, phrases in enumerate(group):
        for phrase in phrases:
            if len(phrase.text.strip()) <= _LONGEST and is_free(phrase):
                texts[phrase.slot][at] = phrase.text.strip()
    found: list[tuple[str, ...]] = [()] * len(group)
    for column in texts.values():
        longer = [(*before, text) for before, text in zip(found, column, strict=True)]
        if all(column) and len(set(longer)) > len(set(found)):
            found = longer
    return [list(each) for each in found]

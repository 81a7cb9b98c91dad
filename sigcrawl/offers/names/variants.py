"""What tells apart the sizes or colours of one product."""

import re
from collections import defaultdict
from collections.abc import Callable

from sigcrawl.miner.phrases import Phrase, Slot

_LONGEST = 24
_OPTION = re.compile(
    r"""\W*(?: size | colou?r | weight | volume | capacity | variant | option | pack(?:\ size)?
        | größe | farbe | taille | couleur | talla | maat | kleur
        | サイズ | カラー | 色 | 内?容量 | 重量 | 入り?数 | 規格 )\W*""",
    re.IGNORECASE | re.VERBOSE,
)
_QUANTITY = re.compile(r"\d[\d.,]* ?(?:k?g|m?l|cl|oz|lbs?|ｇ|ｋｇ|ｍｌ)", re.IGNORECASE)
_OPTION_CLASS = re.compile(r"(?:(?:item|product|card)[-_]+)?(?:variant|size|colou?r)(?:[-_](?:name|title))?")


def stated_option(phrase: Phrase, heading: str | None) -> bool:
    """Whether a phrase is a size or a colour on its own evidence, whatever else is listed that night."""
    text = phrase.text.strip()
    if phrase.setting.picture or len(text) > _LONGEST or not any(map(str.isalnum, text)):
        return False
    if heading is not None:
        return bool(_OPTION.fullmatch(heading))
    return bool(_QUANTITY.fullmatch(text) or _OPTION_CLASS.fullmatch(phrase.run.path.classes))


def with_options(name: str, options: list[str]) -> str:
    return " ".join([name, *(text for option in options if (text := option.strip()) not in name)])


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

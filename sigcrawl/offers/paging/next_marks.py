"""What marks one link as "next": its words, its arrow, its names and its address."""

import re
from itertools import islice
from unicodedata import normalize

from sigcrawl.offers.paging.addresses import href_of, is_paged
from sigcrawl.page import Element

# For labels in lower case, since a pattern that ignores case is several times slower.
NEXT_WORDS = re.compile(
    r"""\W*+(?:
        次(?:へ|頁|の?ページ|の\s?\d+\s?[件点品]|の結果)?[へにを]?(?:\W*\d+ページ\W*に?)?
        (?:進む|移動|表示|見る)?
      | つぎへ? | 下一?[页頁] | 다음(?:\ 페이지)? | more\ results
      | (?:(?:go\ to|show|view|see|click\ here\ for)\ )?(?:the\ )?next
        (?:\W?page(?:,\ page\ \d+)? | \ \d+(?!\d|\ pages)(?:\ \w+){0,2} | \ (?:results|products|items))?
      | (?:page\ )?suivante? | weiter | vor | nächste(?:\ seite)? | volgende(?:\ pagina)?
      | (?:p[áa]gina\ )?(?:siguiente|seguinte|successiv[ao]) | pr[óo]xim[ao](?:\ p[áa]gina)? | avanti
      | następn[aey](?:\ strona)? | další | nästa | neste | næste | seuraava | sonraki
      | далее | вперед | следующая
    )\W*$""",
    re.VERBOSE,
)
_NEXT_SOMETHING = re.compile(
    r"\W*+(?:次(?![回世元期号男女郎])|next\b(?!.?(?:day|gen|month|week|year|post|step|\d+\ pages)))"
)
_ARROWS = {">": 2, "＞": 2, "›": 2, "→": 2, "▶": 2, "►": 2, "▸": 2, "❯": 2, "〉": 2, "»": 1, ">>": 1, "≫": 1}
MAY_SAY_NEXT = rf"(?:{'|'.join(_ARROWS)})$ | {_NEXT_SOMETHING.pattern} | {NEXT_WORDS.pattern}"
_ARROW_NAME = re.compile(r"(?<!double[-_])(?:chevron|arrow|angle|caret)[-_]?(?:right|forward)", re.IGNORECASE)
_NEXT_NAME = re.compile(r"(?<![a-z])next(?!-?(?:day|month|year|post|item|prod))|[a-z]Next|(?<![a-z])Next")
_ELSEWHERE = re.compile(r"(?<![a-z])(?:last|prev(?!\w*-?next))|最後|前", re.IGNORECASE)
_PAGER_NAME = re.compile(r"pag(?:er|ing|inat|e[-_]?(?:nav|num|link|list)|es\b)", re.IGNORECASE)
_PAGER_TEXT = re.compile(r"\bpages?\b|ページ|\d\s?(?:of|/|件中)\s?\d", re.IGNORECASE)
_COUNTED = re.compile(r"(?<![\w%])\d{1,4}(?![\w%])|[a-z_]\d{1,2}\.\w{3,4}$")
_OTHER_NAME = re.compile(r"carousel|slide|slick|swiper|owl-|calendar|banner|gallery", re.IGNORECASE)
_LONGEST_PAGER = 120  # characters of text


def next_evidence(link: Element) -> float:
    """About 3 from one good sign, or from two weak ones."""
    href, inside = href_of(link), link.select("*")[:3]
    text = _plain(link.text)
    labels = [text, *(_plain(text) for text in islice(link.stripped_strings, 3))]
    labels += (_plain(each.attr(name)) for each in (link, *inside) for name in ("title", "aria-label", "alt"))
    own = names_of([*around(link)[:2], *inside], "class", "id", "src", "data-testid")
    worded = any(map(NEXT_WORDS.match, labels))
    is_wordless = not any(map(str.isalpha, text)) or "_" in text  # an icon font spells its name
    said = (
        4 * worded
        + 4 * ("next" in (link.attr("rel") or "").lower().split())
        + (3 if worded or is_wordless else 0.5) * bool(_NEXT_NAME.search(f"{own} {text * is_wordless}"))
        + 1.9 * bool(not worded and _NEXT_SOMETHING.match(text))
        + _ARROWS.get(text, 2 * bool(is_wordless and _ARROW_NAME.search(link.inner_html)))
    )
    if said < 1:  # its place and its address only bear a mark out
        return 0
    return (
        said
        + is_in_pager(link)
        + (2 if is_paged(href) else bool(_COUNTED.search(href)))
        - 6 * (is_in_other_widget(link) and not is_paged(href))
        - 6 * is_disabled(link)
        - 6 * bool(not worded and _ELSEWHERE.search(f"{names_of([link])} {labels}"))
    )


def is_in_pager(element: Element) -> bool:
    """Whether the names around it, or the few words beside it, speak of pages."""
    line = " ".join(islice((element.parent or element).stripped_strings, 30))
    is_said = len(line) <= _LONGEST_PAGER and _PAGER_TEXT.search(line)
    return bool(is_said or _PAGER_NAME.search(names_of(around(element), "class", "id", "name", "aria-label")))


def is_in_other_widget(element: Element) -> bool:
    return bool(_OTHER_NAME.search(names_of(around(element))))


def is_disabled(link: Element) -> bool:
    return link.matches("[class*=disabled], [class*=disabled] > *, [aria-disabled=true]")


def around(element: Element) -> list[Element]:
    """It, and the nearest elements that hold it."""
    return [element, *(each for each in islice(element.ancestors, 4) if isinstance(each, Element))]


def names_of(elements: list[Element], *attributes: str) -> str:
    return " ".join([each.attr(name) or "" for each in elements for name in attributes or ("class", "id")])


def _plain(label: str | None) -> str:
    return normalize("NFKC", " ".join(label.split())).lower() if label else ""

"""What a page says when it has nothing to offer: an empty search or category, or the cart."""

import re
from itertools import islice

from sigcrawl.miner.regions import upwards
from sigcrawl.miner.styles import LIKELY_HIDDEN
from sigcrawl.offers.prices import money
from sigcrawl.page import Element, Page
from sigcrawl.page.search import TextNodes

_NOTHING_FOUND = re.compile(
    r"(?:商品|アイテム|結果|製品|ページ|該当|一致する(?:もの|情報))[^。\n]{0,8}(?:見つかりません|"
    r"みつかりません|ありません|ございません)(?!か)|(?:結果|該当|全|商品)[^。\d\n]{0,6}(?<![\d,])[0０]\s?件|"
    r"[0０](?<![\d,].)\s?件(?:の商品|見つかり|中|ヒット)|没有找到|"
    r"\b(?:no|0) (?:matching |search )?(?:products?|results?|"
    r"matches)\b(?! in (?:the|your) (?:cart|basket))|no items (?:were )?(?:found|match)|"
    r"did not match any|n[o'’]t find any|(?:nothing (?:was )?|page not )found|"
    r"keine (?:produkte|artikel|ergebnisse|treffer) gefunden|aucun (?:résultat|produit (?:ne|trouvé))|"
    r"nenhum (?:resultado|produto (?:foi )?encontrado)|no se (?:han )?encontr|"
    r"geen (?:resultaten|producten gevonden)",
    re.IGNORECASE,
)
_HINT = re.compile(
    r"ません|0(?<![\d,].)(?:\s?件| [A-Za-z]|$)|０件|没有|No |Nothing|Nenhum|Keine |Aucun |Geen |Not F|"
    r" (?:no|not|nothing|keine|aucun|geen) |'t |’t "
)
_UNSHOWN_FRAME = f"nav, aside, footer, noscript, dialog, {LIKELY_HIDDEN}, [aria-hidden=true], [class*=drawer]"
MINI_CART = (
    ":is(div, a, span, li, dl, table):is([class*=cart i], [id*=cart i], [class*=basket i], [id*=basket i])"
)
_UNSHOWN = (
    f"header, {_UNSHOWN_FRAME}, .is-hidden, "
    "[v-if], [v-else], [v-show], [x-show], [ng-if], [ng-show], "
    f"{MINI_CART}, [class*=predictive i], [class*=autocomplete i], [class*=dropdown-menu i], "
    "[class*=suggest i], [class*=histor i], [class*=recent i]"
)
_COUNT = re.compile(r"(?<![\d,.])([1-9]\d{0,4})\s?(?:件|点|商品|(?:products|results|items)\b)", re.IGNORECASE)
_LONGEST_COUNT = 60
_LONGEST_NOTICE = 300
_ABOUT_THE_VISITOR = re.compile(
    r"カート|かご|カゴ|お気に入り|最近|履歴|チェックした|比較|レビュー|コメント|cart|basket|compare",
    re.IGNORECASE,
)

_CART = re.compile(
    r"""(?:(?:your|my|shopping|mein|ihr|dein|votre|mon|tu|mi)\ )*
    (?:cart|basket|bag|warenkorb|panier|carrito|carrello|carrinho|winkelwagen|koszyk|корзина)(?:\W+\d.*)?
    | (?:ショッピング)?カート(?:の中身?|の内容)? | お?買い?物(?:かご|カゴ) | checkout | .*your\ order""",
    re.IGNORECASE | re.VERBOSE,
)
_TOTAL = re.compile(r"total|summe|[小合]計|razem|итого", re.IGNORECASE)


def is_a_cart(page: Page) -> bool:
    """A shop may also sell baskets or carts, but shows no sum to pay beside those."""
    heading = page.root.select_one(f"h1:not(:is({_UNSHOWN_FRAME}) *)")
    if not (heading and _CART.fullmatch(heading.text.strip())):
        return False
    texts = page.texts.texts
    totals = page.texts.at(at for at, text in enumerate(texts) if _TOTAL.search(text[:_LONGEST_COUNT]))
    lines = (" ".join(texts[at : at + 2]) for at, _, holder in totals if not holder.closest(_UNSHOWN_FRAME))
    return any(amount.value() for line in lines for amount in money.amounts(line)[:1])


def empty_notices(texts: TextNodes) -> list[Element]:
    """The visible elements that say so."""
    main = texts.root.select_one("main")
    hinted = (holder for _, holder in texts.find(_HINT, _LONGEST_NOTICE))
    # The count in "<b>0</b> results" is an element of its own.
    notices = (holder.parent if len(holder.text.strip()) < 3 else holder for holder in hinted)
    return [
        notice
        for notice in notices
        if isinstance(notice, Element)
        and _says_it_is_empty("".join(islice(notice.strings, 12))[:_LONGEST_NOTICE])
        and not notice.closest(_UNSHOWN)
        and (main is None or notice.closest("main"))
    ]


def counts_results(texts: TextNodes, count: int) -> bool:
    """Whether the page says that it shows just so many, which no empty search says of its suggestions."""
    return count > 2 and any(
        str(count) in _COUNT.findall(text) and not holder.closest("a")
        for text, holder in texts.find(_COUNT, _LONGEST_COUNT)
    )


def is_a_stand_in(notice: Element, rows: list[Element]) -> bool:
    """Whether it waits right beside the records for a filter to empty them. Suggestions have a title."""
    if notice.closest("h1, h2"):
        return False
    words = notice.text.strip()
    while isinstance(parent := notice.parent, Element) and parent.text.strip() == words:
        notice = parent
    before, after = (
        next((node for node in side if type(node) is Element and node.text.strip()), None)
        for side in (notice.previous_siblings, notice.next_siblings)
    )
    boxes = (box for box in upwards(rows[0]) if box in (before, after))
    return before is rows[-1] or any(box.text.lstrip().startswith(rows[0].text.strip()) for box in boxes)


def _says_it_is_empty(text: str) -> bool:
    return any(
        not _ABOUT_THE_VISITOR.search(text, max(0, found.start() - 12), found.end() + 16)
        for found in _NOTHING_FOUND.finditer(text)
    )

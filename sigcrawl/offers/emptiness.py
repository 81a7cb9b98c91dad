"""What a search or a category says when it has nothing to show."""

import re
from itertools import islice

from sigcrawl.page import Element
from sigcrawl.page.search import TextNodes

_NOTHING_FOUND = re.compile(
    r"(?:商品|アイテム|結果|製品|ページ|該当|一致する(?:もの|情報))[^。\n]{0,8}(?:見つかりません|"
    r"みつかりません|ありません|ございません)|(?:結果|該当|全|商品)[^。\d\n]{0,6}(?<![\d,])[0０]\s?件|"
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
_UNSHOWN = (
    "header, nav, aside, footer, noscript, dialog, [hidden], [style*='display:none'], [style*='display: "
    "none'], "
    ".hidden, .hide, .d-none, .is-hidden, [aria-hidden=true], [v-if], [v-else], [v-show], [x-show], "
    "[ng-if], [ng-show], "
    "div[class*=cart i], div[id*=cart i], [class*=suggest i], [class*=histor i], [class*=recent i]"
)
_LONGEST_NOTICE = 300
_ABOUT_THE_VISITOR = re.compile(
    r"カート|かご|カゴ|お気に入り|最近|履歴|チェックした|比較|レビュー|コメント|cart|basket|compare",
    re.IGNORECASE,
)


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


def _says_it_is_empty(text: str) -> bool:
    return any(
        not _ABOUT_THE_VISITOR.search(text, max(0, found.start() - 12), found.end() + 16)
        for found in _NOTHING_FOUND.finditer(text)
    )

"""What a search or a category says when it has nothing to show."""

import re

_NOTHING_FOUND = re.compile(
    r"(?:商品|アイテム|結果|製品|該当|一致する(?:もの|情報))[^。\n]{0,8}(?:見つかりません|みつかりません|ありません|ございません)|"
    r"(?:結果|該当|全|商品)[^。\d\n]{0,6}(?<![\d,])[0０]\s?件|[0０](?<![\d,].)\s?件(?:の商品|見つかり|中|ヒット)|没有找到|"
    r"\b(?:no|0) (?:matching |search )?(?:products?|results?|matches)\b(?! in (?:the|your) (?:cart|basket))|"
    r"no items (?:were )?(?:found|match)|did not match any|n[o'’]t find any|nothing (?:was )?found|"
    r"keine (?:produkte|artikel|ergebnisse|treffer) gefunden|aucun (?:résultat|produit (?:ne|trouvé))|"
    r"nenhum (?:resultado|produto (?:foi )?encontrado)|no se (?:han )?encontr|geen (?:resultaten|producten gevonden)",
    re.IGNORECASE,
)
_ABOUT_THE_VISITOR = re.compile(
    r"カート|かご|カゴ|お気に入り|最近|履歴|チェックした|比較|cart|basket|compare", re.IGNORECASE
)


def says_it_is_empty(text: str) -> bool:
    return any(
        not _ABOUT_THE_VISITOR.search(text, max(0, found.start() - 12), found.end() + 16)
        for found in _NOTHING_FOUND.finditer(text)
    )

"""Whether a product can be had."""

import re
from functools import lru_cache

from sigcrawl.records import Availability

_WORDS: dict[Availability, str] = {
    "out_of_stock": r"売り?切れ?|品切れ?|完売|在庫(?:切れ|なし|無し|が?ありません|"
    r"\W{0,3}(?:[×✕]|0(?!\d)))|欠品|入荷待ち|販売終了|販売中止|无货|售罄|품절|sold[ _-]?out|"
    r"out[ _-]?of[ _-]?stock|unavailable|not (?:available|in stock)|discontinued|ausverkauft|"
    r"nicht (?:lieferbar|verfügbar|auf lager)|rupture|épuisé|indispon[ií]\w+|agotado|esgotado|esaurito|"
    r"uitverkocht|niedostępny",
    "preorder": r"予約(?:受付中?|商品|販売|注文|する|\W*$)|预售|pre[ _-]?(?:order|sale)|vorbestell\w+|"
    r"précommande|pr[ée]-?ven[dt]a",
    "in_stock": r"在庫(?:あり|有り?|僅少|わずか|数?\W{0,3}(?:[○◯〇◎△]|[1-9]))|"
    r"残り\s?(?:わずか|[1-9])|即納|有货|in[ _-]?stock|limitedavailability|auf lager|lieferbar|en stock|"
    r"em estoque|op voorraad|leverbaar",
}
_PATTERNS = {state: re.compile(words, re.IGNORECASE) for state, words in _WORDS.items()}
# Quick to look for, and found in each of the phrases above.
_HINT = re.compile(
    "売切|売り切|品切|完売|在庫|欠品|入荷待|販売[終中]|予約|残り|即納|[无有]货|售罄|预售|품절|ock|OCK|"
    "old[ _-]?[Oo]ut|RDER|OLD[ _-]?OUT|"
    "vailab|ontinued|re[ _-]?(?:[Oo]rder|sale)|verkauft|ieferbar|erfügbar|Lager|orbestell|upture|puisé|"
    "ndispon|"
    "écommande|r[ée]-?ven|gotado|saurito|stoque|verkocht|oorraad|everbaar|ostępny"
)
HEADINGS = frozenset("在庫 在庫数 在庫状況 Stock Availability".split())
_BARE_MARKS: dict[str, Availability] = {
    **dict.fromkeys(("×", "✕", "なし", "無", "0"), "out_of_stock"),
    **dict.fromkeys(("○", "◯", "〇", "◎", "△", "あり", "有"), "in_stock"),
}


@lru_cache(maxsize=4096)
def availability_in(text: str) -> Availability | None:
    if not _HINT.search(text):
        return None
    return next((state for state, pattern in _PATTERNS.items() if pattern.search(text)), None)


def availability_of(field: str) -> Availability | None:
    """For text that is known to be about stock, where a lone mark or count says enough."""
    return _BARE_MARKS.get(field) or ("in_stock" if field.isdecimal() else availability_in(field))

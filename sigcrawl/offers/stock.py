"""Whether a product can be had."""

import re
from functools import lru_cache
from unicodedata import normalize

from sigcrawl.records import Availability
from sigcrawl.text import clean

_IN_STOCK = r"(?:in|en|em)[ _-]?(?:stock|estoque|stoc)|auf\ lager|lieferbar|op\ voorraad|leverbaar|в\ наличии"
# "In stock" is denied, or put off to another day.
_NOT_NOW = r"\b(?:not?|nicht|niet|non|pas|plus|нет|when|wenn|soon|bald|bientôt|pronto|volverá)\b"
_WORDS: dict[Availability, str] = {
    "out_of_stock": rf"""売り?切|品切|完売|欠品|入荷待ち|入荷未定|无货|售罄|품절|販売(?:終了|中止)
        | (?:在庫数?量?|残り|stock)[^\w-]{{0,3}}(?:[×✕]|0(?![\d.,]))
        | 在庫(?:状況)?\W{{0,3}}(?:切れ|なし|無|[がは]?(?:あり|ござい)ません)
        | sold[ _-]?out|out[ _-]?of[ _-]?stock|discontinued
        | (?:^\W*|(?:item|product|currently|temporarily)\ (?:is\ )?)(?:un|not\ |no\ longer\ )available
        | {_NOT_NOW}[\w\ '’]{{0,24}}(?:{_IN_STOCK})|(?:{_IN_STOCK})\ (?:soon|bientôt|pronto)
        | (?<![\d.,])0\ (?:units\ )?(?:{_IN_STOCK})|ausverkauft|nicht\ (?:mehr\ )?verfügbar
        | rupture|épuisé|indispon[ií]|(?:sin|sem)\ (?:stock|estoque)|agotado|esgotado
        | esaurito|uitverkocht|niedostępny""",
    "preorder": r"""予約(?:受付|商品|販売|注文|する|\W*$)|预售|pre[ _-]?(?:order|sale)|vorbestell|précommande
        | pr[ée]-?ven[dt]a""",
    "in_stock": rf"""在庫(?:数量?|状況)?\W{{0,3}}(?:あり|有|僅少|わずか|[○◯〇◎△1-9])
        | 残り\s?(?:わずか|[1-9])|即納|有货|limitedavailability|{_IN_STOCK}""",
}
_PATTERNS = {state: re.compile(words, re.VERBOSE) for state, words in _WORDS.items()}
# Found in each of the phrases above. `re` skips quickly to a branch that starts with a plain letter.
_HINT = re.compile(
    "売|品|欠|庫|荷|約|残|納|货|售|품|sto[cq]|sold[ _-]?out|order|sale|vailab|ontinued|verk[ao]|lieferbar|"
    "verfügbar|lager|vorbestell|rupture|épuisé|dispon|précomm|ven[dt]a|"
    "gotado|saurito|voorraad|leverbaar|dostępny|наличии"
)
ABOUT_STOCK = re.compile(r"在庫|stock|availab", re.IGNORECASE)
UNPRICED = "no price is shown"  # the availability field of a listed product whose stock is not told
LONGEST_NOTE = 60  # it may share a line with the name
COLUMN_HEADINGS = frozenset("在庫 在庫数 在庫状況 Stock Availability".split())
_BARE_MARKS: dict[str, Availability] = {
    **dict.fromkeys(("×", "✕", "なし", "無", "0"), "out_of_stock"),
    **dict.fromkeys(("○", "◯", "〇", "◎", "△", "あり", "有"), "in_stock"),
}
_COUNT = re.compile(r"(\d{1,9}) ?[個点本冊台枚]?")


@lru_cache(maxsize=4096)
def availability_in(text: str) -> Availability | None:
    text = normalize("NFKC", text).lower()
    if not _HINT.search(text):
        return None
    return next((state for state, pattern in _PATTERNS.items() if pattern.search(text)), None)


@lru_cache(maxsize=4096)
def availability_of(field: str) -> Availability | None:
    """For text that is known to be about stock, where a lone mark or count says enough."""
    field = normalize("NFKC", clean(field))
    if count := _COUNT.fullmatch(field):
        return "in_stock" if int(count[1]) else "out_of_stock"
    return _BARE_MARKS.get(field) or availability_in(field)

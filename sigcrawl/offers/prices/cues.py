"""What the words beside an amount say that it is. Patterns expect text as `spots.narrowed` gives it."""

import re
from enum import IntEnum


class AmountKind(IntEnum):
    """In rising order of claim to be what a buyer pays now."""

    NO_PRICE = 0  # points, savings, postage, a threshold, an instalment, the top of a range
    FORMER = 1  # struck out, or what it cost before
    SIDE = 2  # for members, in bulk, from another seller, or for 100 g of it
    LIST = 3  # the regular price, or the maker's
    USED = 4
    UNIT = 5  # so much a pound or a piece
    PLAIN = 6
    SALE = 7


_TAX_NOTE = r"(?:\(?(?:消費)?税(?:込み?|抜き?|別)\)?)?"
_FILLER = rf"[\W_はがで]{{0,4}}{_TAX_NOTE}[\W_]{{0,5}}$"


def _before(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{words}){_FILLER}", re.IGNORECASE)


def _after(words: str) -> re.Pattern[str]:
    return re.compile(rf"\s*{_TAX_NOTE}\s*(?:{words})", re.IGNORECASE)


_BEFORE = {
    AmountKind.NO_PRICE: _before(
        r"送料(?:別途|[はも]?全国一律|一律)?|配送料|運賃|手数料|(?<![1%])(?<![1%] )(?:ポイント(?:還元)?|"
        r"割引|値引き?)|(?:割引|値引き?|還元)額|最大|消費税額?|(?:うち|内消費)税|小計|合計|あと|月々|"
        r"残高|資本金|売上高?|年商|予算|賞金|[加会]費|满|立减|运费|每期|배송비|적립금?|"
        r"\b(?<!free )(?<!% )(?:save|saved|savings?|discount|rebate|coupon|shipping|delivery|postage|p&p|"
        r"s&h|up ?to|(?:orders?|purchases?) (?:over|above|of)|spend|(?:sub)?total|deposit|cashback|earn|"
        r"(?:payments?|instal?lments?) of|emi(?: from| starts at)?|sparen|ersparnis|versand(?:kosten)?|"
        r"pfand|[ée]conomi[sz]e[zr]?|[ée]co-?part\w*|livraison|jusqu'à|remise|ahorras?|env[ií]o|frete|"
        r"(?:cuotas|meses|parcelas)(?: sin inter\w+)?(?: de)?|risparmi\w*|spedizione|bespaar|korting|"
        r"verzendkosten|oszczędzasz|dostawa)|\b(?-i:under|over|above|below)|^(?:under|over|above|below)|"
        r"\b\d\d? ?x(?: (?:de|of|sem juros de))?|(?:^|\()\s?[-−+](?=$)|^\s?[~〜](?=$)"
    ),
    AmountKind.FORMER: _before(
        r"(?:旧|元の?|過去|値下げ?前|セール前)(?:販売)?価格|原价|старая цена|"
        r"\b(?:original|orig|old|previous|was|"
        r"statt|vorher|avant|antes|i\.p\.v|ursprünglich)(?:\.? price)?(?: was)?|ancien prix|alter preis|"
        r"pre[cç]i?o anterior|^de(?=:)"
    ),
    AmountKind.SIDE: _before(
        r"あたり|当た?り|1[個本点枚]?以上|(?<!非)(?:会員|卸|まとめ買い|定期|買取|実質)(?:様?特別|限定|"
        r"購入|便)?(?:価格|特価)?|\b(?:used|new|offers?|offres?|angebote?|sellers?)\W{0,3}(?:from|dès|ab|"
        r"à partir de)|\b(?:members?|club|trade|wholesale)(?:'s)?(?: price|(?=:))|"
        r"grundpreis|~ ?(?=US)|approx\w*|"
        r"\b(?:vanaf|ab|from|buy) \d+ \w+"
    ),
    AmountKind.LIST: _before(
        r"定 ?価|(?:通常|参考|希望|小売|標準|メーカー|平常|一般|市場)(?:販売)?価格|通常|参考|市场价|"
        r"定[价價]|建議售價|정가|소비자가|\b(?:list|regular|reg|retail|normal|typical|market|suggested|"
        r"compare at|compared? to|rrp|msrp|srp|elsewhere|value(?=:)|"
        r"m\.?r\.?p|uvp|adviesprijs)(?:\.? price)?|"
        r"prix (?:conseillé|habituel|normal)|(?:normaler|regulärer) preis|pre[cç]i?o (?:normal|habitual)"
    ),
    AmountKind.USED: _before(r"中古品?(?:価格)?|\b(?:used|pre-?owned|gebraucht|occasion|usado)(?: price)?"),
    AmountKind.UNIT: _before(r"単価|\bunit price|\bas low as"),
    AmountKind.SALE: _before(
        r"特 ?[価價]|(?:セール|特別|割引|sale|値下げ?後?)価格|促销价|现价|할인가|"
        r"\b(?:sale|special|our|your|offer|deal|current|now|promo\w*|jetzt|nur|por|"
        r"ahora|voor|final)(?: price)?(?: is)?|"
        r"nouveau prix|sonderpreis|pre[cç]i?o (?:especial|promocional|de oferta)"
    ),
}
_AFTER = {
    AmountKind.NO_PRICE: _after(
        r"以上|未満|以下|以内|まで|分(?![割か類け])|相当|引き?(?![き出])|値引|割引(?![価後])|"
        r"の?お得(?!な)|おトク|安い|オフ(?!ィ)|還元|ごと|毎に|均一(?=\w)|台(?!\w)|"
        r"(?:off|rabatt|korting|de (?:remise|réduction|desconto|descuento)|cashback|or more|"
        r"(?:and|&) (?:above|under))(?![a-z])|(?:shipping|delivery|postage|versand|savings?|coupon)\W?$"
    ),
    AmountKind.SIDE: _after(
        r"(?:/|per |pro |le |par )\s?\d+\s?[^\W\d]|(?:with|after) (?:coupon|rebate)|"
        r"(?:no|via) (?:pix|boleto)|(?:/|per |a )\s?(?:mo|month|mois|monat|mes)\b"
    ),
    AmountKind.USED: _after(r"\((?:used|中古)\)"),
    AmountKind.UNIT: _after(r"(?:/|per |pro |le |par )\s?[^\W\d]{1,6}(?![\w:])"),
}
_WITH_TAX = re.compile(
    r"税込|税金込|内税|込み?\)|総額|含税|부가세 ?포함|\b(?:inc|incl|includ(?:es?|ing)|inclusive of|inkl|"
    r"inklusive|with)\b\W{0,2}(?:\d+ ?% ?)?(?:tax|vat|gst|mwst|ust|btw|moms|iva)|"
    r"\b(?:tax|vat|gst|iva)\W{0,2}in(?:cl|c?\b)|\bttc\b|\bbrutto\b|"
    r"\b(?:s|vč\w*|z|con|com|cu)\W{1,2}(?:dph|vat|iva|tva)\b",
    re.IGNORECASE,
)
_WITHOUT_TAX = re.compile(
    r"税抜|税別|外税|本体|\+\s?(?:消費)?税|抜き?\)|(?:\b(?:ex|exc|excl|exclud(?:es?|ing)|exclusive of|"
    r"exkl|zzgl|plus|without)\b|\+)\W{0,2}(?:\d+ ?% ?)?(?:tax|vat|gst|mwst|ust|btw|moms|iva)|"
    r"\b(?:tax|vat)\W{0,2}excl|(?-i:\bHT\b)|\bnetto\b|"
    r"\b(?:bez|sin|sem|senza|fără)\W{1,2}(?:dph|vat|iva|tva)\b",
    re.IGNORECASE,
)
PRICE_WORD = (
    r"価 ?格|値 ?段|[定単売特] ?価|金 ?額|料金|代金|[頒販]価|上代|价格|售价|價[格錢]|[售特定]價|가격|"
    r"price|prix|preis|prezzo|pre[cç]i?o|prijs|cena"
)
# The words that lead up to a price, at the end of a name that shares its line.
CAPTION = re.compile(
    rf"(?:[\s:;,~|/=*・…‥.、(\[【<→-]|(?:販売|通常|本体|当店|会員|特別|セール|税込|税抜)?(?:{PRICE_WORD})|"
    r"本体|各(?=\s*$)|\(?税(?:込み?|抜き?|別)\)?|\b(?:our|sale|list|regular|unit|special)(?= price)|"
    r"\b(?:from|only|now|was|ab|dès|vanaf|desde)\b){1,12}$",
    re.IGNORECASE,
)
_PRICE_TALK = re.compile(
    rf"(?:\w{{1,9}} ?)?(?:{PRICE_WORD})|税込み?|税抜き?|税別|本体|税|from|to|から|送料(?:無料|込み?|別)|"
    r"free (?:shipping|delivery)|sale|セール|save(?= \d+ ?%)|% ?(?:off|オフ|引き?)",
    re.IGNORECASE,
)
_LETTER = re.compile(r"[^\W\d_]")
_SENTENCE_BEFORE = re.compile(
    r"[をにがとは] ?$|\b(?:with|away|of|about|than|nearly|worth|was|by|an?|the|to) $"
)
_SENTENCE_AFTER = re.compile(
    r"[のでをがにはと]\w{5}|です|にて|となり| (?!each|per|plus|inc|ex|net|post|for|in stock|"
    r"or )[a-z]+ [a-z]+ [a-z]"
)
REACH = 32  # characters on either side of an amount that can bear on it


def kind_of(before: str, after: str) -> AmountKind:
    led, followed = bool(_LETTER.search(before)) or before[-1:] in "-−+~〜", bool(_LETTER.search(after))
    for kind, pattern in _BEFORE.items():
        if (led and pattern.search(before)) or (followed and kind in _AFTER and _AFTER[kind].match(after)):
            return kind
    return AmountKind.PLAIN


def is_in_a_sentence(before: str, after: str) -> bool:
    return bool(_SENTENCE_BEFORE.search(before[-8:]) or _SENTENCE_AFTER.match(after))


def says_more(text: str) -> bool:
    """Whether the words beside an amount say more than that it is a price."""
    return bool(_LETTER.search(_PRICE_TALK.sub("", text)))


def tax_in(text: str) -> bool | None:
    """Whether the text says that tax is included; None if it says neither, or both."""
    included = bool(_WITH_TAX.search(text))
    excluded = bool(_WITHOUT_TAX.search(text.replace("本体", "") if included else text))
    return None if included == excluded else included

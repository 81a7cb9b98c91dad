"""What the words beside an amount say that it is. All patterns expect NFKC text."""

import re
from enum import IntEnum


class Kind(IntEnum):
    """In rising order of claim to be what a buyer pays now."""

    NO_PRICE = 0  # points, savings, postage, a threshold, an instalment
    LIST = 1  # what it cost before, or what the maker suggests
    SIDE = 2  # a price for a unit, for members, in bulk or from another seller
    PLAIN = 3
    SALE = 4


_TAX_NOTE = r"(?:\(?(?:消費)?税(?:込み?|抜き?|別)\)?)?"
_FILLER = rf"[\W_はがで]{{0,4}}{_TAX_NOTE}[\W_]{{0,5}}$"


def _before(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{words}){_FILLER}", re.IGNORECASE)


def _after(words: str) -> re.Pattern[str]:
    return re.compile(rf"\s*{_TAX_NOTE}\s*(?:{words})", re.IGNORECASE)


_BEFORE = {
    Kind.NO_PRICE: _before(
        r"送料(?:別途?|[はも]?全国一律|一律)?|配送料|運賃|手数料|ポイント(?:還元)?|還元|割引額?|値引き?額?|最大|"
        r"クーポン|消費税額?|(?:うち|内消費)税|小計|合計|あと|月々|残高|买满|满|立减|运费|배송비|적립금?|"
        r"\b(?:save|saved|savings?|discount|rebate|coupon|shipping|delivery|postage|p&p|s&h|up ?to|over|"
        r"under|above|below|spend|(?:sub)?total|deposit|cashback|earn|sparen|ersparnis|versand(?:kosten)?|"
        r"pfand|[ée]conomi[sz]e[zr]?|[ée]co-?part\w*|livraison|jusqu'à|remise|ahorras?|env[ií]o|frete|"
        r"risparmi\w*|spedizione|bespaar|korting|verzendkosten|oszczędzasz|dostawa)"
        r"|\b\d\d?\s?x(?:\s(?:de|of|sem juros de))?|(?:^|[(\s])[-−](?=$)"
    ),
    Kind.SIDE: _before(
        r"あたり|当た?り|(?:会員|卸|まとめ買い|定期|買取|実質)(?:様?特別|限定|購入|便)?(?:価格|特価)?|"
        r"\b(?:used|new|offers?|offres?|angebote?|sellers?)\W{0,3}(?:from|dès|ab|à partir de)|"
        r"\b(?:members?|club|trade|wholesale|unit)(?:'s)? price|grundpreis|\bas low as|~ ?(?=US)|approx\w*"
        r"|\b(?:vanaf|ab|from|buy) \d+ \w+"
    ),
    Kind.LIST: _before(
        r"定価|(?:通常|参考|希望|小売|標準|メーカー|旧|元|平常|一般|市場)(?:販売)?価格|通常|過去価格|参考|原价|市场价|"
        r"定价|정가|\b(?:list|regular|reg|original|orig|old|retail|normal|typical|previous|market|"
        r"suggested|compare at|compared? to|was|rrp|msrp|srp|m\.?r\.?p|uvp|statt|vorher|avant|antes|"
        r"adviesprijs)(?:\.? price)?(?: was)?|ancien prix|prix (?:conseillé|habituel|normal)|"
        r"(?:alter|normaler|regulärer) preis|pre[cç]i?o (?:normal|habitual|anterior)|^de(?=:)"
    ),
    Kind.SALE: _before(
        r"特価|(?:セール|特別|割引|sale|値下げ?後?)価格|促销价|现价|할인가|"
        r"\b(?:sale|special|our|your|offer|deal|current|now|jetzt|nur|por|ahora)(?: price)?(?: is)?|"
        r"nouveau prix|sonderpreis|pre[cç]i?o (?:especial|promocional|de oferta)"
    ),
}
_AFTER = {
    Kind.NO_PRICE: _after(
        r"以上|未満|以下|以内|まで|分|相当|引|値引|割引|お得|おトク|安い|オフ|還元|クーポン|ごと|毎|均一|台|の?送料(?!無|込|別)$|"
        r"(?:off|rabatt|korting|de (?:remise|réduction|desconto|descuento)|cashback|coupon|"
        r"or more|and (?:up|above|under)|& (?:up|above|under))(?![a-z])|"
        r"(?:shipping|delivery|postage|versand|savings?|discount)\W*$"
    ),
    Kind.SIDE: _after(
        r"(?:/|per |pro |le |par )\s?\d*\s?[^\W\d]|(?:with|after) coupon|(?:no|via) (?:pix|boleto)"
    ),
}
_WITH_TAX = re.compile(
    r"税込|税金込|内税|込み?\)|総額|含税|부가세 ?포함|\b(?:inc|incl|including|inkl|inklusive|with)\b\W{0,2}"
    r"(?:\d+ ?% ?)?(?:tax|vat|gst|mwst|ust|btw|moms|iva)|\b(?:tax|vat|gst|iva)\W{0,2}in(?:cl|c?\b)|\bttc\b|"
    r"\bbrutto\b",
    re.IGNORECASE,
)
_WITHOUT_TAX = re.compile(
    r"税抜|税別|外税|本体|\+\s?(?:消費)?税|抜き?\)|(?:\b(?:ex|exc|excl|excluding|exkl|zzgl|plus|without)\b|\+)"
    r"\W{0,2}(?:\d+ ?% ?)?(?:tax|vat|gst|mwst|ust|btw|moms|iva)|\b(?:tax|vat)\W{0,2}excl|(?-i:\bHT\b)|"
    r"\bnetto\b",
    re.IGNORECASE,
)
PRICE_WORD = r"価格|値段|定価|金額|単価|売価|特価|料金|頒価|价格|售价|價格|가격|price|prix|preis|prezzo|pre[cç]i?o|prijs|cena"
# The words that lead up to a price, at the end of a name that shares its line.
CAPTION = re.compile(
    rf"(?:[\s:;,~|/=*・…‥.、(\[【<→-]|(?:販売|通常|本体|当店|会員|特別|セール|税込|税抜)?(?:{PRICE_WORD})|本体|各(?=\s*$)|"
    r"\(?税(?:込み?|抜き?|別)\)?|\b(?:our|sale|list|regular|unit|special)(?= price)|"
    r"\b(?:from|only|now|was|ab|dès|vanaf|desde)\b){1,12}$",
    re.IGNORECASE,
)
REACH = 32  # characters on either side of an amount that can bear on it


def kind_of(before: str, after: str) -> Kind:
    before = before[-REACH:]
    for kind, pattern in _BEFORE.items():
        if (kind in _AFTER and _AFTER[kind].match(after)) or pattern.search(before):
            return kind
    return Kind.PLAIN


def tax_in(text: str) -> bool | None:
    """Whether the text says that tax is included; None if it says neither, or both."""
    included = bool(_WITH_TAX.search(text))
    excluded = bool(_WITHOUT_TAX.search(text.replace("本体", "") if included else text))
    return None if included == excluded else included

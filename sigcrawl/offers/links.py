"""The links from a shop's front page, or any other, to its category listings."""

import re
from collections import Counter
from itertools import islice
from urllib.parse import parse_qsl, unquote, urlsplit

from sigcrawl.page import Element, Link, Page
from sigcrawl.page.urls import canonical_url, web_url

_ACTIONS = (
    r"(?:shopping|view|my|add|show)?[-_]?(?:to[-_]?)?(?:cart|basket|"
    r"bag(?=/?$)(?<=/bag))(?:[-_]?(?:in|add|view|index))?|checkout\w*|log[-_]?(?:in|out|on|off)|"
    r"sign[-_]?(?:in|out|up)|(?:my|create)?[-_]?account\w*|my[-_]?page|"
    r"(?:add[-_]?(?:to)?[-_]?)?(?:wish[-_]?list|favou?rites?|bookmarks?)|(?:product_)?compare|"
    r"regist(?:er|ration)?|customer|members?|password\w*|buy_now|add_product|warenkorb|panier|carrito|"
    r"carrinho|kago"
)
_ACTION_IN_PATH = re.compile(rf"(?:^|/)(?:{_ACTIONS})(?:\.\w+)?(?:/|$)", re.IGNORECASE)
_ACTION = re.compile(_ACTIONS, re.IGNORECASE)
_ACTION_HINT = re.compile(
    "car[rt]|basket|bag|check|log|sign|account|my|wish|favo|book|compare|regist|customer|member|passw|"
    "buy|add|waren|panier|kago"
)
_ROUTING = frozenset("action act mode route main_page controller page do cmd task view".split())
_ACTION_WORDS = re.compile(
    r"カート|買い?物[かカ][ごゴ]|かごに|ログ(?:イン|アウト)|マイページ|お気に入り|会員登録|新規登録|"
    r"ほしい物|^\W*(?:(?:my|your|view|shopping|add to) )*(?:cart|basket|wish ?list|account|"
    r"checkout)\W*\d*\W*$|\b(?:log|sign) ?(?:in|out|up)\b",
    re.IGNORECASE,
)
_INFORMATION = re.compile(
    r"(?<![a-z])(?:about(?:us)?|contact\w*|inquiry|privacy\w*|polic(?:y|ies)|terms|law|legal|tokushoho?|"
    r"help|faq|guide|company|blogs?|news(?:letter)?|reviews?|shipping|payment|returns|recruit|feed|rss|"
    r"impressum|agb|datenschutz)(?![a-z])|\.(?:jpe?g|png|gif|webp|svg|pdf|zip|xml|atom|css|js)$",
    re.IGNORECASE,
)
_INFORMATION_WORDS = re.compile(
    r"問い?合わ?せ|会社(?:概要|案内)|特定商|プライバシー|個人情報|利用(?:規約|案内|ガイド)|よくある|支払|"
    r"送料|返品|お知らせ|ブログ|メルマガ|について$|^(?:about|contact|privacy|terms|help|faq|blog|shipping)\b",
    re.IGNORECASE,
)
_LISTING = re.compile(
    r"(?<![a-z])(?:[ck]ategor[a-z]*|collections?|catalog(?:ue)?|(?:item|product|goods)?[-_]?list|"
    r"shopbrand|departments?|genre|browse|cpath|cat(?:_?id)?|cate|cbid|grp|ct\d+|lineup)(?![a-z])|/c/|"
    r"/(?:shop|store|products|items|goods|all)(?:/|\.\w+)?$",
    re.IGNORECASE,
)
_LISTING_WORDS = re.compile(
    r"一覧|すべて|全て|全商品|カテゴリ|\b(?:all|shop|products|catalog\w*)\b", re.IGNORECASE
)
_PRODUCT = re.compile(
    r"/(?:products?|items?|goods|p|dp|g)/(?!(?:list|index|categor\w+|search|all|page)\b)[^/?]+|detail|"
    r"product_info|[?&](?:pid|products?_?id|item_?(?:id|no|code)|goods_?(?:id|no)|sku)=|/view/item/|"
    r"(?:item|product|goods)\.\w+\?(?:id|no|code)=",
    re.IGNORECASE,
)
# Another order, size, look or part of a listing that is reached without it.
_VARIANT_PARAMETER = re.compile(
    r".*(?:sort|order|filter|price|limit|per_?page|page_?size|disp).*|dir|view|layout|display|show|"
    r"colou?r|size|brand|manufacturer\w*|stock|availability|lang(?:uage)?|locale|currency|q|s|keywords?|"
    r"search\w*|p|pg|page|page_?no|paged|start|offset|product_list_\w+",
    re.IGNORECASE,
)
_VARIANT_PATH = re.compile(r"/(?:sort(?:[-_]?by)?|order(?:by)?|filter|page|tagged)[/:=_-]", re.IGNORECASE)
_VARIANT_WORDS = re.compile(
    r"(?:価格|新着|人気|おすすめ|安い|高い|新しい|古い|名前?)順|並び?べ?替|絞り?込|\bsort\b|"
    r"\b(?:low|high) to\b",
    re.IGNORECASE,
)
_MENU = (
    "nav, aside, :is(div, ul, td):is([class*=categor i], [id*=categor i], [class*=menu i], [id*=menu i], "
    "[class*=nav i], [id*=nav i])"
)
_FILTERS = (
    "[class*=facet i], [class*=layered i], ul[class*=filter i], ul[class*=sort i], [class*=pagination i]"
)
_PRICED = re.compile(r"[$¥￥€£₹]\s?\d|\d\s?[円€]")
_CARD_TEXT = 300
_FEW = 3


def is_action(url: str) -> bool:
    """Whether the address does something, or is personal: the cart, the login, a wish list."""
    if not _ACTION_HINT.search(url.lower()):
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return True
    return bool(_ACTION_IN_PATH.search(parts.path)) or any(
        (name.lower().startswith("add") and _ACTION.fullmatch(name))
        or (name.lower() in _ROUTING and _ACTION_IN_PATH.search(value))
        for name, value in parse_qsl(parts.query, keep_blank_values=True)
    )


def listing_links(page: Page) -> list[str]:
    """Addresses on the page's own host that are likely to be listings, the likeliest first."""
    here = canonical_url(page.url) if page.url else ""
    best: dict[str, tuple[int, str]] = {}
    refused = {here}
    for link in page.links:
        url = web_url(link.href, page)
        if url is None or not _is_on_site(url, page):
            continue
        key = canonical_url(url)
        score = _listing_evidence(link, key)
        if score < 0:
            refused.add(key)
        elif key not in best or score > best[key][0]:
            best[key] = score, url.partition("#")[0]
    ranked = sorted(
        (found for key, found in best.items() if key not in refused or (found[0] > 2 and key != here)),
        key=lambda found: -found[0],
    )
    # A small hand-written shop marks nothing, so its plain links are all there is to try.
    scores = Counter(score > 0 for score, _ in ranked)
    return [url for score, url in ranked if score or scores[True] < _FEW]


def _is_on_site(url: str, page: Page) -> bool:
    try:
        there, here = (urlsplit(address).netloc.lower() for address in (url, page.url or page.base_url))
    except ValueError:
        return False
    return not here or there.removeprefix("www.") == here.removeprefix("www.")


def _listing_evidence(link: Link, url: str) -> int:
    """Below zero for what cannot be a listing, and zero where nothing tells."""
    parts = urlsplit(url)
    address = unquote(f"{parts.path}?{parts.query}".rstrip("?"))
    picture = link.element.select_one("img[alt]")
    words = link.text or (picture and picture.attr("alt")) or ""
    listed = bool(_LISTING.search(address))
    if (
        is_action(url)
        or _is_variant(parts.path, parts.query)
        or _INFORMATION.search(parts.path)
        or (_PRODUCT.search(address) and not (listed and "detail" in address))
        or (not listed and (_ACTION_WORDS.search(words) or _INFORMATION_WORDS.search(words)))
        or _VARIANT_WORDS.search(words)
        or link.element.closest(_FILTERS)
        or _is_on_a_price_card(link.element)
        or (not listed and _is_in_a_price_table(link.element))
    ):
        return -1
    return 3 * listed + bool(_LISTING_WORDS.search(words)) + bool(link.element.closest(_MENU))


def _is_variant(path: str, query: str) -> bool:
    return bool(_VARIANT_PATH.search(path)) or any(
        _VARIANT_PARAMETER.fullmatch(name) and not (name in ("page", "p", "view") and _LISTING.search(value))
        for name, value in parse_qsl(query)
    )


def _is_on_a_price_card(link: Element) -> bool:
    """Whether a price is nearer to the link than any link to elsewhere, as on a product's card."""
    node: object = link
    for _ in range(4):
        if not isinstance(node, Element) or len(links := node.find_all("a", limit=5)) > 4:
            return False
        if len({other.attr("href") for other in links}) > 2 or node.tag == "body":
            return False
        if _PRICED.search(text := node.text):
            return len(" ".join(text.split())) < _CARD_TEXT
        node = node.parent
    return False


def _is_in_a_price_table(link: Element) -> bool:
    """Whether a price stands in the link's row or the next two, as where a record takes several."""
    row = link.closest("tr")
    if row is None or row.select_one("table") or len(row.find_all("a", limit=13)) > 12:
        return False
    rows = [row, *(node for node in islice(row.next_siblings, 5) if isinstance(node, Element))][:3]
    texts = (" ".join(islice(each.stripped_strings, 30)) for each in rows)
    return any(len(text) < _CARD_TEXT and _PRICED.search(text) for text in texts)

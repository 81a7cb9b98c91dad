"""How likely each link of a shop's page is to lead to a listing. Words only lower a link's rank."""

import re
from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from urllib.parse import unquote

from sigcrawl.offers.actions import FROM_PRICE, LISTING_ADDRESS, is_action, is_category_address, is_off_limits
from sigcrawl.offers.paging.addresses import is_paged
from sigcrawl.offers.paging.next_marks import around
from sigcrawl.page import Element, Link, Page
from sigcrawl.page.scripted_links import scripted_links
from sigcrawl.page.urls import link_url, without_origin
from sigcrawl.records.ranks import Rank

_INFORMATION = re.compile(
    r"""(?<![a-z])(?:about(?:us)? | contact\w* | inquiry | privacy\w* | polic(?:y|ies) | terms | law | legal
        | tokushoho? | help | faq | guide | company | blogs? | news(?:letter)? | reviews? | shipping | payment
        | returns | recruit | feed | rss | impressum | agb | datenschutz
    )(?![a-z])""",
    re.IGNORECASE | re.VERBOSE,
)
_INFORMATION_WORDS = re.compile(
    r"""問い?合わ?せ | 会社(?:概要|案内) | 特定商 | プライバシー | 個人情報
    | 利用(?:規約|案内|ガイド) | よくある | 支払 | 送料 | 返品 | お知らせ | ブログ
    | メルマガ | について$ | ログイン | マイページ | 会員登録
    | ^(?:about|contact|privacy|terms|help|faq|blog|shipping|log\ ?in|sign\ ?in)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_ACTION_WORDS = re.compile(
    r"(?:カート|[かカ][ごゴ]|お気に入り)[にへ] | ログアウト | \badd\ to\b | \b(?:log|sign)\ ?(?:out|off)\b",
    re.IGNORECASE | re.VERBOSE,
)
_ALL_PRODUCTS = re.compile(r"/(?:shop|store|products|items|goods|all)(?:/|\.\w+)?$", re.IGNORECASE)
_LISTING_WORDS = re.compile(
    r"一覧|すべて|全て|全商品|カテゴリ|\b(?:all|shop|products|catalog\w*)\b", re.IGNORECASE
)
_PRODUCT = re.compile(
    r"""/(?:products?|items?|goods|p|dp|g)/(?!(?:list|index|categor\w+|search|all|page)\b)[^/?]+
    | product_info | [?&](?:pid|products?_?id|item_?(?:id|no|code)|goods_?(?:id|no)|sku)= | /view/item/
    | (?:item|product|goods)\.\w+\?(?:id|no|code)=""",
    re.IGNORECASE | re.VERBOSE,
)
# Another order, size, look or part of a listing that may be reached without it.
_VIEW = re.compile(
    r"""[?&](?:[^=&]*(?:sort|order|filter|facet|price|limit|per_?page|page_?size|disp)[^=&]*
        | dir | layout | show | colou?r | size | brand | manufacturer\w* | stock | availability | tags?
        | q | s | keywords? | search\w* | product_list_\w+)=
    | [?&](?:p|pg|page|page_?no|paged|start|offset)=\d | [?&]view=(?:grid|list)\b
    | /(?:sort(?:[-_]?by)?|order(?:by)?|filter|page|tag(?:s|ged)?)[/:=_-]""",
    re.IGNORECASE | re.VERBOSE,
)
_VIEW_WORDS = re.compile(
    r"(?:価格|新着|人気|おすすめ|安い|高い|新しい|古い|名前?)順|並び?べ?替|絞り?込"
    r"|\bsort\b|\b(?:low|high) to\b",
    re.IGNORECASE,
)
_SETTING = re.compile(r"[?&](?:lang(?:uage)?|locale|currency)=[^&]*", re.IGNORECASE)
_MENU = (
    "nav, aside, :is(div, ul, td):is([class*=categor i], [id*=categor i], [class*=menu i], [id*=menu i], "
    "[class*=nav i], [id*=nav i])"
)
_FILTERS = (
    "[class*=facet i], [class*=layered i], ul[class*=filter i], ul[class*=sort i], [class*=pagination i]"
)
_PRICED = re.compile(r"[$¥￥€£₹]\s?\d|\d\s?[円€]")
_CARD_TEXT = 300


def ranked_links(page: Page, product_urls: Collection[str] = ()) -> list[tuple[str, Rank]]:
    """The page's links, less its products, actions, and itself in another language or currency."""
    ranks: dict[str, Rank] = {}
    for link in (*page.links, *filter(_chooses_a_listing, scripted_links(page))):
        url = link_url(link.href, page)
        if not url or ranks.get(url) == Rank.LIKELY or url in product_urls:
            continue
        if not _changes_a_setting(url, page) and (rank := _rank(link, url)) is not None:
            ranks[url] = max(rank, ranks.get(url, Rank.UNLIKELY))
    translations = {link_url(each.attr("href"), page) for each in page.document.select("[hreflang]")}
    own = {url: rank for url, rank in ranks.items() if url not in translations}
    # A page that only offers a choice of languages leads nowhere else.
    return list((own if product_urls or Rank.LIKELY in own.values() else ranks).items())


@lru_cache(maxsize=4096)  # a shop's menus are on every page
def rank_of_address(url: str) -> Rank | None:
    """None for one that is never fetched."""
    if is_off_limits(url):
        return None
    address = unquote(without_origin(url))
    if _VIEW.search(address) or _PRODUCT.search(address):
        return Rank.UNLIKELY
    if LISTING_ADDRESS.search(address):
        return Rank.LIKELY
    if "detail" in address or _INFORMATION.search(address) or is_action(url):
        return Rank.UNLIKELY
    return Rank.LIKELY if _ALL_PRODUCTS.search(address) else Rank.UNKNOWN


def is_product_address(url: str) -> bool:
    return bool(_PRODUCT.search(url))


def _chooses_a_listing(link: Link) -> bool:
    """Most of a shop's buttons and drop-downs buy something, or choose an order, a variant or a setting."""
    if link.text.isdigit():  # a page's number, or a quantity to order
        return "?" not in link.href or is_paged(link.href)
    is_in_a_list = link.element.tag == "option" or link.element.closest(_MENU)
    return rank_of_address(link.href) == Rank.LIKELY if is_in_a_list else is_category_address(link.href)


def _rank(link: Link, url: str) -> Rank | None:
    rank, element = rank_of_address(url), link.element
    picture = None if link.text else element.select_one("img[alt]")
    words = link.text or (picture and picture.attr("alt")) or ""
    if rank is None or _ACTION_WORDS.search(words):
        return None
    if (card := _price_card(element)) or (rank != Rank.LIKELY and _is_in_a_price_table(element)):
        is_tile = rank == Rank.LIKELY or (rank == Rank.UNKNOWN and card and _is_tile(card))
        return Rank.UNLIKELY if is_tile and "?" not in url else None
    if rank == Rank.UNLIKELY or _VIEW_WORDS.search(words) or element.closest(_FILTERS):
        return Rank.UNLIKELY
    if rank == Rank.LIKELY:
        return Rank.LIKELY
    if _INFORMATION_WORDS.search(words):
        return Rank.UNLIKELY
    return Rank.LIKELY if _LISTING_WORDS.search(words) or element.closest(_MENU) else Rank.UNKNOWN


def _changes_a_setting(url: str, page: Page) -> bool:
    """The shop would remember it, and show the rest of the crawl other names or prices."""
    if not _SETTING.search(url):
        return False
    there, here = (_SETTING.sub("", address).replace("?", "&") for address in (url, page.url or ""))
    return there == here


def _is_tile(card: Element) -> bool:
    """A second link on a card may order the product."""
    return bool(FROM_PRICE.search(card.text)) and len({link.attr("href") for link in card.select("a")}) < 2


def _price_card(link: Element) -> Element | None:
    """What holds it, if a price is nearer to it than any link to elsewhere, as on a product's card."""
    for node in around(link)[:4]:
        links = node.find_all("a", limit=5)
        if len(links) > 4 or len({other.attr("href") for other in links}) > 2 or node.tag == "body":
            return None
        if _PRICED.search(text := node.text):
            return node if len(" ".join(text.split())) < _CARD_TEXT else None
    return None


def _is_in_a_price_table(link: Element) -> bool:
    """Whether a price stands in the link's row or the next two, as where a record takes several."""
    row = link.closest("tr")
    if row is None or row.select_one("table") or len(row.find_all("a", limit=13)) > 12:
        return False
    rows = [row, *(node for node in islice(row.next_siblings, 5) if isinstance(node, Element))][:3]
    texts = (" ".join(islice(each.stripped_strings, 30)) for each in rows)
    return any(len(text) < _CARD_TEXT and _PRICED.search(text) for text in texts)

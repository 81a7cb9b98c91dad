"""Addresses that do something or are personal: the cart, the login, a wish list."""

import re
from functools import lru_cache
from urllib.parse import parse_qsl

from sigcrawl.page.urls import without_origin

LISTING_ADDRESS = re.compile(
    r"""(?<![a-z])(?:[ck]at[eé]gor[a-z]* | collections? | catalog(?:ue)? | (?:item|product|goods)?[-_]?list
        | shopbrand | departments? | genre | browse | cpath | cat(?:_?id)? | cate
        | cbid | grp | ct\d+ | lineup
    )(?![a-z]) | /c/""",
    re.IGNORECASE | re.VERBOSE,
)
_CATEGORY = re.compile(
    r"[/?&](?:[\w-]*[ck]at[eé]gor\w*|collections?|departments?|genre|cat(?:_?id)?)[/=][^/?&]+/?$",
    re.IGNORECASE,
)
FROM_PRICE = re.compile(
    r"""\b(?:from|starting\ at|ab|dès|partir\ d[ei]|desde|vanaf|od|от)\W{1,5}\d
    | \d\W?円?\s?(?:[〜～~]\s*(?![¥￥\d\s])|から|より)""",
    re.IGNORECASE | re.VERBOSE,
)
# A shop may also sell these.
_CONTAINERS = r"""cart | basket | bag | favou?rites? | bookmarks? | compare | register | customer | members?
    | warenkorb | panier | carrito | carrinho | kago"""
_FUNCTIONS = rf"""(?:shopping|view|my|add|show|product)?[-_]?(?:to[-_]?)?(?:{_CONTAINERS}|wish[-_]?list)
        (?:[-_]?(?:in|add|view|index))?
    | checkout\w* | log[-_]?(?:in|out|on|off) | sign[-_]?(?:in|out|up) | (?:my|create)?[-_]?accounts?(?:_\w+)?
    | my[-_]?page | registration | password\w* | buy_now | add_product"""
_FUNCTION = re.compile(rf"(?:^|/)(?:{_FUNCTIONS})(?:\.\w+)?(?:/|$)", re.IGNORECASE | re.VERBOSE)
_FUNCTION_HINT = re.compile(
    "car[rt]|basket|bag|check|log|sign|account|my|wish|favo|book|compare|regist|customer|member|passw|"
    "buy|add|waren|panier|kago"
)
_ROUTING = frozenset("action act mode route main_page controller page do cmd task view".split())
# Where shops keep these functions. Anywhere else, the name may be a category's.
_USUAL_PLACE = re.compile(
    r"/?(?:cart|warenkorb|checkout|register|log|sign|my|account|wish|password|shopping|view|customer/)",
    re.IGNORECASE,
)
_NAMES_A_PRODUCT = re.compile(
    r"""[?&][^=&]*(?:sku|item|prod|qty|quantity)[^=&]*= | [?&](?!p(?:age)?=)[^=&]+=\d+(?:&|$)
    | (?<!/page)/\d+(?:[/?]|$)""",
    re.IGNORECASE | re.VERBOSE,
)
_VERB = r"(?:add|remove|delete|del|clear|empty|update|buy|put|toggle|subscribe|unsubscribe)"
_SIDE_EFFECT = re.compile(
    rf"""(?<![a-z])(?:log|sign)[-_]?(?:out|off)(?![a-z-])
    | (?<![a-z]){_VERB}[-_]?(?:to|from|2)?[-_]?(?:{_CONTAINERS}|wish[-_]?list|item|product)(?![a-z])
    | (?:{_CONTAINERS}|wish[-_]?list)(?:/index)?(?:[/_]?){_VERB}(?![a-z-])
    | [?&](?:(?:action|act|mode|do|cmd|task)=)?{_VERB}(?:[=&]|$)
    | (?:set|change|switch)[-_]?(?:currency|lang|locale)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_category_address(url: str) -> bool:
    """Whether it ends as `/category/teas` or `?cat=7` does. A product's lies deeper, or has a number too."""
    return bool(_CATEGORY.search(url)) and not re.search(r"=\d+&", url)


@lru_cache(maxsize=1024)  # a record's link is asked about by several features
def is_action(url: str) -> bool:
    """Whether it is named like a site's function, and lies in no category's folder."""
    if not _FUNCTION_HINT.search(url.lower()):
        return False
    address = without_origin(url).partition("#")[0]
    return _has_side_effect(address) or _is_named_in_path(address) or _is_named_in_query(address)


def is_off_limits(url: str) -> bool:
    """Whether a crawl never asks for it. `/basket` is only looked at, and may turn out to sell baskets."""
    address = without_origin(url)
    if _has_side_effect(address):
        return True
    if not _FUNCTION_HINT.search(address.lower()):
        return False
    if _is_named_in_path(address):
        return bool(_USUAL_PLACE.match(address) or _NAMES_A_PRODUCT.search(address))
    return _is_named_in_query(address)


def _has_side_effect(address: str) -> bool:
    """`/category/clear-bag` has none."""
    if not (found := _SIDE_EFFECT.search(address)):
        return False
    is_in_a_category = LISTING_ADDRESS.search(address, 0, found.start()) and "?" not in address
    return not is_in_a_category or "add" in found[0].lower() or bool(_NAMES_A_PRODUCT.search(address))


def _is_named_in_path(address: str) -> bool:
    named = _FUNCTION.search(address.partition("?")[0])
    return bool(named and not LISTING_ADDRESS.search(address, 0, named.start() + 1))


def _is_named_in_query(address: str) -> bool:
    pairs = parse_qsl(address.partition("?")[2])
    return any(name.lower() in _ROUTING and _FUNCTION.search(value) for name, value in pairs)

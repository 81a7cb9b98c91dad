"""Addresses that do something or are personal: the cart, the login, a wish list."""

import re
from urllib.parse import parse_qsl, urlsplit

LISTING_ADDRESS = re.compile(
    r"""(?<![a-z])(?:[ck]at[eé]gor[a-z]* | collections? | catalog(?:ue)? | (?:item|product|goods)?[-_]?list
        | shopbrand | departments? | genre | browse | cpath | cat(?:_?id)? | cate
        | cbid | grp | ct\d+ | lineup
    )(?![a-z]) | /c/""",
    re.IGNORECASE | re.VERBOSE,
)
# A shop may also sell these.
_CONTAINERS = r"""cart | basket | bag | favou?rites? | bookmarks? | compare | register | customer | members?
    | warenkorb | panier | carrito | carrinho | kago"""
_FUNCTIONS = rf"""(?:shopping|view|my|add|show|product)?[-_]?(?:to[-_]?)?(?:{_CONTAINERS}|wish[-_]?list)
        (?:[-_]?(?:in|add|view|index))?
    | checkout\w* | log[-_]?(?:in|out|on|off) | sign[-_]?(?:in|out|up) | (?:my|create)?[-_]?account\w*
    | my[-_]?page | registration | password\w* | buy_now | add_product"""
_FUNCTION = re.compile(rf"(?:^|/)(?:{_FUNCTIONS})(?:\.\w+)?(?:/|$)", re.IGNORECASE | re.VERBOSE)
_FUNCTION_HINT = re.compile(
    "car[rt]|basket|bag|check|log|sign|account|my|wish|favo|book|compare|regist|customer|member|passw|"
    "buy|add|waren|panier|kago"
)
_ROUTING = frozenset("action act mode route main_page controller page do cmd task view".split())
_MAY_BE_GOODS = re.compile(
    rf"(?!/?(?:cart|warenkorb|register)\b)(?:.*/)?(?:{_CONTAINERS})(?:\.\w+|(?:/[a-z-]+)*(?:/page/\d+)?/?)",
    re.IGNORECASE | re.VERBOSE,
)
_NAMES_A_PRODUCT = re.compile(
    r"(?:^|&)(?:[^=&]*(?:sku|item|prod|qty|quantity)[^=&]*=|(?!p(?:age)?=)[^=&]+=\d+(?:&|$))"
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


def is_action(url: str) -> bool:
    """Whether it is named like a site's function, and lies in no category's folder."""
    if not _FUNCTION_HINT.search(url.lower()):
        return False
    try:
        parts = urlsplit(url)
    except ValueError:
        return True
    if _SIDE_EFFECT.search(f"{parts.path}?{parts.query}"):
        return True
    if named := _FUNCTION.search(parts.path):
        return not LISTING_ADDRESS.search(parts.path, 0, named.start() + 1)
    return any(name.lower() in _ROUTING and _FUNCTION.search(value) for name, value in parse_qsl(parts.query))


def is_off_limits(url: str) -> bool:
    """Whether a crawl never asks for it. `/basket` is only looked at, and may turn out to sell baskets."""
    address = re.sub(r"^\w+://[^/]*", "", url)
    if _SIDE_EFFECT.search(address):
        return True
    path, _, query = address.partition("?")
    return is_action(url) and not (_MAY_BE_GOODS.fullmatch(path) and not _NAMES_A_PRODUCT.search(query))

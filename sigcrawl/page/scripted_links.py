"""Addresses that are no plain links: those of drop-down menus, buttons and embedded pages."""

import re
from collections.abc import Iterator

from sigcrawl.page import Link, Page

_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?\w+=|[\w./-]+\.(?:s?html?|php|cgi|aspx?)\b")
# A script that asks first, or that sends a query, may change something.
_JUMP = re.compile(
    r"""\s*(?:javascript:\s*)?(?:void\(\s*)?(?:\w+\.)?
    (?: location(?:\.href)?\s*= | (?:open|location\.(?:replace|assign))\( )
    \s*['"]([^'"?]+)['"]\s*(?:[;,)]|$)""",
    re.VERBOSE,
)
_HOLDS_ADDRESS = {"object": "data", "embed": "src"}
_SWITCH = re.compile("lang|locale|currenc|country", re.IGNORECASE)


def scripted_links(page: Page) -> Iterator[Link]:
    """Less the drop-downs that choose a language or a currency."""
    for menu in page.document.iter_elements("select"):
        if not any(_SWITCH.search(menu.attr(name) or "") for name in ("name", "id", "class")):
            for option in menu.iter_elements("option"):
                if _ADDRESS.match(href := option.attr("value") or ""):
                    yield Link(href, " ".join(option.text.split()), option)
    for button in page.document.select("[onclick], [data-href], a[href^=javascript], object, embed"):
        script = button.attr("onclick") or button.attr("href") or ""
        address = jump_in(script) or button.attr(_HOLDS_ADDRESS.get(button.tag, "data-href"))
        if address and "?" not in address:  # a query may change something
            yield Link(address, " ".join(button.text.split()), button)


def jump_in(script: str) -> str | None:
    """Where it goes, if that is the first thing that it does."""
    return jump[1] if (jump := _JUMP.match(script)) else None

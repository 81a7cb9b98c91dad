"""Addresses that a line of script goes to, from a drop-down menu or a button."""

import re
from collections.abc import Iterator

from sigcrawl.page import Link, Page

_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?\w+=|[\w./-]+\.(?:s?html?|php|cgi|aspx?)\b")
# A button that asks first, or that sends a query, may change something.
_JUMP = re.compile(r"""\s*(?:javascript:)?(?:\w+\.)?location(?:\.href)?\s*=\s*['"]([^'"?]+)['"]\s*(?:;|$)""")
_SWITCH = re.compile("lang|locale|currenc|country", re.IGNORECASE)


def scripted_links(page: Page) -> Iterator[Link]:
    """Less the drop-downs that choose a language or a currency."""
    for menu in page.document.iter_elements("select"):
        if not any(_SWITCH.search(menu.attr(name) or "") for name in ("name", "id", "class")):
            for option in menu.iter_elements("option"):
                if _ADDRESS.match(href := option.attr("value") or ""):
                    yield Link(href, " ".join(option.text.split()), option)
    for button in page.document.select("[onclick], [data-href]"):
        jump = _JUMP.match(button.attr("onclick") or "")
        if href := jump[1] if jump else button.attr("data-href"):
            yield Link(href, " ".join(button.text.split()), button)

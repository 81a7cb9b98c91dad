"""Telling a listing that only scripts draw from a shop with nothing to sell."""

import re

from sigcrawl.offers.listing.emptiness import empty_notices
from sigcrawl.page import Page, text_runs

_LISTS = "products product-list productlist product-grid item-list itemlist results".split()
_NAMED_A_LIST = ", ".join(f"[{attribute}*={word} i]" for attribute in ("id", "class") for word in _LISTS)
_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [ng-view], [data-reactroot], "
    f"#items, #list, #catalog, :is(div, ul, section, main, tbody):is({_NAMED_A_LIST})"
)
_TEMPLATES = "[v-for], [ng-repeat], [x-for], [data-bind*=foreach], [class*=skeleton i]"
_PRICES_IN_SCRIPT = re.compile(r"""(?:price|amount)\w{0,12}\\?["']?\s?:\s?\\?["'{]?\W?\d""", re.IGNORECASE)
_PRICE_SLOT = re.compile(r"(?:\{\{|\$\{)[^{}]{0,40}price", re.IGNORECASE)
_WAITING = re.compile(r"javascript|loading|読み?込み?中", re.IGNORECASE)
_LITTLE_TEXT = 200


def is_drawn_by_scripts(page: Page) -> bool:
    """For a page on which no offer was found: whether a browser would be likely to show some."""
    scripts = page.document.select("script:not([type*='ld+json'])")
    if not scripts or empty_notices(page.texts):
        return False
    text = " ".join(run.text for run in text_runs(page.root))
    data = " ".join(script.text for script in page.document.select("script"))
    if len(_PRICES_IN_SCRIPT.findall(data)) > 2 or _PRICE_SLOT.search(data) or _PRICE_SLOT.search(text):
        return True
    if page.root.select_one(_TEMPLATES):
        return True
    for mount in page.root.select(_MOUNTS):
        shown = "".join(mount.text.split())
        if (not shown or (len(shown) < _LITTLE_TEXT and _WAITING.search(shown))) and not mount.closest(
            "header, nav, footer, form"
        ):
            return True
    notes = " ".join(note.text for note in page.document.select("noscript"))
    return len(text) < _LITTLE_TEXT and (not text.strip() or bool(_WAITING.search(f"{text} {notes}")))

"""Telling a listing that only scripts draw from a shop with nothing to sell."""

import re

from sigcrawl.offers.listing.emptiness import empty_notices
from sigcrawl.page import Page, text_runs

_MOUNTS = (
    "#root, #app, #__next, #__nuxt, #___gatsby, app-root, [ng-app], [ng-view], [data-reactroot], "
    + ", ".join(
        f":is(div, ul, section, main, tbody)[{attribute}*={word} i]"
        for attribute in ("id", "class")
        for word in (
            "products",
            "product-list",
            "productlist",
            "product-grid",
            "item-list",
            "itemlist",
            "results",
        )
    )
    + ", #items, #list, #catalog"
)
_TEMPLATES = "[v-for], [ng-repeat], [x-for], [data-bind*=foreach], [class*=skeleton i]"
_PRICES_IN_SCRIPT = re.compile(r"""(?:price|amount)\w{0,12}\\?["']?\s?:\s?\\?["'{]?\W?\d""", re.IGNORECASE)
_PRICE_SLOT = re.compile(r"(?:\{\{|\$\{)[^{}]{0,40}price", re.IGNORECASE)
_WAITING = re.compile(r"javascript|loading|読み?込み?中", re.IGNORECASE)
_LITTLE_TEXT = 200


def says_it_is_empty(page: Page) -> bool:
    return bool(empty_notices(page.texts))


def is_drawn_by_scripts(page: Page) -> bool:
    """For a page on which no offer was found: whether a browser would be likely to show some."""
    scripts = page.document.select("script:not([type*='ld+json'])")
    if not scripts:
        return False
    text = " ".join(run.text for run in text_runs(page.root))
    if says_it_is_empty(page):
        return False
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

"""A site list's `follow`, `next` and `within`: CSS or XPath, run by parsel."""

import re
from collections.abc import Sequence

from cssselect import SelectorError
from parsel import Selector, css2xpath

from sigcrawl.page import Page

_XPATH = re.compile(r"[/(]|\.\.?/|[\w*-]+/|[\w*-]+\[@|id\(|descendant(-or-self)?::")


def checked(selector: str) -> str:
    """`selector` itself. Raises `ValueError` unless parsel can run it."""
    try:
        Selector(text="<a></a>").xpath(_xpath(selector))
    except (SelectorError, ValueError) as error:
        raise ValueError(f"{selector!r} is neither CSS nor XPath: {error}") from None
    return selector


def selected_links(page: Page, selectors: Sequence[str]) -> list[str]:
    """The addresses, as written, that the selectors pick: attributes, links, or parts around links."""
    hrefs = []
    for match in _matches(page, selectors):
        if isinstance(match.root, str):
            hrefs.append(match.root)
        else:
            hrefs += match.xpath(
                ".//@href | descendant-or-self::*[self::frame or self::iframe]/@src"
            ).getall()
    return hrefs


def narrow(page: Page, selectors: Sequence[str]) -> None:
    """Leave the miner only the parts that the selectors pick, still inside the tags around them."""
    parts = {match.root for match in _matches(page, selectors) if hasattr(match.root, "tag")}
    outermost = {part for part in parts if parts.isdisjoint(part.iterancestors())}
    around = {ancestor for part in outermost for ancestor in part.iterancestors()}
    for element in around:
        element.text = None
        for child in list(element):
            child.tail = None
            if child not in around and child not in outermost:
                element.remove(child)
    markup = "<body>"
    if parts:
        markup = Selector(root=parts.pop().getroottree().getroot(), type="html").get()
    page.root = Page(markup.encode(), page.url, "utf-8").root


def _matches(page: Page, selectors: Sequence[str]) -> list[Selector]:
    # A selector is written for the browser's tree or for the source, and only the browser's has `tbody`.
    # The browser's comes first, since parsel drops whatever follows a stray `</html>`.
    for markup in (page.document.html, page.source):
        tree = Selector(text=markup, type="html")
        if matches := [match for selector in selectors for match in tree.xpath(_xpath(selector))]:
            return matches
    return []


def _xpath(selector: str) -> str:
    return selector if _XPATH.match(selector) else css2xpath(selector)

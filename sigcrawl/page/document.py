"""One page: decoded and parsed once, each on first use."""

import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urljoin

import turbohtml

from sigcrawl import limits
from sigcrawl.page.decoding import decode
from sigcrawl.page.search import TextNodes

_PLAIN_PATH = re.compile(r"(?:/[\w%~-][\w%~.-]*)+/?(?:\?[\w%=&.+-]+)?", re.ASCII).fullmatch
_ADDRESS = re.compile(r"https?://|\.{0,2}/|\?\w+=|[\w./-]+\.(?:s?html?|php|cgi|aspx?)\b")
_SWITCH = re.compile("lang|locale|currenc|country", re.IGNORECASE)


class Link(NamedTuple):
    href: str  # as written; `Page.resolve` makes it absolute
    text: str
    element: turbohtml.Element


class Page:
    """`charset` is the HTTP header's or the user's. `currency` is what the user says the prices are in."""

    def __init__(
        self, body: bytes, url: str | None = None, charset: str | None = None, currency: str | None = None
    ) -> None:
        self.body = body
        self.url = url
        self.charset = charset
        self.currency = currency

    @property
    def is_pdf(self) -> bool:
        return self.body.startswith(b"%PDF-")

    @cached_property
    def source(self) -> str:
        """The markup as written, or a PDF's text as markup. Raises `UnreadablePageError`."""
        if self.is_pdf and len(self.body) <= limits.PAGE_BYTES:
            from sigcrawl.page.pdf import pdf_as_html  # slow to import, and seldom needed

            return pdf_as_html(self.body)
        return decode(self.body, self.charset)

    @cached_property
    def document(self) -> turbohtml.Document:
        return turbohtml.parse(self.source, positions=False)

    @cached_property
    def root(self) -> turbohtml.Element:
        """The part to read: the whole body, unless a site's `within` has narrowed it."""
        return self.document.select_one("body, frameset") or turbohtml.Element("body")

    @cached_property
    def texts(self) -> TextNodes:
        return TextNodes(self.root)

    @cached_property
    def title(self) -> str:
        element = self.document.select_one("title")
        return " ".join(element.text.split()) if element else ""

    @property
    def style_sheets(self) -> str:
        return "".join(element.text for element in self.document.iter_elements("style"))

    @cached_property
    def base_url(self) -> str:
        return self.document.base_url(self.url or "")

    @cached_property
    def links(self) -> list[Link]:
        """Anchors, image-map areas and frames, in page order."""
        return [
            Link(href.strip(), " ".join(element.text.split()), element)
            for element in self.document.iter_elements(("a", "area", "frame", "iframe"))
            if (href := element.attr("href") or element.attr("src"))
        ]

    @property
    def drop_down_links(self) -> list[Link]:
        """Where a `<select>` menu or pager jumps to, unless it chooses a language or a currency."""
        return [
            Link(href, " ".join(option.text.split()), option)
            for menu in self.document.iter_elements("select")
            if not any(_SWITCH.search(menu.attr(name) or "") for name in ("name", "id", "class"))
            for option in menu.iter_elements("option")
            if _ADDRESS.match(href := option.attr("value") or "")
        ]

    @cached_property
    def _origin(self) -> str:
        return urljoin(self.base_url, "/").removesuffix("/")

    def resolve(self, href: str) -> str | None:
        """An absolute URL where the page's address is known, else `href` as written. None if malformed."""
        try:
            if _PLAIN_PATH(href) and self._origin:  # most links, for which `urljoin` is slow
                return self._origin + href
            return urljoin(self.base_url, href.strip())
        except ValueError:
            return None

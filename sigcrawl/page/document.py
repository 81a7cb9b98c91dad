"""One page: decoded and parsed once, each on first use."""

import re
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urljoin

import turbohtml

from sigcrawl import limits
from sigcrawl.page.decoding import decode
from sigcrawl.page.search import TextNodes

# Where a link starts from, and a rest that `urljoin` would leave as it is.
_PLAIN_LINK = re.compile(
    r"""(//[\w.-]++/ | / | (?:\.\.?/)*+) ((?:[\w%~+,=@-][\w%~+,=@.-]*+/?)++ (?:\?[!$-~]++)?)""",
    re.ASCII | re.VERBOSE,
)
# An address whose origin and path `urljoin` would leave as they are.
_PLAIN_BASE = re.compile(r"((https?://[\w.:-]++/)(?:[\w%~+,=@-][\w%~+,=@.-]*+/?)*+)(?:\?|$)", re.ASCII)
_PLAIN_QUERY = re.compile(r"\?[!$-~]+")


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
    def located_document(self) -> turbohtml.Document:
        """The tree with each element's place in the source. Asked for first, it serves as `document` too."""
        located = turbohtml.parse(self.source, source_locations=True)
        vars(self).setdefault("document", located)
        return located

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
    def _starts(self) -> dict[str, str]:
        """What the start of a link stands for. `urljoin` is slow, and a page's links have few starts."""
        plain = _PLAIN_BASE.match(self.base_url)
        return {"?": plain[1], "/": plain[2]} if plain else {}

    @cached_property
    def links(self) -> list[Link]:
        """Anchors, image-map areas and frames, in page order."""
        return [
            Link(href.strip(), " ".join(element.text.split()), element)
            for element in self.document.iter_elements(("a", "area", "frame", "iframe"))
            if (href := element.attr("href") or element.attr("src"))
        ]

    def resolve(self, href: str) -> str | None:
        """An absolute URL where the page's address is known, else `href` as written. None if malformed."""
        href, starts = href.strip(), self._starts
        try:
            if (plain := _PLAIN_LINK.fullmatch(href)) and (starts or self.base_url.startswith("http")):
                if plain[1] not in starts:
                    starts[plain[1]] = urljoin(self.base_url, plain[1] or "./")
                return starts[plain[1]] + plain[2]
            if "?" in starts and _PLAIN_QUERY.fullmatch(href):
                return starts["?"] + href
            return urljoin(self.base_url, href)
        except ValueError:
            return None

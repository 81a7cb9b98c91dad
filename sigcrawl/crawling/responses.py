"""What a response holds for a crawl: a page, its validators, or a redirect."""

import re
import string
from email.message import Message
from functools import lru_cache
from html import escape
from http import HTTPStatus
from urllib.parse import quote, urljoin

from scrapy import Request
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from sigcrawl import limits
from sigcrawl.crawling.addresses import web_url
from sigcrawl.crawling.failures import status_error
from sigcrawl.crawling.problems import Cause, FetchError

_REDIRECTS = (301, 302, 303, 307, 308)
# With no type at all, the body decides whether it is text.
_PAGE_TYPES = ("text/html", "application/xhtml+xml", "application/pdf", "")
_SHORT_ANSWER = 500  # bytes of JSON, which may be a refusal
_MEDIA = ("image/", "audio/", "video/")
_BYTE_ORDER_MARK = re.compile(rb"^(?:\xef\xbb\xbf)?")
_PAGE_START = re.compile(
    _BYTE_ORDER_MARK.pattern
    + rb"""(?: %PDF-
        | \s* (?:<\?xml[^>]*>\s*)?
          <(?:!--|!doctype\ html|html|head|body|meta|title|style|script|h\d|div|table|p) )""",
    re.IGNORECASE | re.VERBOSE,
)
_MARKUP_START = re.compile(
    _BYTE_ORDER_MARK.pattern + rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!doctype[^>]*>|(?=<[!a-z]|$))", re.IGNORECASE
)
_NEXT_LINK = re.compile(rb'<([^<>]*)>[^<]*;\s*rel\s*=\s*(?:"(?:[^"]* )?)?next(?![\w-])', re.IGNORECASE)


def check_status(response: Response) -> None:
    if response.status not in (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION):
        raise status_error(response.status)


def page_body(response: Response) -> bytes:
    """Whatever its label, a body that starts like HTML or PDF is a page. Raises `FetchError`."""
    check_status(response)
    media_type, body = content_type(response.headers)[0], response.body
    if media_type in _PAGE_TYPES or _PAGE_START.match(body):
        return body
    if media_type == "text/plain" or (media_type.endswith("json") and len(body) < _SHORT_ANSWER):
        return _BYTE_ORDER_MARK.sub(b"\\g<0><plaintext>", body)  # as a browser shows it
    raise FetchError(Cause.NOT_A_PAGE, f"not a web page: it is {media_type!a}")


def with_header_links(body: bytes, headers: Headers) -> bytes:
    """A next page or a refresh in the headers is written into the markup, and so is stored with the page."""
    tags = b""
    if following := _NEXT_LINK.search(b",".join(headers.getlist(b"Link"))):
        tags += b'<link rel="next" href="%s">' % _as_attribute(following[1])
    if refresh := headers.get(b"Refresh"):
        tags += b'<meta http-equiv="refresh" content="%s">' % _as_attribute(refresh)
    start = _MARKUP_START.match(body) if tags else None
    return start[0] + tags + body[start.end() :] if start else body


def _as_attribute(header: bytes) -> bytes:
    return escape(quote(header, f" {string.punctuation}")).encode()


def skip_large_files(headers: Headers, body_length: object, request: Request) -> None:
    """For `headers_received`: a film or an archive behind a plain link need not be downloaded to be known."""
    media_type = content_type(headers)[0]
    is_large = isinstance(body_length, int) and body_length > limits.PAGE_BYTES
    is_file = media_type.startswith("application/") and not media_type.endswith(("pdf", "xml"))
    if "fetch" in request.meta and (media_type.startswith(_MEDIA) or (is_file and is_large)):
        raise StopDownload(fail=False)


def content_type(headers: Headers) -> tuple[str, str | None]:
    """The media type, empty if none is given, and the charset."""
    return _parsed_type(headers.get(b"Content-Type") or b"")


@lru_cache(maxsize=256)
def _parsed_type(header: bytes) -> tuple[str, str | None]:
    message = Message()
    message["Content-Type"] = header.decode("latin-1")
    return message.get_content_type() if b"/" in header else "", message.get_content_charset()


def validator(response: Response, name: bytes) -> str | None:
    """An ETag or a Last-Modified, if it can be stored and sent back as it came."""
    value = (response.headers.get(name) or b"").decode("latin-1")
    return value if value and value.isascii() and value.isprintable() else None


def redirect_target(response: Response) -> str | None:
    """Raises `FetchError` if it redirects to no web address."""
    if response.status not in _REDIRECTS or not (location := response.headers.get(b"Location")):
        return None
    try:
        target = web_url(urljoin(response.url, quote(location, string.punctuation)))
    except ValueError:
        target = None
    if target is None:
        raise FetchError(Cause.OFF_SITE, "redirects to something that is no http or https address")
    return target

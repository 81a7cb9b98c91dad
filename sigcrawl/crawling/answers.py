"""What a server's response, or the lack of one, means to a crawl."""

import os
import re
import string
from dataclasses import dataclass
from datetime import UTC, datetime
from http import HTTPStatus
from http.client import responses
from urllib.parse import quote, urljoin

import aiohttp

from sigcrawl.crawling.addresses import host_of, web_url
from sigcrawl.crawling.guard import cannot_resolve
from sigcrawl.crawling.manners import retry_after
from sigcrawl.crawling.problems import Cause, FetchError

_ROBOTS_BYTES = 512 << 10  # RFC 9309 asks that at least 500 KiB be read
_REDIRECTS = (301, 302, 303, 307, 308)
_REFUSALS = (401, 402, 403, 407, 429, 451)
_SLOW_DOWN = (429, 503)
_HTML_TYPES = ("text/html", "application/xhtml+xml")
_SNIFFED_BYTES = 512
_START = re.compile(rb"^(?:\xef\xbb\xbf)?")
_MARKUP = re.compile(
    _START.pattern
    + rb"\s*(?:<\?xml[^>]*>\s*)?<(?:!--|!doctype html|html|head|body|meta|title|h\d|div|table|p)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Answer:
    """A page, a redirect, or a 304."""

    status: int
    body: bytes = b""
    charset: str | None = None
    etag: str | None = None
    last_modified: str | None = None
    location: str | None = None

    @property
    def is_unchanged(self) -> bool:
        return self.status == HTTPStatus.NOT_MODIFIED


class BusyError(FetchError):
    """The server asks everyone to slow down."""

    def __init__(self, cause: Cause, message: str, wait: float) -> None:
        super().__init__(cause, message)
        self.wait = wait


async def read_answer(response: aiohttp.ClientResponse, url: str, most: int | None) -> Answer:
    """A page of `most` bytes at most; or, with None, a robots.txt of any type, as far as it counts."""
    status, header = response.status, response.headers.get
    if status in _REDIRECTS and (location := header("Location")):
        return Answer(status, location=_redirect_target(url, location))
    if status == HTTPStatus.NOT_MODIFIED:
        return Answer(status)
    if status not in (HTTPStatus.OK, HTTPStatus.NON_AUTHORITATIVE_INFORMATION):
        raise _status_error(status, header("Retry-After"))
    if most is None:
        return Answer(status, await _read_up_to(response, _ROBOTS_BYTES))
    return Answer(
        status,
        await _read_page(response, most),
        response.charset,
        _plain(header("ETag")),
        _plain(header("Last-Modified")),
    )


async def _read_page(response: aiohttp.ClientResponse, most: int) -> bytes:
    """Whatever type it is labelled with, a body that starts with a tag is a page."""
    media_type = response.content_type
    start = await _read_up_to(response, _SNIFFED_BYTES)
    if media_type not in _HTML_TYPES and not _MARKUP.match(start):
        if media_type != "text/plain":
            raise FetchError(Cause.NOT_A_PAGE, f"not a web page: it is {media_type!a}")
        start = _START.sub(b"\\g<0><plaintext>", start)  # as a browser shows it
    if (response.content_length or 0) > most or len(body := start + await _read_up_to(response, most)) > most:
        raise FetchError(Cause.LIMIT, f"larger than the limit of {most / 2**20:g} MiB for a page")
    return body


async def _read_up_to(response: aiohttp.ClientResponse, most: int) -> bytes:
    """The decompressed body, or its start if that is already longer than `most`."""
    chunks, size = [], 0
    while size <= most and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def _plain(validator: str | None) -> str | None:
    """A validator that can be stored and sent back as it came."""
    return validator if validator and validator.isascii() and validator.isprintable() else None


def _redirect_target(url: str, location: str) -> str:
    try:
        target = web_url(urljoin(url, quote(location, string.punctuation, errors="surrogateescape")))
    except ValueError:
        target = None
    if target is None:
        raise FetchError(Cause.OFF_SITE, "redirects to something that is no http or https address")
    return target


def _status_error(status: int, wait: str | None) -> FetchError:
    said = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in _REFUSALS:
        cause, said = Cause.REFUSED, f"refused: {said}"
    elif 400 <= status < 500 and status != HTTPStatus.REQUEST_TIMEOUT:
        cause = Cause.DEAD_LINK
    else:
        cause = Cause.SERVER_ERROR if status >= 400 else Cause.NOT_A_PAGE
    if status in _SLOW_DOWN:
        return BusyError(cause, said, retry_after(wait, datetime.now(UTC)))
    return FetchError(cause, said)


def explained(error: Exception, url: str, timeout: float) -> FetchError:
    """In our own words, since the library's may quote the server's bytes or a proxy's password."""
    host = host_of(url)
    match error:
        case aiohttp.ClientConnectorCertificateError():
            reason = getattr(error.certificate_error, "verify_message", "it is not valid")
            return FetchError(Cause.CERTIFICATE, f"the certificate of {host} cannot be verified: {reason}")
        case aiohttp.ClientSSLError():
            return FetchError(Cause.CERTIFICATE, f"no secure connection to {host}: the TLS handshake failed")
        case aiohttp.ClientConnectorDNSError():
            return FetchError(Cause.UNREACHABLE, cannot_resolve(error.host, error.os_error))
        case aiohttp.ClientConnectorError():
            reason = os.strerror(error.errno) if error.errno else "no route or no answer"
            return FetchError(Cause.UNREACHABLE, f"cannot connect to {error.host}:{error.port}: {reason}")
        case aiohttp.ConnectionTimeoutError():
            return FetchError(Cause.UNREACHABLE, f"cannot connect to {host}: timed out")
        case aiohttp.ClientHttpProxyError():
            return FetchError(Cause.UNREACHABLE, f"the proxy answered HTTP {error.status}")
        case aiohttp.InvalidURL():
            return FetchError(Cause.DEAD_LINK, "its address, or the proxy's, is malformed")
        case TimeoutError():
            return FetchError(Cause.BROKEN, f"timed out after {timeout:g} s")
        case aiohttp.ClientPayloadError():
            return FetchError(Cause.BROKEN, "the body is truncated or corrupt")
        case aiohttp.ClientResponseError():
            return FetchError(Cause.BROKEN, "the answer is not valid HTTP")
    return FetchError(Cause.BROKEN, "the connection was reset")

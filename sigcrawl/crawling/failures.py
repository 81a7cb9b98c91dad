"""Why a download failed, in our own words: a library's may quote the server's bytes or a proxy's password."""

import re
from collections.abc import Iterator
from http import HTTPStatus
from http.client import responses

from OpenSSL import SSL
from scrapy import Request, exceptions
from scrapy.core.downloader.handlers.http11 import TunnelError
from scrapy.utils.httpobj import urlparse_cached
from twisted.internet import error as twisted
from twisted.python.failure import Failure

from sigcrawl.crawling.problems import Cause, FetchError

SLOW_DOWN = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE)
_REFUSALS = (401, 402, 403, 407, 429, 451)
_NO_PAGE = (HTTPStatus.NO_CONTENT, HTTPStatus.RESET_CONTENT, HTTPStatus.MULTIPLE_CHOICES)


class NotAskedError(FetchError, exceptions.IgnoreRequest):
    """One of our middlewares kept a request from being sent."""


def status_error(status: int) -> FetchError:
    said = f"HTTP {status} {responses.get(status, '')}".strip()
    if status in _REFUSALS:
        return FetchError(Cause.REFUSED, f"refused: {said}")
    if 400 <= status < 500 and status != HTTPStatus.REQUEST_TIMEOUT:
        return FetchError(Cause.DEAD_LINK, said)
    # Any other answer withholds a page that may well exist: some firewalls put their challenge in a 202.
    return FetchError(Cause.NOT_A_PAGE if status in _NO_PAGE else Cause.SERVER_ERROR, said)


def cannot_resolve(name: str) -> str:
    return f"cannot resolve the name {name}"


def explained(error: BaseException, request: Request) -> FetchError:
    if isinstance(error, FetchError):
        return error
    causes = list(_causes(error))
    if failure := _no_connection(causes, request):
        return failure
    match error:
        case exceptions.DownloadTimeoutError():
            return FetchError(Cause.BROKEN, f"timed out after {request.meta['download_timeout']:g} s")
        case exceptions.ResponseDataLossError() | exceptions.DecompressionError():
            return FetchError(Cause.BROKEN, "the body is truncated or corrupt")
        case exceptions.DownloadFailedError() if isinstance(causes[-1], twisted.ConnectionClosed):
            return FetchError(Cause.BROKEN, "the connection was reset")
        case exceptions.DownloadFailedError():
            return FetchError(Cause.BROKEN, "the answer is not valid HTTP")
        case exceptions.DownloadCancelledError():
            return _too_large(request)
        case exceptions.IgnoreRequest() if "DOWNLOAD_MAXSIZE" in str(error):
            return _too_large(request)
        case exceptions.IgnoreRequest():
            return FetchError(Cause.LIMIT, f"left out by a downloader middleware: {error}".rstrip(": "))
    return FetchError(Cause.BROKEN, f"the download failed with {type(error).__name__}")


def _no_connection(causes: list[BaseException], request: Request) -> FetchError | None:
    is_proxied = bool(request.meta.get("proxy"))
    host = urlparse_cached(request).netloc
    peer = "the proxy" if is_proxied else host
    for cause in causes:
        match cause:
            case twisted.DNSLookupError():
                name = "of the proxy" if is_proxied else urlparse_cached(request).hostname
                return FetchError(Cause.UNREACHABLE, cannot_resolve(name or host))
            case twisted.ConnectError() | twisted.ConnectingCancelledError():
                reason = "refused" if isinstance(cause, twisted.ConnectionRefusedError) else "no answer"
                return FetchError(Cause.UNREACHABLE, f"cannot connect to {peer}: {reason}")
            case TunnelError():
                status = re.search(r"'status': (\d+)", str(cause))
                said = f"answered HTTP {status[1]}" if status else "opened no tunnel"
                return FetchError(Cause.UNREACHABLE, f"the proxy {said}")
            case _ if _is_about_certificate(cause):
                return FetchError(Cause.CERTIFICATE, f"the certificate of {host} cannot be verified")
            case SSL.Error() if not isinstance(cause, SSL.SysCallError):
                return FetchError(Cause.CERTIFICATE, f"no secure connection to {host}: TLS failed")
    return None


def _is_about_certificate(error: BaseException) -> bool:
    is_for_another_host = type(error).__module__.startswith("service_identity")
    return is_for_another_host or (isinstance(error, SSL.Error) and "certificate verify" in str(error))


def _too_large(request: Request) -> FetchError:
    most = request.meta.get("download_maxsize", 0) / 2**20
    return FetchError(Cause.LIMIT, f"larger than the limit of {most:g} MiB for a page")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """The error, then what lies beneath it."""
    while error:
        yield error
        reasons: list[Failure] = getattr(error, "reasons", [])
        error = reasons[0].value if reasons else error.__cause__

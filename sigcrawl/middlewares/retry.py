"""Scrapy's retries, each after twice the wait."""

from scrapy import Request
from scrapy.downloadermiddlewares.retry import RetryMiddleware
from scrapy.http import Response

from sigcrawl.crawling.failures import explained
from sigcrawl.crawling.problems import Cause

_FIRST_WAIT_SECONDS = 0.5
_LONGEST_WAIT_SECONDS = 8  # a request that waits here holds up Ctrl-C
# An unreachable host gets one, so that a run with no network ends within 30 seconds.
_MOST_RETRIES = {Cause.UNREACHABLE: 1, Cause.CERTIFICATE: 0}


class BackoffRetryMiddleware(RetryMiddleware):
    def process_request(self, request: Request) -> None:
        if request.meta.get("retry_times"):
            request.meta["delay"] = backoff(request)

    def process_exception(  # type: ignore[override]
        self, request: Request, exception: Exception
    ) -> Request | Response | None:
        most = _MOST_RETRIES.get(explained(exception, request).cause)
        if most is not None and request.meta.get("retry_times", 0) >= most:
            return None
        return super().process_exception(request, exception)


def backoff(request: Request) -> float:
    """The seconds to wait before this try."""
    retries: int = request.meta.get("retry_times", 0)
    return min(_FIRST_WAIT_SECONDS * 2.0 ** max(retries - 1, 0), _LONGEST_WAIT_SECONDS)

"""Scrapy's proxy middleware, except that the environment's proxy is not asked for loopback."""

from scrapy import Request
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.utils.httpobj import urlparse_cached

from sigcrawl.crawling.addresses import is_loopback


class ProxyMiddleware(HttpProxyMiddleware):
    def process_request(self, request: Request) -> None:  # type: ignore[override]
        # Scrapy takes the password out of it, and the request for robots.txt needs it whole.
        request.meta.setdefault("given_proxy", request.meta.get("proxy"))
        if "proxy" in request.meta or not is_loopback(urlparse_cached(request).netloc):
            super().process_request(request)

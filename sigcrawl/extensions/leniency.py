"""Makes Scrapy's HTTP client read the untidy answers that a browser reads, and give up a silent host sooner.

Scrapy has no setting for either, so this changes two of its private classes. Tests cover both.
"""

from contextlib import suppress
from functools import cache
from typing import Any

from scrapy.core.downloader.handlers import http11
from twisted.web.http_headers import InvalidHeaderName

_HEADER_BYTES = 1 << 18
_CONNECT_SECONDS = 10


class LeniencyExtension:
    def __init__(self) -> None:
        _patch_client()


@cache
def _patch_client() -> None:
    parser: Any = http11._LenientHTTPClientParser
    agent: Any = http11._ScrapyAgent
    header_received, get_agent = parser.headerReceived, agent._get_agent

    def skip_bad_name(self: object, name: bytes, value: bytes) -> None:
        with suppress(InvalidHeaderName):
            header_received(self, name.strip(), value)

    parser.MAX_LENGTH, parser.headerReceived = _HEADER_BYTES, skip_bad_name
    agent._get_agent = lambda self, request, timeout: get_agent(self, request, min(timeout, _CONNECT_SECONDS))

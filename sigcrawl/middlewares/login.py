"""Sends the user and password of a site's start address, to that origin alone."""

from urllib.parse import unquote

from scrapy import Request
from w3lib.http import basic_auth_header

from sigcrawl.crawling.addresses import origin_of
from sigcrawl.crawling.downloads import site_of


class LoginMiddleware:
    def process_request(self, request: Request) -> None:
        if (site := site_of(request)) and site.logins and (login := site.logins.get(origin_of(request.url))):
            user, _, password = map(unquote, login.partition(":"))
            request.headers["Authorization"] = basic_auth_header(user, password, "utf-8")

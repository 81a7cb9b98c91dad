"""Sending the news through Apprise. Its URLs hold secrets, so no message quotes one."""

from collections.abc import Sequence

from sigcrawl.errors import ConfigError, SigcrawlError

try:
    from apprise import Apprise, NotifyFormat, OverflowMode
except ImportError as error:
    raise ConfigError("--notify needs Apprise: install sigcrawl with its `notify` extra") from error


class Notifier:
    """Made before the crawl, so that a wrong URL is named at once."""

    def __init__(self, urls: Sequence[str]) -> None:
        self._apprise = Apprise()
        for number, url in enumerate(urls, 1):
            service = Apprise.instantiate(url)
            if service is None:
                raise ConfigError(f"--notify: Apprise does not understand URL number {number}")
            # Otherwise a service refuses news that is longer than its messages, night after night.
            if service.overflow_mode == OverflowMode.UPSTREAM:
                service.overflow_mode = OverflowMode.SPLIT
            self._apprise.add(service)

    def send(self, text: str) -> None:
        result = self._apprise.notify(text, title="sigcrawl news", body_format=NotifyFormat.TEXT)
        if not result:
            failed = ", ".join(service.name for service in result if not service)
            raise SigcrawlError(f"could not send the news by {failed}; the next run will tell it again")

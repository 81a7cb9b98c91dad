"""Name look-ups for the address guard and for Scrapy's connections, which must get the same answer."""

import asyncio
import socket
import threading
from concurrent.futures import Future
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

from scrapy.resolver import HostResolution
from twisted.internet.address import IPv4Address, IPv6Address

from sigcrawl.crawling.reactor import installed_reactor

_LOOKUP_SECONDS = 10


class Lookup:
    """One name's addresses. The first answer stands for as long as anything holds this object."""

    def __init__(self, name: str) -> None:
        self._name = name

    async def addresses(self) -> list[str]:
        """Raises `OSError`."""
        answer = self._answer
        if not answer.done():
            await asyncio.wait([answer], timeout=_LOOKUP_SECONDS)
        if not answer.done():
            raise socket.gaierror(socket.EAI_AGAIN, f"no answer in {_LOOKUP_SECONDS} s")
        if answer.exception() and answer is vars(self).get("_answer"):
            del self._answer  # a retry asks again
        return answer.result()

    @cached_property
    def _answer(self) -> asyncio.Future[list[str]]:
        """In a daemon thread, not in a pool: a look-up that hangs must delay neither others nor the exit."""
        found: Future[list[str]] = Future()
        found.set_running_or_notify_cancel()
        threading.Thread(target=self._ask, args=(found,), daemon=True).start()
        return asyncio.wrap_future(found)

    def _ask(self, found: Future[list[str]]) -> None:
        try:
            answers = socket.getaddrinfo(self._name, None, type=socket.SOCK_STREAM)
            found.set_result(list(dict.fromkeys(str(answer[4][0]) for answer in answers)))
        except OSError as error:
            found.set_exception(error)
        except ValueError:
            found.set_exception(socket.gaierror(socket.EAI_NONAME, "not a host name"))


class _Resolver:
    """Twisted's `IHostnameResolver`. There is one reactor, so all the crawls of a process share it."""

    def __init__(self) -> None:
        self._lookups: WeakValueDictionary[str, Lookup] = WeakValueDictionary()

    def look_up(self, name: str) -> Lookup:
        return self._lookups.setdefault(name.lower(), Lookup(name))

    def resolveHostName(  # Twisted's names
        self, receiver: Any, hostName: str, portNumber: int = 0, *_: object, **__: object
    ) -> HostResolution:
        def deliver(found: asyncio.Task[list[str]]) -> None:
            for address in () if found.cancelled() or found.exception() else found.result():
                kind = IPv6Address if ":" in address else IPv4Address
                receiver.addressResolved(kind("TCP", address, portNumber))
            receiver.resolutionComplete()

        receiver.resolutionBegan(resolution := HostResolution(hostName))
        asyncio.create_task(self.look_up(hostName).addresses()).add_done_callback(deliver)
        return resolution


_RESOLVER = _Resolver()


def pin(name: str) -> Lookup:
    """While the caller keeps the result, each connection to `name` uses its addresses."""
    installed_reactor().installNameResolver(_RESOLVER)
    return _RESOLVER.look_up(name)

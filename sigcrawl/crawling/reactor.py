"""Twisted's reactor, for a process that runs many crawls.

A reactor cannot be started twice. So it is never stopped, and each crawl runs its asyncio loop.
"""

import asyncio
from functools import cache, partial
from threading import Thread
from typing import Any


@cache
def reactor_loop() -> asyncio.AbstractEventLoop:
    from twisted.internet import asyncioreactor

    loop = asyncio.SelectorEventLoop()
    asyncioreactor.install(loop)  # type: ignore[no-untyped-call]
    reactor = installed_reactor()
    reactor.getThreadPool().threadFactory = partial(Thread, daemon=True)  # or the exit would wait for them
    reactor.startRunning(installSignalHandlers=False)
    return loop


def installed_reactor() -> Any:
    """Importing it before one is installed would install the wrong kind."""
    from twisted.internet import reactor

    return reactor

"""A thread for a worker's crawls. On the queue's own loop, busy crawls would hold up its heartbeats."""

import asyncio
from collections.abc import Coroutine
from threading import Thread
from typing import Any, Self, TypeVar

from sigcrawl.crawling.reactor import reactor_loop

_Result = TypeVar("_Result")


class CrawlLoop:
    def __init__(self) -> None:
        self._loop = reactor_loop()
        self._thread = Thread(target=self._loop.run_forever, name="crawls", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()

    async def run(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        """Await `work` from another loop. When cancelled, this returns only once the work has stopped."""
        stop = asyncio.Event()
        done = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_until(stop, work), self._loop))
        try:
            return await asyncio.shield(done)
        except asyncio.CancelledError:
            self._loop.call_soon_threadsafe(stop.set)
            await asyncio.wait([done])
            raise


async def _until(stop: asyncio.Event, work: Coroutine[Any, Any, _Result]) -> _Result:
    working, stopped = asyncio.create_task(work), asyncio.create_task(stop.wait())
    await asyncio.wait([working, stopped], return_when=asyncio.FIRST_COMPLETED)
    working.cancel()
    stopped.cancel()
    return await working

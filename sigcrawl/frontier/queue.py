"""The targets that wait to be fetched, likeliest first, within a site's limit of pages."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count

from sigcrawl.crawling.addresses import host_of
from sigcrawl.frontier.targets import Stage, Target

_REQUESTS_A_HOST = 4
_REQUESTS_A_SITE = 16


class TargetQueue:
    def __init__(self, max_pages: int) -> None:
        # By host, so that a slow one stalls no other.
        self._heaps: dict[str, list[tuple[bool, Stage, int, int, Target]]] = {}
        self._order = count()
        self._busy_hosts: Counter[str] = Counter()
        self._busy_stages: Counter[Stage] = Counter()
        self._pages_left = max_pages

    @property
    def is_idle(self) -> bool:
        return not self._busy_hosts.total()

    def add(self, target: Target) -> None:
        entry = (not target.redirected_from, target.stage, -target.rank, next(self._order), target)
        heapq.heappush(self._heaps.setdefault(host_of(target.url), []), entry)

    def take(self, accepts: Callable[[Target], bool]) -> Iterator[Target]:
        """The targets to fetch now, if `accepts` still wants them. Hand each back to `done`."""
        while (host := self._host_with_room()) is not None:
            target = heapq.heappop(self._heaps[host])[-1]
            if not target.redirected_from:
                if not accepts(target):
                    continue
                self._pages_left -= 1
            self._busy_hosts[host] += 1
            self._busy_stages[target.stage] += 1
            yield target

    def done(self, target: Target) -> None:
        self._busy_hosts[host_of(target.url)] -= 1
        self._busy_stages[target.stage] -= 1

    def drain(self) -> list[Target]:
        waiting = [entry[-1] for heap in self._heaps.values() for entry in heap]
        self._heaps.clear()
        return waiting

    def _host_with_room(self) -> str | None:
        if self._busy_hosts.total() >= _REQUESTS_A_SITE:
            return None
        # When not all fit in `max_pages`, go one at a time, so that each page's links can jump the queue.
        is_tight = sum(map(len, self._heaps.values())) > self._pages_left
        stage = min(+self._busy_stages, default=Stage.SPARE)
        ready = [
            (heap[0], host)
            for host, heap in self._heaps.items()
            if heap
            and (heap[0][-1].redirected_from or (self._pages_left and heap[0][-1].stage <= stage))
            and (self.is_idle if is_tight else self._busy_hosts[host] < _REQUESTS_A_HOST)
        ]
        return min(ready)[1] if ready else None

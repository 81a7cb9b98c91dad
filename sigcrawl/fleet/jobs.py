"""What a job holds, and which sites must share one."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import filter as matching
from typing import Self

from sigcrawl.crawling.sites import Site


@dataclass(frozen=True, slots=True)
class Task:
    """A job's payload. It carries the sites whole, so workers need no site list."""

    run_id: int
    sites: tuple[Site, ...] = ()
    attempt: int = 1

    def as_payload(self) -> bytes:
        return json.dumps([self.run_id, [site.as_json() for site in self.sites], self.attempt]).encode()

    @classmethod
    def from_payload(cls, payload: bytes | None) -> Self:
        run_id, sites, attempt = json.loads(payload or b"")
        return cls(run_id, tuple(map(Site.from_json, sites)), attempt)

    @property
    def key(self) -> str:
        """The queue takes no second job with the key of one that is pending."""
        first = f"{self.sites[0].kind} {self.sites[0].id}" if self.sites else "close"
        return f"{self.run_id} {self.attempt} {first}"


def groups_by_host(sites: Sequence[Site]) -> list[tuple[Site, ...]]:
    """Sites that can reach one host, directly or through others, stand together, so one process paces it."""
    leaders = list(range(len(sites)))

    def leader(at: int) -> int:
        while leaders[at] != at:
            leaders[at] = leaders[leaders[at]]
            at = leaders[at]
        return at

    for one, other in _pairs_sharing_a_host(sites):
        leaders[leader(one)] = leader(other)
    groups: dict[int, list[Site]] = {}
    for at, site in enumerate(sites):
        groups.setdefault(leader(at), []).append(site)
    return [tuple(group) for group in groups.values()]


def _pairs_sharing_a_host(sites: Sequence[Site]) -> Iterator[tuple[int, int]]:
    first_on: dict[str, int] = {}
    for at, site in enumerate(sites):
        for host in site.hosts - {"*"}:
            yield at, first_on.setdefault(host, at)
    # Only hosts that end as a pattern does can match it, which keeps thousands of patterns cheap.
    by_ending: dict[str, list[str]] = {}
    for host in first_on:
        for start in (0, *(at for at, character in enumerate(host) if character == ".")):
            by_ending.setdefault(host[start:], []).append(host)
    for pattern, at in first_on.items():
        if "*" in pattern:
            _, dot, ending = pattern.rpartition("*")[2].partition(".")
            for host in matching(by_ending.get(dot + ending, first_on), pattern):
                yield at, first_on[host]
            # `hosts` drops `www.`, which the pattern matches.
            yield at, first_on.get(pattern.removeprefix("*."), at)

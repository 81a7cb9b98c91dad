"""One spelling for each of a site's SIGs, so that counts by SIG add up."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from math import inf

from sigcrawl.records import Host
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.meetings.names import aliases, clash, differ_by_a_slip
from sigcrawl.store.reports import IMPORTED

_DOMINANT_SHARE = 2 / 3
_RARE_SHARE = 1 / 10
_MOST_SIGS = 50


class SigNames:
    """The site list's name, or else the commonest, for the spellings that share a distinctive part with it.

    The site's own SIG is the site list's, the one that holds most of its meetings, or the front page's. It
    stands in for a missing name. A SIG that was renamed keeps each name for its own years.
    """

    def __init__(self, meetings: Sequence[Sequence[Host]], origin: Origin, front_name: str | None) -> None:
        named = [host for host in chain(*meetings) if aliases(host.sig)]
        self._usual = _usual_spellings(Counter(host.sig or "" for host in named), origin.name)
        self._numbers: dict[str | None, list[int | None]] = defaultdict(list)
        for host in named:
            self._numbers[self._usual[host.sig or ""]].append(host.number)
        self._join_variants()
        dominant = self._dominant(meetings)
        self.own: str | None = None
        if front_name and (not named or self.usual(front_name) in self._numbers):
            dominant = dominant or self.usual(front_name)
        self.own = origin.name or (dominant if origin.key != IMPORTED else None)
        # One meeting of another SIG, among the site's own, does not make the site that SIG's.
        is_guest = len(self._numbers.get(dominant, ())) == 1 < len(meetings)
        is_other = is_guest and clash(aliases(dominant), aliases(self.own))
        main = self.own if self.own in self._numbers else None if is_other else dominant
        if self.own and main:
            self._respell(main, self.own)

    def _join_variants(self) -> None:
        kept: list[str | None] = []
        for sig in sorted(self._numbers, key=lambda sig: (-len(self._numbers[sig]), sig)):
            if main := next((other for other in kept[:_MOST_SIGS] if self._is_variant(sig, other)), None):
                self._numbers[main] += self._numbers.pop(sig)
                self._respell(sig, main)
            else:
                kept.append(sig)

    def _is_variant(self, sig: str | None, main: str | None) -> bool:
        """Its numbers fit into the other's count, and it is nearly the same name or an abbreviation.

        An abbreviation must fill a hole in that count, or be rare: a SIG may also have been renamed.
        """
        ours, theirs = (set(filter(None, self._numbers[each])) for each in (main, sig))
        if not theirs or not theirs.isdisjoint(ours):
            return False
        neighbours = len(ours & {min(theirs) - 1, max(theirs) + 1})
        is_rare = len(theirs) <= max(1, _RARE_SHARE * len(ours))
        fits = neighbours == 2 or (is_rare and neighbours == 1)
        return differ_by_a_slip(aliases(sig), aliases(main)) or (
            fits and not clash(aliases(sig), aliases(main))
        )

    def _respell(self, old: str | None, new: str) -> None:
        self._usual = {name: new if usual == old else usual for name, usual in self._usual.items()}

    def _dominant(self, meetings: Sequence[Sequence[Host]]) -> str | None:
        """A meeting with a number and no name counts for no SIG, and one with neither counts against all."""
        commonest = min(self._numbers, key=lambda sig: (-len(self._numbers[sig]), sig), default=None)
        held = len(self._numbers.get(commonest, ()))
        named = sum(any(aliases(host.sig) for host in hosts) for hosts in meetings)
        is_dominant = held > _DOMINANT_SHARE * named and held >= sum(not hosts for hosts in meetings)
        return commonest if is_dominant else None

    def usual(self, sig: str | None) -> str | None:
        if not sig or not (parts := aliases(sig)):
            return self.own or sig
        if sig not in self._usual:  # of a meeting that has no talks
            known = {**self._usual, self.own or sig: self.own or sig}
            return next((known[name] for name in sorted(known) if parts & aliases(name)), sig)
        return self._usual[sig]

    def is_guest_in_own_count(self, host: Host) -> bool:
        """Another SIG that seldom meets here, under a number that is missing from the own SIG's count."""
        counted = self._numbers.get(self.own, ())
        if not host.number or not counted or self.weight(host.sig) > _RARE_SHARE * len(counted):
            return False
        lower = [number < host.number for number in counted if number]
        return host.number not in counted and any(lower) and not all(lower)

    def weight(self, sig: str | None) -> float:
        """How much the site is this SIG's."""
        return inf if sig == self.own else len(self._numbers.get(sig, ()))


def _usual_spellings(counts: Counter[str], site_name: str | None) -> dict[str, str]:
    named = sorted(counts, key=lambda name: (-counts[name], name))
    commonest = {alias: name for name in reversed(named) for alias in aliases(name)}
    owners = dict.fromkeys(aliases(site_name), site_name or "")
    usual = {}
    # Names with two parts go first, to join the spellings that have only one of them.
    for name in sorted(named, key=lambda name: len(aliases(name)) < 2):
        parts = sorted(aliases(name))
        fallback = min((commonest[alias] for alias in parts), key=lambda other: (-counts[other], other))
        usual[name] = next((owners[alias] for alias in parts if alias in owners), fallback)
        for alias in parts:
            owners.setdefault(alias, usual[name])
    return usual

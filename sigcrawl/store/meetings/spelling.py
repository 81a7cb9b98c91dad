"""One spelling for each of a site's SIGs, so that counts by SIG add up."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sigcrawl.records import Host
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.meetings.names import aliases, clash
from sigcrawl.store.reports import IMPORTED

_DOMINANT_SHARE = 2 / 3
_RARE_SHARE = 1 / 10


class Spellings:
    """The site list's name, or else the commonest, for the spellings that share a distinctive part with it.

    The site's own SIG is the site list's, or the one that holds most of its meetings. It stands in for a
    missing name, and for a rare spelling that continues its count. A SIG that was renamed keeps each name for
    its own years.
    """

    def __init__(self, hosts: Sequence[Host], origin: Origin) -> None:
        counts = Counter(host.sig for host in hosts if host.sig and aliases(host.sig))
        self._usual = _usual_spellings(counts, origin.name)
        numbers: dict[str, list[int | None]] = defaultdict(list)
        for host in hosts:
            if host.sig in self._usual:
                numbers[self._usual[host.sig]].append(host.number)
        dominant = next(
            (sig for sig in numbers if len(numbers[sig]) > _DOMINANT_SHARE * counts.total()), None
        )
        self.own = origin.name or (dominant if origin.key != IMPORTED else None)
        if not self.own:
            return
        main = self.own if self.own in numbers else dominant
        variants = {main} | {
            sig
            for sig, own in numbers.items()
            if main
            and len(own) <= _RARE_SHARE * len(numbers[main])
            and None not in own
            and set(own).isdisjoint(numbers[main])
            and not clash(aliases(sig), aliases(main))
        }
        if main and main != self.own and clash(aliases(main), aliases(self.own)) and len(numbers[main]) == 1:
            variants = set()  # one meeting of another SIG does not make the site that SIG's
        self._usual = {name: self.own if sig in variants else sig for name, sig in self._usual.items()}

    def usual(self, sig: str | None) -> str | None:
        return self._usual.get(sig or "") or self.own or sig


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

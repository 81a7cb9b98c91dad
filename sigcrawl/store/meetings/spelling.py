"""One spelling for each of a site's SIGs, so that counts by SIG add up."""

from collections import Counter

from sqlalchemy import bindparam, select, update

from sigcrawl.store.journal import Journal
from sigcrawl.store.meetings.accounts import Origin
from sigcrawl.store.meetings.names import aliases
from sigcrawl.store.reports import IMPORTED
from sigcrawl.store.schema.meetings import meeting_host
from sigcrawl.store.sql import Sql, bound

_DOMINANT_SHARE = 2 / 3

_host = meeting_host.c
_HOSTS = Sql(
    select(*_host["meeting_id", "position", "stated_sig", "sig"]).where(_host.site_id == bindparam("id"))
)
_RENAME = Sql(
    update(meeting_host)
    .where(_host.meeting_id == bindparam("id"), _host.position == bindparam("at"))
    .values(bound("sig"))
)


def settle_spelling(journal: Journal, origin: Origin) -> None:
    hosts = _HOSTS.rows(journal.connection, id=origin.site_id)
    usual = usual_spellings(Counter(stated for _, _, stated, _ in hosts), origin)
    renamed = [
        {"id": meeting_id, "at": position, "sig": usual[stated]}
        for meeting_id, position, stated, sig in hosts
        if sig != usual[stated]
    ]
    _RENAME.run_many(journal.connection, renamed)
    journal.to_index.update(row["id"] for row in renamed)


def usual_spellings(counts: Counter[str | None], origin: Origin) -> dict[str | None, str | None]:
    """The site list's name, or else the commonest, for the spellings that share a telling part with it.

    A meeting that names no SIG gets the site list's name, or that of the SIG that holds most of the site's
    meetings. A SIG that was renamed keeps each name for its own years.
    """
    named = sorted(
        (name for name in counts if name and aliases(name)), key=lambda name: (-counts[name], name)
    )
    owners = dict.fromkeys(aliases(origin.name), origin.name)
    usual: dict[str | None, str | None] = {}
    totals: Counter[str | None] = Counter()
    # Names with two parts go first, to join the spellings that have only one of them.
    for name in sorted(named, key=lambda name: len(aliases(name)) < 2):
        kin = [other for other in named if aliases(other) & aliases(name)]
        owner = next((owners[alias] for alias in sorted(aliases(name)) if alias in owners), kin[0])
        owners = dict.fromkeys(aliases(name), owner) | owners
        usual[name] = owner
        totals[owner] += counts[name]
    dominant = next(
        (name for name, count in totals.items() if count > _DOMINANT_SHARE * totals.total()), None
    )
    fallback = origin.name or (dominant if origin.key != IMPORTED else None)
    return {name: usual.get(name) or fallback or name for name in counts}

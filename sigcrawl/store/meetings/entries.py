"""A page's talks over time: what it shows now, and after that what it has dropped."""

from collections.abc import Sequence
from dataclasses import replace

from sigcrawl.store.meetings.accounts import ProgramEntry, Titles, count_shared, title_hashes
from sigcrawl.store.meetings.pairing import corrected, pair


def revised_entries(
    old: Sequence[ProgramEntry], new: Sequence[ProgramEntry], inherited: frozenset[int]
) -> tuple[ProgramEntry, ...]:
    """`inherited` are the titles of the address's earlier meetings.

    When the heading moves on before the talks do, those stand under the new heading for a while. They were
    never this meeting's, so they leave it without being withdrawn.
    """
    pairs = pair(old, new, corrected)
    shown = [_retitled(old[pairs[at]], entry) if at in pairs else entry for at, entry in enumerate(new)]
    kept = set(pairs.values())
    dropped = [entry for at, entry in enumerate(old) if at not in kept]
    if inherited and len(dropped) > len(kept):
        dropped = [
            entry for entry in dropped if entry.withdrawn or inherited.isdisjoint(title_hashes([entry]))
        ]
    return *shown, *(
        entry if entry.withdrawn else replace(entry, withdrawn=True, displaced=not pairs) for entry in dropped
    )


def _retitled(old: ProgramEntry, new: ProgramEntry) -> ProgramEntry:
    titles = dict.fromkeys((*old.former_titles, old.talk.title))
    return replace(new, former_titles=tuple(title for title in titles if title != new.talk.title))


def restored_entries(entries: Sequence[ProgramEntry], next_titles: Titles) -> tuple[ProgramEntry, ...]:
    """A meeting's talks as its address moves on. The next one's may have come before their heading did."""
    listed = title_hashes(entry for entry in entries if not entry.withdrawn)
    if not any(entry.displaced for entry in entries) or 2 * count_shared(listed, next_titles) <= len(listed):
        return tuple(entries)
    return tuple(
        replace(entry, withdrawn=not entry.displaced, displaced=False) for entry in entries if entry.withdrawn
    )


def reread_entries(old: Sequence[ProgramEntry], new: Sequence[ProgramEntry]) -> tuple[ProgramEntry, ...]:
    """Only what earlier versions of the page showed is kept from the old reading."""
    pairs = pair(old, new, corrected)
    shown = [
        replace(entry, former_titles=old[pairs[at]].former_titles) if at in pairs else entry
        for at, entry in enumerate(new)
    ]
    kept = set(pairs.values())
    return *shown, *(entry for at, entry in enumerate(old) if entry.withdrawn and at not in kept)

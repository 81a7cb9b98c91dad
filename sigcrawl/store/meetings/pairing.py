"""Finding the same talk in two lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from rapidfuzz.fuzz import ratio

from sigcrawl.records import Talk
from sigcrawl.store.meetings.accounts import TELLING_TITLE_LENGTH, Entry
from sigcrawl.text import fold

Pairs = dict[int, int]  # from a place in the second list to a place in the first
Likeness = Callable[[Talk, Talk], float]

_RESPELLED_RATIO = 88
_CORRECTED_RATIO = 70
_MOST_TALKS_OF_ONE_AUTHOR = 50
_PART = re.compile(r"\d+|[ivx]+$")
_PLACEHOLDER = re.compile(r"未定|調整中|仮題|tb[ad]|tobe(?:announced|determined)")


def respelled(one: Talk, other: Talk) -> float:
    """How surely two pages mean one talk by these titles. Parts 1 and 2 of a study are two talks."""
    ours, theirs = fold(one.title), fold(other.title)
    if _is_placeholder(ours) != _is_placeholder(theirs) and _names(one) == _names(other):
        return 1
    similarity = ratio(ours, theirs)
    if _PART.findall(ours) != _PART.findall(theirs):
        return 0
    in_one_slot = one.start and (one.date, one.start, _names(one)) == (other.date, other.start, _names(other))
    return similarity + 1 if similarity >= _RESPELLED_RATIO or in_one_slot else 0


def corrected(old: Talk, new: Talk) -> float:
    """How surely a page replaced one title with the other, given that the old one is gone from it."""
    similarity = ratio(fold(old.title), fold(new.title))
    if _names(old) == _names(new):
        return 100 + similarity
    return similarity if similarity >= _CORRECTED_RATIO else 0


def pair(ours: Sequence[Entry], theirs: Sequence[Entry], likeness: Likeness) -> Pairs:
    """Pair by title, and then what is left by `likeness`, which is asked of talks that share an author."""
    pairs: Pairs = {}
    for keys in (_title_and_names, _title, _titles_ever):
        waiting = _unpaired_by(keys, ours, pairs)
        taken = set(pairs.values())
        for place, entry in enumerate(theirs):
            if place in pairs or not waiting:
                continue
            found = (at for key in keys(entry) for at in waiting.get(key, ()) if at not in taken)
            if (at := next((at for at in found if _may_be_one(ours[at].talk, entry.talk)), None)) is not None:
                pairs[place] = at
                taken.add(at)
    _pair_by_likeness(ours, theirs, likeness, pairs)
    return pairs


def _pair_by_likeness(
    ours: Sequence[Entry], theirs: Sequence[Entry], likeness: Likeness, pairs: Pairs
) -> None:
    by_author = _unpaired_by(lambda entry: _names(entry.talk), ours, pairs)
    scored = [
        (-likeness(ours[at].talk, entry.talk), place, at)
        for place, entry in enumerate(theirs)
        if by_author and place not in pairs
        for at in {
            at for name in _names(entry.talk) for at in by_author.get(name, ())[:_MOST_TALKS_OF_ONE_AUTHOR]
        }
    ]
    taken = set(pairs.values())
    for score, place, at in sorted(scored):
        if score and place not in pairs and at not in taken:
            pairs[place] = at
            taken.add(at)


def _unpaired_by(
    keys: Callable[[Entry], Iterable[Hashable]], entries: Sequence[Entry], pairs: Pairs
) -> dict[Hashable, list[int]]:
    taken = set(pairs.values())
    found = defaultdict(list)
    for at, entry in enumerate(entries):
        if at not in taken:
            for key in keys(entry):
                found[key].append(at)
    return found


def _may_be_one(one: Talk, other: Talk) -> bool:
    """An equal title settles it, unless it is one that many talks bear."""
    title = fold(one.title)
    is_common = len(title) < TELLING_TITLE_LENGTH or _is_placeholder(title)
    return (
        not is_common
        or ratio("".join(_names(one)), "".join(_names(other))) >= _CORRECTED_RATIO
        or bool(set(_names(one)) & set(_names(other)))
    )


def _is_placeholder(folded_title: str) -> bool:
    return len(_PLACEHOLDER.sub("", folded_title)) < min(len(folded_title), 5)


def _names(talk: Talk) -> tuple[str, ...]:
    return tuple(fold(author.name) for author in talk.authors)


def _title_and_names(entry: Entry) -> list[Hashable]:
    return [(fold(entry.talk.title), _names(entry.talk))]


def _title(entry: Entry) -> list[Hashable]:
    return [fold(entry.talk.title)]


def _titles_ever(entry: Entry) -> list[Hashable]:
    return [fold(title) for title in (entry.talk.title, *entry.former_titles)]

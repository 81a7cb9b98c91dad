"""Finding the same talk in two lists."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice

from rapidfuzz.fuzz import ratio

from sigcrawl.records import Talk
from sigcrawl.store.meetings.accounts import DISTINCTIVE_TITLE_LENGTH, ProgramEntry
from sigcrawl.text import fold

Pairs = dict[int, int]  # from a place in the second list to a place in the first
Keys = Callable[[ProgramEntry], Sequence[Hashable]]
Likeness = Callable[[Talk, Talk], float]

_RESPELLED_RATIO = 88
_CORRECTED_RATIO = 70
_MOST_CANDIDATES = 50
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


def announced(scheduled: Talk, invited: Talk) -> float:
    """How surely a page of a few invited talks means one in the program, whose title may have changed."""
    is_by_one_speaker = (
        len(invited.authors) == 1 and _names(invited) == _names(scheduled) and not invited.start
    )
    return respelled(scheduled, invited) or float(is_by_one_speaker)


def corrected(old: Talk, new: Talk) -> float:
    """How surely a page replaced one title with the other, given that the old one is gone from it."""
    similarity = ratio(fold(old.title), fold(new.title))
    if _names(old) == _names(new):
        return 100 + similarity
    return similarity if similarity >= _CORRECTED_RATIO else 0


class TalkIndex:
    """A growing list of talks, in which others are looked up."""

    def __init__(self, entries: Iterable[ProgramEntry] = ()) -> None:
        self._talks: list[Talk] = []
        self._places: defaultdict[tuple[Keys, Hashable], list[int]] = defaultdict(list)
        for entry in entries:
            self.add(entry)

    def add(self, entry: ProgramEntry) -> None:
        for keys in (_title_and_names, _title, _titles_ever, _authors):
            for key in keys(entry):
                self._places[keys, key].append(len(self._talks))
        self._talks.append(entry.talk)

    def pair(self, theirs: Sequence[ProgramEntry], likeness: Likeness) -> Pairs:
        """Pair by title, then what is left by `likeness`, which is asked of talks that share an author."""
        pairs: Pairs = {}
        taken: set[int] = set()
        for keys in (_title_and_names, _title, _titles_ever):
            for place, entry in enumerate(theirs):
                free = () if place in pairs else self._free(keys, entry, taken)
                if (
                    at := next((at for at in free if _may_be_one(self._talks[at], entry.talk)), None)
                ) is not None:
                    pairs[place] = at
                    taken.add(at)
        scored = {
            (-likeness(self._talks[at], entry.talk), place, at)
            for place, entry in enumerate(theirs)
            if place not in pairs
            for at in self._free(_authors, entry, taken)
        }
        for score, place, at in sorted(scored):
            if score and place not in pairs and at not in taken:
                pairs[place] = at
                taken.add(at)
        return pairs

    def _free(self, keys: Keys, entry: ProgramEntry, taken: set[int]) -> Iterator[int]:
        places = (at for key in keys(entry) for at in self._places.get((keys, key), ()) if at not in taken)
        return islice(places, _MOST_CANDIDATES)


def pair(ours: Iterable[ProgramEntry], theirs: Sequence[ProgramEntry], likeness: Likeness) -> Pairs:
    return TalkIndex(ours).pair(theirs, likeness)


def _may_be_one(one: Talk, other: Talk) -> bool:
    """An equal title settles it, unless it is one that many talks bear."""
    title = fold(one.title)
    is_common = len(title) < DISTINCTIVE_TITLE_LENGTH or _is_placeholder(title)
    return (
        not is_common
        or ratio("".join(_names(one)), "".join(_names(other))) >= _CORRECTED_RATIO
        or bool(set(_names(one)) & set(_names(other)))
    )


def _is_placeholder(folded_title: str) -> bool:
    return len(_PLACEHOLDER.sub("", folded_title)) < min(len(folded_title), 5)


def _names(talk: Talk) -> tuple[str, ...]:
    return tuple(fold(author.name) for author in talk.authors)


def _authors(entry: ProgramEntry) -> tuple[str, ...]:
    return _names(entry.talk)


def _title_and_names(entry: ProgramEntry) -> list[Hashable]:
    return [(fold(entry.talk.title), _names(entry.talk))]


def _title(entry: ProgramEntry) -> list[Hashable]:
    return [fold(entry.talk.title)]


def _titles_ever(entry: ProgramEntry) -> list[Hashable]:
    return [fold(title) for title in (entry.talk.title, *entry.former_titles)]

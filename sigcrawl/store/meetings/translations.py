"""A program that a site gives in two languages is one set of talks."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import LCSseq

from sigcrawl.records import Talk
from sigcrawl.store.meetings.accounts import Account, ProgramEntry
from sigcrawl.store.meetings.comparing import FULL_PROGRAM
from sigcrawl.text import fold

Programs = dict[Account, list[ProgramEntry]]

_LEAST_SHARE = 0.6  # of the shorter program, where times or titles confirm the order
_LEAST_SHARE_BY_ORDER = 0.9


def without_translations(programs: Programs) -> Programs:
    """The talks of each romanised page go into the page that it translates, as other titles and names."""
    full = {account: entries for account, entries in programs.items() if len(entries) >= FULL_PROGRAM}
    if len(full) < 2:
        return programs
    romanised = [account for account, entries in full.items() if _is_romanised(entries)]
    originals = [account for account in full if account not in romanised]
    result = dict(programs)
    translations = set()
    for translation in romanised:
        for original in originals:
            if pairs := _pairs(result[original], result[translation]):
                ours, theirs = list(result[original]), result[translation]
                for at, other in pairs.items():
                    ours[at] = replace(ours[at], talk=_with_translation(ours[at].talk, theirs[other].talk))
                taken = set(pairs.values())
                translations.add(translation)
                result[original] = ours
                result[translation] = [entry for at, entry in enumerate(theirs) if at not in taken]
    return {account: result[account] for account in sorted(result, key=translations.__contains__)}


def _is_romanised(entries: Sequence[ProgramEntry]) -> bool:
    """By its names, since a Japanese program has English titles too."""
    return 4 * sum(
        _is_latin(entry.talk.authors[0].name) for entry in entries if entry.talk.authors
    ) > 3 * len(entries)


def _is_latin(text: str) -> bool:
    return max(text, default="") < "\u2e80"


def _pairs(ours: Sequence[ProgramEntry], theirs: Sequence[ProgramEntry]) -> dict[int, int]:
    """Talks in the same order, with the same times and as many authors. Empty unless most of them are."""
    is_timed = all(2 * sum(bool(entry.talk.start) for entry in each) >= len(each) for each in (ours, theirs))
    shapes = [
        [hash((entry.talk.start if is_timed else None, len(entry.talk.authors))) for entry in each]
        for each in (ours, theirs)
    ]
    blocks = LCSseq.opcodes(*shapes).as_matching_blocks()
    pairs = {block.a + at: block.b + at for block in blocks for at in range(block.size)}
    pairs = {at: other for at, other in pairs.items() if _share_a_day(ours[at].talk, theirs[other].talk)}
    titles = {fold(entry.talk.title) for entry in ours} & {fold(entry.talk.title) for entry in theirs}
    is_varied = len(set(shapes[0])) > 1
    if is_timed or titles:
        is_translation = len(pairs) >= _LEAST_SHARE * min(len(ours), len(theirs))
    else:
        is_translation = is_varied and len(pairs) >= _LEAST_SHARE_BY_ORDER * max(len(ours), len(theirs))
    return pairs if is_translation else {}


def _share_a_day(one: Talk, other: Talk) -> bool:
    return one.date == other.date or not (one.date and other.date)


def _with_translation(talk: Talk, translation: Talk) -> Talk:
    authors = tuple(
        replace(author, other_name=author.other_name or other.name) if not _is_latin(author.name) else author
        for author, other in zip(talk.authors, translation.authors, strict=True)
    )
    is_translated = fold(talk.title) != fold(translation.title)
    return replace(
        talk,
        authors=authors,
        date=talk.date or translation.date,
        abstract=talk.abstract or translation.abstract,
        other_title=talk.other_title or (translation.title if is_translated else None),
    )

"""What a person's name says about who is meant."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from sigcrawl.store.search.folding import fold_words

_SEPARATORS = re.compile(r"[ ・.,=-]")


@lru_cache(maxsize=32_768)
def name_key(name: str) -> str:
    """Equal for spellings that differ only in spacing, width, letter case, accents or variant kanji."""
    return _SEPARATORS.sub("", fold_words(name))


def is_romanised(name: str) -> bool:
    return max(name_key(name), default="") < "\u3000"


@lru_cache(maxsize=32_768)
def is_bare(name: str) -> bool:
    """A family name or a single word, which many people share."""
    if is_romanised(name):
        return fold_words(name).isalpha()
    return len(name_key(name)) == 1 or _is_family_name(name_key(name)) or _is_family_name(name)


def by_family_name(names: Iterable[str]) -> defaultdict[str, set[str]]:
    """Full names, under the key of each bare name that may stand for them."""
    found = defaultdict(set)
    for name in names:
        words, key = list(filter(None, _SEPARATORS.split(fold_words(name)))), name_key(name)
        if is_romanised(name):
            families = words[:1] + words[-1:]
        elif len(words) == 2:
            families = words[:1]
        else:
            # With no space to go by, the longest listed family name: 森田 and not 森 in 森田一郎.
            starts = (key[:end] for end in range(len(key) - 1, 0, -1))
            families = [next(filter(_is_family_name, starts), key)]
        for family in families:
            found[family].add(name)
    return found


def _is_family_name(text: str) -> bool:
    from sigcrawl.talks.authors.names import is_family_name  # slow to import, and no search needs it

    return is_family_name(text)

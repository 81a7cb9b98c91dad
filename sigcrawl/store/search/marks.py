"""Where a search's words lie in a text as it was written."""

import re
from collections.abc import Iterator, Sequence

from sigcrawl.store.people.institution_names import short_names
from sigcrawl.store.search.folding import fold_letters
from sigcrawl.store.search.terms import Field, Needle

Span = tuple[int, int]

# A character with the marks that fold into it, such as the voicing mark of half-width ｶﾞ.
_LETTER = re.compile(".[\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\uff9e\uff9f\U000e0100-\U000e01ef]*", re.DOTALL)


def marked_spans(text: str, field: Field, needles: Sequence[Needle]) -> list[Span]:
    """The stretches of `text` that match the needles of its field, in order and not overlapping."""
    wanted = [needle for needle in needles if needle.field is field]
    terms = field.terms(text) if wanted else ""
    words = [needle.text for needle in wanted if field.tagged(needle.text) in terms]
    if not words:
        return []
    letters = [(fold_letters(letter[0]), letter.span()) for letter in _LETTER.finditer(text)]
    folded = "".join(letter for letter, _ in letters)
    sources = [span for letter, span in letters for _ in letter]
    spans: list[Span] = []
    for first, last in sorted(_folded_spans(folded, field, words)):
        start, end = sources[first][0], sources[last - 1][1]
        if spans and start <= spans[-1][1]:
            earlier = spans.pop()
            start, end = earlier[0], max(end, earlier[1])
        spans.append((start, end))
    return spans


def _folded_spans(folded: str, field: Field, words: list[str]) -> Iterator[Span]:
    for word in words:
        for match in re.finditer(f"(?:{field.ignored.pattern})*".join(map(re.escape, word)), folded):
            yield match.span()
    if field.institution:
        for match, name in short_names(folded):
            if any(word in name and word not in match[0] for word in words):
                yield match.span()

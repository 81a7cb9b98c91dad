"""Whether a text may name someone. Most lines of a page do not, and reading one as people is slow."""

import re
from itertools import pairwise
from operator import add

from sigcrawl.talks.authors.affiliations import affiliation_score
from sigcrawl.talks.authors.names import name_score, word_score
from sigcrawl.talks.authors.phrases import RUN_ON, without_honorifics
from sigcrawl.talks.characters import BRACKET, JAPANESE, KANJI, KANJI_OR_KATAKANA, SPEAKER_MARKS

_LEAST_NAME = -1.0
_LEAST_PAIR = -2.5  # one word of a name may end like an English word

_MARK = re.compile(rf"[@＠^{SPEAKER_MARKS}]").search
_WORD_AND_BRACKET = re.compile(r"(?:「.*」\s?)?\w{1,16}+(?: \w{1,16}+)? ?[(（\[]\D").match
_SEPARATOR = re.compile("[(（,，、/／:：|｜]").search
# A short word that stands alone, in kanji or as half of a foreign name, with the short words after it.
_JAPANESE_WORDS = re.compile(
    rf"""
    [^\0-゠] (?<![^\W\d].)
    (?: (?<={KANJI}) {KANJI}{{0,7}}+ (?: [ぁ-ヺー]{{1,8}}+ {KANJI}{{0,3}}+ )? (?!{JAPANESE})
      | (?<=[ァ-ヺｦ-ﾟ]) [ァ-ヺーｦ-ﾟ]{{0,11}}+ (?=[\s・･=＝]) )
    (?: [\s・･=＝.．]++ (?:{JAPANESE}{{1,12}}+(?!{JAPANESE})|[A-Z][A-Za-z]*+) )*+
    """,
    re.VERBOSE,
).findall
_WORD = re.compile(r"\w+").findall
_CAPITALISED_WORDS = re.compile(
    r"""
    [A-ZÀ-Я] (?<![A-Za-zÀ-я'’-].) [\w'’-]*+
    (?: [.,，\s]++ (?:(?!and|for|of|on|in|to)[a-z]{1,3}\ ){0,2} [A-ZÀ-Я][\w'’-]*+ )++
    """,
    re.VERBOSE,
).findall
_PHRASE = re.compile(
    rf"""
    [をにのすと\ ]                                           # one class first makes the search quick
    (?: (?<=を) | (?<=\ ) [a-z]++ (?:\ [a-z]++){{3}}
      | (?<={KANJI_OR_KATAKANA}.)
        (?: (?<=に)[おつよ関対向] | (?<=の)[たァ-ヺ] | (?<=す)る | (?<=[のと]){KANJI}{{5}} ) )
    """,
    re.VERBOSE,
).search
_BRACKETS = re.compile(BRACKET)


def may_name_someone(text: str) -> bool:
    """It has words that look like a name, or a mark, a bracket or an organisation to vouch for an odd one."""
    if _MARK(text) or "by " in text or _WORD_AND_BRACKET(text):
        return True
    for words in () if text.isascii() else _JAPANESE_WORDS(text):
        if name_score(words) > _LEAST_NAME or _best_name(words) > _LEAST_NAME:
            return True
    for words in _CAPITALISED_WORDS(text):
        scores = [word_score(word) for word in words.replace(",", " ").split() if not word.islower()]
        if len(scores) < 2 or max(map(add, scores, scores[1:])) > _LEAST_PAIR:
            return True
    return affiliation_score(text) > 0 and bool(_SEPARATOR(text) or RUN_ON.search(text))


def _best_name(text: str) -> float:
    """Of its words, and of each two in a row."""
    words = [text] if text.isalpha() else _WORD(text)
    names = (*words, *map(" ".join, pairwise(words)))
    return max(map(name_score, map(without_honorifics, names)))


def holds_a_phrase(text: str) -> bool:
    """Outside brackets, as a title does and a list of people does not."""
    return _PHRASE(text) is not None and _PHRASE(_BRACKETS.sub("", text)) is not None

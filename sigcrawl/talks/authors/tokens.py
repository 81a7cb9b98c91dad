"""A line cut once into words and the signs between them. Its people and its splits are read from these."""

import re
from functools import lru_cache

from sigcrawl.talks.authors.affiliations import COMPANY_FORM
from sigcrawl.talks.authors.footnotes import REFERENCE
from sigcrawl.talks.characters import BRACKET, DASH, KANJI, KATAKANA, SPEAKER_MARKS

# Where it starts, its words, and the kind and text of the sign that ends them.
Token = tuple[int, str, str, str]

SEPARATORS = frozenset(("comma", "rule", "stop", "gap", "link"))

# Words in which no sign starts are passed over whole.
_WORDS = r"(?: \ ?(?!お)[一-鿿ぁ-でど-んァ-ヺー]++ | \ ?(?!and\s)[A-Za-z][a-z]++ )*+"
_TOKEN = re.compile(
    rf"""
    (?!\Z) ( {_WORDS} (?: (?:[A-Za-z]++|\s++|.) {_WORDS} )*? )
    (?: (?P<end> \Z )
      | (?P<comma> \s*+ [,，、､;；] \s* )
      | (?P<rule>
          \s*+ (?: [:：/／|｜…‥]+ | \.{{3,}} | ・{{2,}} | (?<=\s)[{DASH}]+(?=\s) | [{DASH}]{{2,}} ) \s* )
      | (?P<note> {REFERENCE} )
      | (?P<bracket>
          (?!{COMPANY_FORM}|.[{SPEAKER_MARKS}].) {BRACKET}
          | [(（] (?!.[)）])                                                 # never closed
            (?: [^()（）\n]*$ | \w{{2,40}} (?=[,，、][^()（）]{{2,16}}[(（]) )
          | [\[［〔【<＜〈] [^\]］〕】>＞〉]{{0,200}} [\]］〕】>＞〉] )
      | (?P<mark>
          [{SPEAKER_MARKS}△▲☆★] (?!印\W|印$) | [(（][{SPEAKER_MARKS}][)）]
          | [oOＯ] (?<![^\W\d].) (?=\s?{KANJI}|(?<=o)\s?[A-Z][a-z]) )       # a letter for a circle
      | (?P<quote> 「(?:[^「」]|「[^「」]*」)*+[」｣] | 『[^『』]*』 | ｢[^｢]*[」｣] | [“”"][^“”"]{{4,}}[”"] )
      | (?P<gap> [^\S\n]*+\n\s* | \s (?<=[a-z].) (?:\s+|(?<=\u3000)) (?=[A-Z]) )
      | (?P<stop> [.．] (?<={KANJI}.|[)）].) (?=\s?(?:{KANJI}|[(（])) )
      | (?P<link>                                                           # it parts only people
          [＆＠]\ ? | @(?![a-z_\d]+$)(?!(?<=\s@)[a-z_\d])
          | [・･] (?: (?<![{KATAKANA}A-Z.].) | (?![{KATAKANA}]|[A-Z][.・]) )      # not within a foreign name
          | と(?<=[氏生)）].) | and\s (?<![A-Za-z]....) | \s(?:&|および)\s )
      | (?P<handle> @(?<=\s@) [a-z_\d]+ )
    )
    """,
    re.VERBOSE,
)


@lru_cache(maxsize=64)  # for the line in hand
def tokens_of(text: str) -> list[Token]:
    return [
        (found.start(), found[1], kind := found.lastgroup or "", found[kind])
        for found in _TOKEN.finditer(text)
    ]


def enclosures(tokens: list[Token]) -> list[range]:
    """Where the brackets and quotations stand."""
    signs = [(at + len(words), sign) for at, words, kind, sign in tokens if kind in ("bracket", "quote")]
    return [range(at, at + len(sign)) for at, sign in signs]


def between(tokens: list[Token], start: int, end: int) -> list[Token]:
    """The tokens of a part of the line. Words are cut at its ends, and a sign that either cuts is lost."""
    kept: list[Token] = []
    for at, words, kind, sign in tokens:
        if at >= end:
            break
        sign_at = at + len(words)
        has_sign = start <= sign_at <= end - len(sign)
        if at >= start and has_sign:
            kept.append((at, words, kind, sign))
        elif sign_at >= start:
            first = max(at, start)
            kept.append((first, words[first - at : end - at], kind if has_sign else "end", sign * has_sign))
    return kept

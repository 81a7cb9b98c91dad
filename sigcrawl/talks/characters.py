"""Character classes for the patterns of this package, each in both widths."""

import re

from sigcrawl.text import clean

HIRAGANA = "ぁ-ゖゝゞ"
KATAKANA = "ァ-ヺーｦ-ﾟ"
EVERY_KANJI = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f\ufe00-\ufe0f\U000e0100-\U000e01ef々〆ヶヵ"
# A class with those ranges takes 2 ms to compile. These whole classes say what a letter is not, and take 0.3.
_NOT_JAPANESE = r"\W\d_A-Za-zª-ӿḀ-ỿ⁰-⓿Ａ-ｚ〇"
JAPANESE = f"[^{_NOT_JAPANESE}]"
KANJI_OR_KATAKANA = f"[^{_NOT_JAPANESE}{HIRAGANA}]"
KANJI = f"[^{_NOT_JAPANESE}{HIRAGANA}ァ-ヴーｦ-ﾟ]"
DASH = r"\-‐‑‒–—―−－─━~〜～∼"
OPEN = "[(（]"
CLOSE = "[)）]"
COLON = "[:：]"
SPEAKER_MARKS = "○◯〇◎●◦°◉⚪⭕\u2063"
UNDERLINED = "\u2063"  # invisible: stands where markup, not text, singles a person out

has_japanese = re.compile(f"[{EVERY_KANJI}{HIRAGANA}{KATAKANA}]").search

_NESTED = r"(?:[^()（）]++|[(（](?:[^()（）]++|[(（][^()（）]*+[)）])*+[)）])*+"
BRACKET = f"{OPEN}{_NESTED}{CLOSE}"
is_bracketed = re.compile(BRACKET).fullmatch

_RAISED = re.compile(r"\^\{([^}]{0,200})\}")
_WRAPPED = re.compile(rf"(?<={JAPANESE}|[、，・「（])\s*\n\s*|\s*\n\s*(?={JAPANESE})|(?<=[a-z]-)\n(?=[a-z])")


def any_of(words: str) -> str:
    """A pattern for any of these words. It is searched quickly, since each choice opens with a letter."""
    return f"(?:{'|'.join(map(re.escape, sorted(words.split(), key=len, reverse=True)))})"


def unwrap(text: str) -> str:
    """Lines as one: Japanese wraps with no space, and other scripts at a space."""
    return _WRAPPED.sub("", text).replace("\n", " ") if "\n" in text else text


def unmarked(text: str) -> str:
    """Without the signs that stand for markup: `^{…}` for raised text, and the mark of the underlined."""
    return (_RAISED.sub(r"\1", text) if "^" in text else text).replace(UNDERLINED, "")


def plain(written: str | None) -> str | None:
    """A field as it is stored: on one line, with no signs of markup, and None if that leaves nothing."""
    return (clean(unwrap(unmarked(written))) or None) if written else None

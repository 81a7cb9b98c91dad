"""Cleaning text for keeping, and folding it for comparing."""

import re
import unicodedata

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_DECOMPOSED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")


def composed(text: str) -> str:
    """Accents and voicing marks joined to their letters. Plain NFC would replace some kanji of names too."""
    if unicodedata.is_normalized("NFC", text):
        return text
    return _DECOMPOSED.sub(lambda found: unicodedata.normalize("NFC", found[0]), text)


def clean(text: str) -> str:
    """What the author wrote, less control characters and with single spaces."""
    return " ".join(composed(text if text.isprintable() else _INVISIBLE.sub("", text)).split())


def fold(text: str) -> str:
    """Letters and digits only, so that width, case, spacing and punctuation never decide a match.

    Stored identities are hashes of this: changing it takes a migration.
    """
    folded = unicodedata.normalize("NFKC", text).casefold()
    return folded if folded.isalnum() else _NOT_ALPHANUMERIC.sub("", folded)

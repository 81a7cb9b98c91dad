"""Cleaning text for keeping, and folding it for comparing."""

import re
import unicodedata

COMPANY_FORMS = "(?:[株有独]|[一公]?[財社])"  # in a bracket, short for 株式会社 and its like
PDF_GLYPHS = "\u2e80-\u2fdf\ufb00-\ufb06"  # radicals that look like kanji, and ligatures

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_DECOMPOSED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_PDF_GLYPH = re.compile(f"[{PDF_GLYPHS}]")
_JAPANESE_RADICALS = str.maketrans(
    "⺠⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "民西長青食骨鬼麦黄斉歯竜亀"
)  # NFKC mends the rest


def without_pdf_glyphs(text: str) -> str:
    """With the letters that they stand for. Text that is pasted from a PDF has them too."""
    return _PDF_GLYPH.sub(
        lambda found: unicodedata.normalize("NFKC", found[0]).translate(_JAPANESE_RADICALS), text
    )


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

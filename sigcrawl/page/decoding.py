"""Bytes to text as a browser does it, and the checks that the result is a page."""

import codecs
import re

from turbohtml.detect import detect

from sigcrawl import limits
from sigcrawl.errors import UnreadablePageError

_ARCHIVE = "a browser's single-file archive; save the page as HTML instead"
_SIGNATURES = {
    b"PK\x03\x04": "a ZIP archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an Office file",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"GIF8": "a picture",
    b"\x1f\x8b": "a gzip file",
    b"SQLite format 3": "a database",
    b"From: <Saved by": _ARCHIVE,
    b"MIME-Version:": _ARCHIVE,
    b"bplist00": _ARCHIVE,
}
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")
# What multi-byte text turns into under a Western label, and UTF-8 kana under a Shift_JIS one.
_MOJIBAKE = re.compile(
    r".?.?\ufffd.?|[\x80-\x9f\xa1-\xffŒœŠšŸŽžƒˆ˜‚-‡‰‹›€™]{3,}|[ƒ‚]|[縺繧繝].|[ÂÃâ][\x80-\xbf€]"
)
_SAMPLE_CHARACTERS = 400
_GARBLED_SHARE = 0.2
_GARBLED_LEAST = 8


def codec_for(label: str | None) -> str | None:
    """The codec that a browser uses for a charset label, or None if it knows no such label."""
    try:
        return codecs.lookup(f"whatwg-{label.strip()}").name if label else None
    except (LookupError, ValueError):
        return None


def decode(body: bytes, charset: str | None) -> str:
    """The source as written. A byte-order mark outranks `charset`, which outranks the page's own label."""
    _refuse_by_bytes(body)
    given = None if body.startswith(_MARKS) else codec_for(charset)
    codec = given or detect(body).codec or "utf-8"
    source = body.decode(codec).removeprefix("\ufeff")
    if "\0" in source[:1024]:
        raise UnreadablePageError("not a web page: it holds binary data")
    if _is_garbled(source, codec):
        raise UnreadablePageError(
            f"garbled when read as {re.sub('^whatwg.', '', codec)}: its charset label is wrong; "
            "name the right one with `encoding` in the site list, or with --encoding"
        )
    return source


def _refuse_by_bytes(body: bytes) -> None:
    if len(body) > limits.PAGE_BYTES:
        raise UnreadablePageError(f"larger than the limit of {limits.PAGE_BYTES >> 20} MiB for a page")
    if not body or body.isspace():
        raise UnreadablePageError("not a web page: it is empty")
    for signature, name in _SIGNATURES.items():
        if body.startswith(signature):
            raise UnreadablePageError(f"not a web page: it is {name}")


def _is_garbled(source: str, codec: str) -> bool:
    if source.isascii() or ("utf" in codec.lower() and "\ufffd" not in source):
        return False
    seen = broken = 0
    for stretch in _NON_ASCII.finditer(source):
        seen += len(stretch[0])
        broken += sum(map(len, _MOJIBAKE.findall(stretch[0])))
        if seen > _SAMPLE_CHARACTERS:
            break
    return broken >= max(_GARBLED_LEAST, _GARBLED_SHARE * seen)

"""Hashes that fit a database integer. They are stored, so they must never change."""

from hashlib import sha256


def hash_bytes(data: bytes) -> int:
    return int.from_bytes(sha256(data).digest()[:8], signed=True)


def hash_text(text: str) -> int:
    return hash_bytes(text.encode(errors="surrogatepass"))

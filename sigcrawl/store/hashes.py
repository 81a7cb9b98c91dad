"""Hashes that fit a database integer. They are stored, so they must never change."""

from hashlib import blake2b


def hash_bytes(data: bytes) -> int:
    return int.from_bytes(blake2b(data, digest_size=8).digest(), signed=True)


def hash_text(text: str) -> int:
    return hash_bytes(text.encode(errors="surrogatepass"))

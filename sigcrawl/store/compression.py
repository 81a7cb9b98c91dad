"""Zstandard, for the large values that are stored whole."""

import sys

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DamagedError = zstd.ZstdError
decompress = zstd.decompress

_compressor = zstd.ZstdCompressor(level=1)


def compress(data: bytes) -> bytes:
    return _compressor.compress(data, zstd.ZstdCompressor.FLUSH_FRAME)

"""Standard output for data that another program reads."""

import os
import sys
from collections.abc import Iterable

from sigcrawl.errors import SigcrawlError


def write_chunks(chunks: Iterable[bytes]) -> None:
    """Write bytes as they come. A reader that has had enough, such as `head`, is no error."""
    try:
        for chunk in chunks:
            sys.stdout.buffer.write(chunk)
        sys.stdout.buffer.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would report the same failure then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise SigcrawlError(f"cannot write the output: {error.strerror}") from None

"""Python's cycle collector, set for a crawl."""

import atexit
import gc
from functools import cache

# Imports make many lasting objects and a page many passing ones; by default, every 700 start a collection.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@cache
def collect_rarely() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # what is alive at the exit need not be searched for cycles

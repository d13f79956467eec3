"""Holding off Python's search for garbage, during work that makes many objects and drops few."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_SEARCHES = 500_000  # Python's own default is 700, or 2,000 in later versions.


@contextmanager
def rarely_collecting_garbage() -> Iterator[None]:
    usual, *for_older_objects = gc.get_threshold()
    if usual == _OBJECTS_BETWEEN_SEARCHES:  # An outer block, or another thread's, will set it back.
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_SEARCHES, *for_older_objects)
    try:
        yield
    finally:
        gc.set_threshold(usual, *for_older_objects)

"""What a worker does about memory once it has started."""

import ctypes
import gc
import sys

# At Python's 700, every turn in flight is walked several times before it ends.
_ALLOCATIONS_A_COLLECTION = 20_000


def settle() -> None:
    """Call once a worker is put together."""
    # What exists by now lives as long as the process, and the collector need not walk it again.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_A_COLLECTION)
    # A first start converts the model and fits the classifier. glibc would keep the memory that this took.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

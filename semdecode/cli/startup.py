"""Starting a decoding command quickly."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def quick_start() -> Iterator[None]:
    """For the block that imports the decoder and loads a model."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we decode on
    gc.disable()  # importing Numba makes many objects and no garbage
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()

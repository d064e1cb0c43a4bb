"""Setting up the process of a command, and starting it quickly."""

import gc
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


def prepare_process() -> None:
    _leave_the_locale()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we work on


def _leave_the_locale() -> None:
    """Start again in Python's UTF-8 mode if need be, so that a path in a UTF-8 ini means the same in any locale."""
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")


@contextmanager
def quick_start() -> Iterator[None]:
    """For the block that imports Numba and loads a model."""
    gc.disable()  # importing Numba makes many objects and no garbage
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()

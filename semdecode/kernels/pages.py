"""Memory in huge pages, where random reads seldom miss the TLB."""

import contextlib
import mmap
import sys

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE = 2 << 20


def huge_pages(size: int) -> NDArray[np.uint8]:
    """Zeroed bytes that take up memory only once touched: in huge pages on Linux, in ordinary ones elsewhere."""
    if sys.platform != "linux":
        return np.zeros(size, np.uint8)
    block = mmap.mmap(-1, size + _HUGE_PAGE, flags=mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS)
    with contextlib.suppress(OSError):  # a kernel built without huge pages
        block.madvise(mmap.MADV_HUGEPAGE)
    memory = np.frombuffer(block, np.uint8)
    start = -memory.ctypes.data % _HUGE_PAGE
    return memory[start : start + size]

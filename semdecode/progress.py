"""Progress bars, shown on a terminal only."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(description: str, total: int | None = None, unit: str = "it") -> Iterator[Callable[[int], object]]:
    """Give a function that advances a bar on stderr. The bar appears after a second and vanishes at the end."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    from tqdm import tqdm

    with tqdm(desc=description, total=total, unit=unit, unit_scale=True, delay=1, leave=False) as bar:
        yield bar.update

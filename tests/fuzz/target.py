"""A function to feed with mutated bytes, and the seeds to start from.

A target gets the bytes and an empty folder. It may raise UserError and nothing else. What a parser accepts is also
used, since the decoder reads without bounds checks whatever the parsers let through.
"""

import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError


class Target(NamedTuple):
    consume: Callable[[bytes, Path], object]
    seeds: list[bytes]

    def run(self, data):
        with tempfile.TemporaryDirectory() as folder, suppress(UserError):
            self.consume(data, Path(folder))


TARGETS: dict[str, Target] = {}


def target(*seeds):
    def register(consume):
        TARGETS[consume.__name__] = Target(
            consume, [seed.encode() if isinstance(seed, str) else seed for seed in seeds]
        )
        return consume

    return register


def saved(data, folder, name="input"):
    (folder / name).write_bytes(data)
    return folder / name

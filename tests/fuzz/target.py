"""A function to feed with mutated bytes, and the seeds to start from.

A target gets the bytes and an empty folder. It may raise UserError and nothing else. What a parser accepts is also
used, since the decoder reads without bounds checks whatever the parsers let through.
"""

import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError

TOKEN = re.compile(rb"\s+|[^\s,=()<>:]+|.", re.DOTALL)
NUMBERS = b"0 1 2 -1 -0 1e38 1e308 -1e308 1e-320 inf -inf nan 61 62 63 255 65536 2147483647 9223372036854775807".split()
NUMBERS += ["²".encode(), "٣".encode(), b"9" * 5000]


class Target(NamedTuple):
    consume: Callable[[bytes, Path], object]
    seeds: list[bytes]

    def run(self, data):
        with tempfile.TemporaryDirectory() as folder, suppress(UserError):
            self.consume(data, Path(folder))

    def mutant(self, data, rng):
        """Change whole tokens. Changing bytes seldom makes a file that is well-formed but odd."""
        tokens, others = TOKEN.findall(data), TOKEN.findall(rng.choice(self.seeds))
        for _ in range(rng.randint(1, 3)):
            at, start = rng.randint(0, len(tokens)), rng.randrange(len(others))
            new = rng.choice([[], [rng.choice(NUMBERS)], others[start : start + rng.choice([1, 2, 2, 9, 30])]])
            tokens[at : at + rng.choice([0, 1, 1, 2, 9])] = new
        return b"".join(tokens)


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

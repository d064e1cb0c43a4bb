"""A made-up language with parts of speech and two topics, which a word n-gram model cannot learn from little text."""

import random

PATTERNS = ["the noun verb the noun .", "the adjective noun verb .", "noun verb with the adjective noun ."]
OPEN_PARTS = ["noun", "verb", "adjective"]
WORDS = ["the", "with", ".", *(f"{topic}{part}{n}" for topic in "xy" for part in OPEN_PARTS for n in range(12))]


def sentences(count, seed):
    """The first half has one topic, and the second half the other."""
    rng = random.Random(seed)
    return [
        " ".join(
            f"{'xy'[2 * at >= count]}{part}{rng.randrange(12)}" if part in OPEN_PARTS else part
            for part in rng.choice(PATTERNS).split()
        )
        for at in range(count)
    ]

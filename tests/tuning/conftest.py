import gzip
import json

import numpy as np
import pytest

from moses_wrappers.model import Feature, ModelSpec
from moses_wrappers.nbest import NBest
from semdecode.evaluation.bleu import count_matches
from semdecode.tuning.pool import Pool


class ListEngine:
    """An engine whose search space is a list per sentence. A line is the number of its list."""

    features = (Feature(name="Model", tuneable=(True, True, True)), Feature(name="Mixed", tuneable=(False, True)))

    widens_for_lists = False

    def __init__(self, spaces, weights, log):
        self.spaces, self.weights, self.log = spaces, weights, log

    def with_weights(self, weights):
        self.log.append("opened")
        return type(self)(self.spaces, {**self.weights, **weights}, self.log)

    def decode_many(self, lines, size=1, distinct=False):
        for line in lines:
            texts, values = self.spaces[int(line)]
            scores = values @ ModelSpec(self.features).flatten(self.weights)
            best = np.argsort(-scores)[:size]
            yield NBest([texts[entry] for entry in best], list(scores[best]), values[best], [], [])

    def close(self):
        self.log.append("closed")


@pytest.fixture
def task():
    """An engine, its lines and their references. Feature 0 tells good from bad, but starts with a negative weight."""
    rng = np.random.default_rng(0)
    spaces, references = [], []
    for _ in range(30):
        words = rng.integers(1000, size=12).astype(str)
        wrong = rng.random((200, 12)) < rng.random((200, 1)) * 0.6
        values = rng.normal(size=(200, 5))
        values[:, 0] -= wrong.sum(axis=1)
        spaces.append(([" ".join(np.where(row, "x", words)) for row in wrong], values))
        references.append([" ".join(words)])
    engine = ListEngine(spaces, {"Model": (-0.1, 1.0, 0.5), "Mixed": (0.123456789, -1.0)}, [])
    return engine, [str(number) for number in range(30)], references


@pytest.fixture
def pool(task):
    engine, _, references = task
    pairs = zip(engine.spaces, references, strict=True)
    return Pool.of((values[:40], count_matches(texts[:40], wanted)) for (texts, values), wanted in pairs)


@pytest.fixture(scope="session")
def recorded(shared):
    """A pool of real n-best lists, and what Moses's optimisers made of it."""
    folder = shared / "moses-goldens/mert"
    rows = [line.split(b"|||") for line in gzip.decompress((folder / "nbest.gz").read_bytes()).splitlines()]
    sentences = np.array([int(row[0]) for row in rows])
    values = np.array([[float(word) for word in row[2].split() if not word.endswith(b"=")] for row in rows])
    counts = np.loadtxt(folder / "bleu-stats.gz", np.int32)
    pool = Pool.of((values[sentences == number], counts[sentences == number]) for number in np.unique(sentences))
    return pool, json.loads((folder / "results.json").read_text())

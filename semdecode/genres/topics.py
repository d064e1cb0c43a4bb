"""The model that gives a text its genre. Inference starts from a fixed point, so it is the same on every call."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.kernels.jit import kernel
from semdecode.storage.arrays import load_array, save_array

FORMAT = 1
ALPHA = 0.1  # of the Dirichlet prior on a document's topic weights
STEPS = 20
END = ""
"""A word that stands for the end of a sentence. How often it occurs tells how long a genre's sentences are."""

_RECORD = "topics.json"


class Genre(NamedTuple):
    number: int | None  # None if no word of the text is known
    weights: tuple[float, ...]  # by genre; they sum to 1


@dataclass(frozen=True)
class Topics:
    """Under LDA each word draws its own topic. In a mixture, one topic gives all the words of a text."""

    words: dict[str, int]  # in lower case
    word_probs: NDArray[np.float32]  # (words, genres): p(word | genre)
    prior: NDArray[np.float64]
    is_mixture: bool

    def __len__(self) -> int:
        return len(self.prior)

    def infer(self, lines: Iterable[str]) -> Genre:
        """The genre of a document, given its tokenised lines."""
        ids, sentences = [], 0
        for line in filter(None, lines):
            ids += [self.words[word] for word in line.lower().split() if word in self.words]
            sentences += 1
        if not ids:
            return Genre(None, tuple(self.prior.tolist()))
        ids += [self.words[END]] * sentences if self.is_mixture else []
        weights = self.weigh(np.array([0, len(ids)]), np.array(ids), np.ones(len(ids)))[0]
        return Genre(int(weights.argmax()), tuple(weights.tolist()))

    def weigh(
        self, offsets: NDArray[np.integer], ids: NDArray[np.integer], counts: NDArray[np.floating]
    ) -> NDArray[np.float64]:
        """A row of topic weights for each bag of words. The arguments are those of a compressed sparse row matrix."""
        weights = np.empty((len(offsets) - 1, len(self)))
        bags = np.asarray(offsets, np.int64), np.asarray(ids, np.int64), np.asarray(counts, np.float64)
        if self.is_mixture:
            _posteriors(*bags, self.word_probs, self.prior, weights)
        else:
            _proportions(*bags, self.word_probs, np.empty(len(self)), weights)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    def top_words(self, count: int = 8) -> list[list[str]]:
        """For each genre, the words that add most to its divergence from the whole text."""
        spellings = list(self.words)
        is_word = np.array([word.isalpha() for word in spellings])
        divergence = self.word_probs * np.log(self.word_probs / (self.word_probs @ self.prior)[:, None])
        telling = divergence * (self.word_probs * self.prior / (self.word_probs @ self.prior)[:, None])
        ranks = np.argsort(-np.where(is_word[:, None], telling, -np.inf), axis=0, kind="stable")
        return [[spellings[word] for word in column[:count] if is_word[word]] for column in ranks.T]

    def save(self, folder: Path) -> None:
        record = {"format": FORMAT, "is_mixture": self.is_mixture, "prior": self.prior.tolist(), "words": [*self.words]}
        (folder / _RECORD).write_text(json.dumps(record), "utf-8")
        save_array(folder, "word_probs", self.word_probs)


def load_topics(folder: Path) -> Topics:
    word_probs = load_array(folder, "word_probs")
    try:
        record = json.loads((folder / _RECORD).read_bytes())
        words, prior = numbered(record["words"]), np.array(record["prior"], np.float64)
        if record["format"] == FORMAT and word_probs.shape == (len(words), len(prior)):
            return Topics(words, word_probs, prior, bool(record["is_mixture"]))
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise UserError("the genres are damaged, or from a later release; train the system again", folder)


def numbered(words: Sequence[str]) -> dict[str, int]:
    return dict(zip(words, range(len(words)), strict=True))


@kernel
def _posteriors(
    offsets: NDArray[np.int64],
    ids: NDArray[np.int64],
    counts: NDArray[np.float64],
    word_probs: NDArray[np.float32],
    prior: NDArray[np.float64],
    weights: NDArray[np.float64],
) -> None:
    for bag in range(len(weights)):
        best = -np.inf
        for topic in range(len(prior)):
            score = np.log(prior[topic])
            for at in range(offsets[bag], offsets[bag + 1]):
                score += counts[at] * np.log(word_probs[ids[at], topic])
            weights[bag, topic], best = score, max(best, score)
        for topic in range(len(prior)):
            weights[bag, topic] = np.exp(weights[bag, topic] - best)


@kernel
def _proportions(
    offsets: NDArray[np.int64],
    ids: NDArray[np.int64],
    counts: NDArray[np.float64],
    word_probs: NDArray[np.float32],
    expected: NDArray[np.float64],
    weights: NDArray[np.float64],
) -> None:
    """EM on each bag's topic proportions, with the topics held fixed."""
    topics = len(expected)
    for bag in range(len(weights)):
        for topic in range(topics):
            weights[bag, topic] = 1.0
        for _ in range(STEPS):
            for topic in range(topics):
                expected[topic] = ALPHA
            for at in range(offsets[bag], offsets[bag + 1]):
                total = 0.0
                for topic in range(topics):
                    total += weights[bag, topic] * word_probs[ids[at], topic]
                for topic in range(topics):
                    expected[topic] += counts[at] / total * weights[bag, topic] * word_probs[ids[at], topic]
            for topic in range(topics):
                weights[bag, topic] = expected[topic]

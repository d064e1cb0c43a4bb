"""What choosing a path per sentence is worth, in corpus BLEU from 0 to 100.

`counts` has the shape (paths, sentences, BLEU counts), and `choices` the number of a path for each sentence.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semdecode.evaluation.bleu import COUNTS, corpus_bleu

Counts = NDArray[np.int32]
Choices = NDArray[np.intp]


def compare_routes(statistics: Mapping[str, NDArray[Any]], chosen: Sequence[str]) -> dict[str, Any]:
    """The BLEU of the `chosen` paths ("routed"), of each path alone ("fixed"), of "random" choice and of the "oracle".

    Random choice is scored by its expected counts. The oracle sees the references, and no change of one sentence would
    improve it. "sentences" counts those sent down each path.
    """
    paths, counts = list(statistics), stack_counts(statistics, len(chosen))
    choices = np.array([paths.index(path) for path in chosen], np.intp)
    fixed = [np.full(len(choices), path) for path in range(len(paths))]
    start = max([*fixed, choices], key=lambda candidate: routed_bleu(counts, candidate))
    return {
        "routed": routed_bleu(counts, choices),
        "fixed": {path: routed_bleu(counts, always) for path, always in zip(paths, fixed, strict=True)},
        "random": 100 * corpus_bleu(counts.mean(axis=0)),
        "oracle": routed_bleu(counts, _climb(counts, start.copy())),
        "sentences": dict(zip(paths, np.bincount(choices, minlength=len(paths)).tolist(), strict=True)),
    }


def stack_counts(statistics: Mapping[str, NDArray[Any]], sentences: int) -> Counts:
    counts = np.stack([np.asarray(rows, np.int32).reshape(-1, COUNTS) for rows in statistics.values()])
    if counts.shape[1] != sentences:
        raise ValueError(f"expected BLEU counts of {sentences} sentences for each path, found {counts.shape[1]}")
    return counts


def routed_counts(counts: Counts, choices: Choices) -> Counts:
    return counts[choices, np.arange(len(choices))]


def routed_bleu(counts: Counts, choices: Choices) -> float:
    return 100 * corpus_bleu(routed_counts(counts, choices))


def switching_gains(first: Counts, other: Counts) -> NDArray[np.float64]:
    """The change in corpus BLEU if one sentence alone took the `other` path, times the number of sentences."""
    totals, before = first.sum(axis=0) + other - first, corpus_bleu(first)
    return np.array([100 * len(first) * (corpus_bleu(total[None]) - before) for total in totals])


def _climb(counts: Counts, choices: Choices) -> Choices:
    total = routed_counts(counts, choices).sum(axis=0, keepdims=True)
    best, improved = corpus_bleu(total), True
    while improved:
        improved = False
        for sentence, path in np.ndindex(len(choices), len(counts)):
            changed = total + counts[path, sentence] - counts[choices[sentence], sentence]
            if (score := corpus_bleu(changed)) > best:
                total, best, improved, choices[sentence] = changed, score, True, path
    return choices

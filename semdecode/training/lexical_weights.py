"""The lexical weights of phrase pairs (Koehn, Och and Marcu 2003), each under its most frequent alignment."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel, routine
from semdecode.training.word_tables import NULL, word_probability


class Variants(NamedTuple):
    """The ways in which pairs occur. Pair i has those from starts[i] up to starts[i + 1], equal links together."""

    starts: NDArray[np.int64]
    links: NDArray[np.int32]  # a row each, with a bit set of source positions for every target position
    counts: NDArray[np.int64]


def lexical_weights(
    sources: NDArray[np.int32], targets: NDArray[np.int32], variants: Variants, word_tables: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int32]]:
    """lex(f|e), lex(e|f) and the links behind the latter, for rows of words padded with -1."""
    weights, best = np.empty((2, len(sources))), np.empty(len(sources), np.int64)
    transposed = np.zeros((len(variants.links), sources.shape[1]), np.int32)
    _transpose(variants.links, transposed)
    _weigh(sources, targets, variants._replace(links=transposed), word_tables, False, weights[0], best)
    _weigh(targets, sources, variants, word_tables, True, weights[1], best)
    return weights[0], weights[1], variants.links.take(best, axis=0)


@kernel
def _transpose(links: NDArray[np.int32], transposed: NDArray[np.int32]) -> None:
    for row in range(len(links)):
        for source in range(transposed.shape[1]):
            targets = 0
            for target in range(links.shape[1]):
                targets |= (links[row, target] >> source & 1) << target
            transposed[row, source] = targets


@kernel
def _weigh(
    predicted: NDArray[np.int32],
    given: NDArray[np.int32],
    variants: Variants,
    word_tables: NDArray[np.int64],
    predicts_target: bool,
    weights: NDArray[np.float64],
    best: NDArray[np.int64],
) -> None:
    """Here `variants.links` has a set of given positions for every predicted position."""
    for pair in range(len(predicted)):
        start, stop = variants.starts[pair], variants.starts[pair + 1]
        best[pair] = start if stop - start == 1 else _most_frequent(variants, start, stop)
        weight = 1.0
        for position in range(predicted.shape[1]):
            word, linked = predicted[pair, position], variants.links[best[pair], position]
            if word < 0:
                break
            if not linked:
                weight *= word_probability(word_tables, word, NULL, predicts_target)
                continue
            total, links, other = 0.0, 0, 0
            while linked >> other:
                if linked >> other & 1:
                    total += word_probability(word_tables, word, given[pair, other], predicts_target)
                    links += 1
                other += 1
            weight *= total / links
        weights[pair] = weight


@routine
def _most_frequent(variants: Variants, start: int, stop: int) -> int:
    """A variant with the most frequent links. As in Moses, a tie goes to the greatest."""
    best, best_count, count = start, 0, 0
    for variant in range(start, stop):
        count += variants.counts[variant]
        if variant + 1 == stop or _compare(variants.links, variant, variant + 1):
            if count > best_count or (count == best_count and _compare(variants.links, variant, best) > 0):
                best, best_count = variant, count
            count = 0
    return best


@inline
def _compare(links: NDArray[np.int32], first: int, second: int) -> int:
    """The sign of the difference between two rows, read as lists of rising lists of positions."""
    for position in range(links.shape[1]):
        a, b = links[first, position], links[second, position]
        if a != b:
            lowest = (a ^ b) & -(a ^ b)  # the list that lacks it is the greater one, unless it ends there
            return 1 if (b < lowest if a & lowest else a > lowest) else -1
    return 0

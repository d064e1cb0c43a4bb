"""Fitting the mixture weights to held-out text."""

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.context.gate import Gate, product, weigh
from semdecode.lm.context.opinions import CUES, FIRST_CHAIN, HMM, Opinions

_EM_STEPS = 30
_EPOCHS, _BATCH = 10, 256
_RATE, _DECAY = 0.004, 0.03
_MOMENTUM, _SMOOTHING = 0.9, 0.99
_LEAST_SLOPE = 1e-3
_FIRST_SCALE = 0.1
_FIRST_SIDE_BIAS = -3.0  # of the unigram and the caches


def fit_lengths(opinions: Opinions, class_count: int) -> Gate:
    """Mix the HMM and one chain, with a weight for each length of the longest known context, by EM."""
    experts = opinions.priors.shape[1]
    levels = np.arange(experts - FIRST_CHAIN)
    lengths = np.count_nonzero(opinions.cues[:, FIRST_CHAIN + 1 :, 0], axis=1)
    hmm, ngram = opinions.probabilities[:, HMM], (opinions.priors * opinions.probabilities)[:, FIRST_CHAIN:].sum(axis=1)
    shares = np.full(len(levels), 0.5)
    for _ in range(_EM_STEPS):
        posteriors = shares[lengths] * hmm / (shares[lengths] * hmm + (1 - shares[lengths]) * ngram)
        shares = (np.bincount(lengths, posteriors, len(levels)) + 0.5) / (np.bincount(lengths, None, len(levels)) + 1)
    gate = _zero_gate(experts, class_count, len(levels))
    gate.inputs[(FIRST_CHAIN + levels) * CUES, levels] = 1  # unit n is 1 if a context of n words is known
    gate.outputs[:, HMM] = np.diff(np.log(shares / (1 - shares)), prepend=0)
    gate.biases[HMM + 1 : FIRST_CHAIN] = -np.inf
    return gate


def fit_network(opinions: Opinions, classes: NDArray[np.int32], units: int, rng: np.random.Generator) -> Gate:
    """Maximise the likelihood by AdamW. With little text the weights stay near those of an even mixture."""
    gate = _zero_gate(opinions.priors.shape[1], classes.max() + 1, units)
    gate.inputs[:] = rng.normal(0, _FIRST_SCALE, gate.inputs.shape)
    gate.biases[HMM + 1 : FIRST_CHAIN] = _FIRST_SIDE_BIAS
    moments = [(np.zeros_like(array), np.zeros_like(array)) for array in gate]
    size = len(opinions.priors)
    batches = [rows for _ in range(_EPOCHS) for rows in rng.permutation(size)[size % _BATCH :].reshape(-1, _BATCH)]
    for step, rows in enumerate(batches):
        rate = _RATE * (1 - step / len(batches)) * min(1, (step + 1) * (1 - _SMOOTHING))
        slopes = gradient(gate, classes, Opinions._make(array[rows] for array in opinions))
        for array, slope, (mean, square) in zip(gate, slopes, moments, strict=True):
            mean += (1 - _MOMENTUM) * (slope - mean)
            square += (1 - _SMOOTHING) * (slope * slope - square)
            array += rate * (mean / (np.sqrt(square) + _LEAST_SLOPE) - _DECAY * array)
    return gate


def gradient(gate: Gate, classes: NDArray[np.int32], opinions: Opinions) -> Gate:
    """Of the log likelihood of the opinions' words."""
    weights, hidden = weigh(gate, classes, opinions)
    joint = weights * opinions.probabilities
    by_logit = joint / joint.sum(axis=1, keepdims=True) - weights / weights.sum(axis=1, keepdims=True)
    by_unit = product(by_logit, gate.outputs.T) * (hidden > 0)
    is_class = classes[opinions.recent].T[:, None] == np.arange(gate.embeddings.shape[1])[:, None]
    return Gate(
        product(opinions.cues.reshape(len(hidden), -1).T, by_unit),
        np.stack([product(flags, by_unit) for flags in is_class]),
        product(hidden.T, by_logit),
        by_logit.sum(axis=0),
    )


def _zero_gate(experts: int, class_count: int, units: int) -> Gate:
    shapes = (experts * CUES, units), (2, class_count, units), (units, experts), (experts,)
    return Gate._make(np.zeros(shape, np.float32) for shape in shapes)

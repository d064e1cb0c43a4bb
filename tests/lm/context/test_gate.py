import numpy as np
import pytest

from semdecode.lm.context.gate import Gate, weigh
from semdecode.lm.context.gate_training import fit_lengths, gradient
from semdecode.lm.context.opinions import CUES, FIRST_CHAIN, HMM, Opinions

CLASSES = np.array([0, 1, 1, 2], np.int32)


def test_the_gradient_is_the_slope_of_the_likelihood(rng):
    arrays = (rng.random(shape, np.float32) for shape in [(9, 5), (9, 5), (9, 5, CUES)])
    opinions = Opinions(*arrays, rng.integers(4, size=(9, 2), dtype=np.int32))
    gate = Gate(*(rng.normal(0, 0.5, shape).astype(np.float32) for shape in [(5 * CUES, 4), (2, 3, 4), (4, 5), 5]))

    def likelihood(part, step):
        weights = weigh(gate._replace(**{part: getattr(gate, part) + step}), CLASSES, opinions)[0].astype(float)
        return np.log((weights * opinions.probabilities).sum(axis=1) / weights.sum(axis=1)).sum()

    for part, slope in gradient(gate, CLASSES, opinions)._asdict().items():
        step = rng.normal(0, 1e-3, slope.shape).astype(np.float32)
        assert (likelihood(part, step) - likelihood(part, -step)) / 2 == pytest.approx((slope * step).sum(), rel=0.02)


def test_each_length_of_context_gets_the_weight_that_its_words_call_for():
    lengths, hmm_is_right = np.repeat([0, 1], 1000), np.r_[np.arange(1000) < 800, np.arange(1000) < 300]
    probabilities, priors = np.zeros((2, 2000, FIRST_CHAIN + 2), np.float32)
    cues = np.zeros((*priors.shape, CUES), np.float32)
    probabilities[:, HMM], probabilities[:, FIRST_CHAIN:] = hmm_is_right, ~hmm_is_right[:, None]
    priors[:, :FIRST_CHAIN], priors[:, -2], priors[:, -1] = 1, 1 - lengths / 2, lengths / 2
    cues[:, :, 0] = priors > 0
    opinions = Opinions(probabilities, priors, cues, np.zeros((2000, 2), np.int32))
    weights = weigh(fit_lengths(opinions, 3), CLASSES, opinions)[0][[0, -1]]
    assert weights[:, HMM] / weights.sum(axis=1) == pytest.approx([0.8, 0.3], abs=0.001)

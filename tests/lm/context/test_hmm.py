from collections import Counter
from itertools import product

import numpy as np
import pytest

from semdecode.lm.context.experts import Experts, Topics, consult
from semdecode.lm.context.hmm import Hmm
from semdecode.lm.context.opinions import HMM
from semdecode.lm.context.sampler import draw_paths
from semdecode.lm.context.text import BOUNDARY


def distributions(rng, shape, axes):
    values = rng.random(shape, np.float32)
    return values / values.sum(axis=axes, keepdims=True)


@pytest.mark.parametrize("emitters", [1, 3])
def test_the_recursion_equals_the_sum_over_all_paths(model, rng, emitters):
    size, blocks = len(model.hmm.blocks), model.hmm.blocks % 2 | (np.arange(len(model.hmm.blocks)) == 3)
    upper, lower = distributions(rng, (2, 3, 3), 2), distributions(rng, (3, 2, 3, 2, 2), (1, 4))
    hmm = Hmm(blocks, upper, lower, distributions(rng, (size, emitters, 2), 0))
    topics = Topics(np.ones((size, 3), np.float32), np.ones((*model.topics.classes.shape[:2], 3), np.float32))
    sentence, total = [5, 3, 2, BOUNDARY], 0.0
    for path in product(product(range(3), range(2)), repeat=len(sentence)):
        probability, is_first, last_block, last_g, last_h = 1.0, 1, 2, 0, 0
        for word, (g, h) in zip(sentence, path, strict=True):
            probability *= float(upper[is_first, last_g, g] * lower[last_block, blocks[word], g, last_h, h])
            probability *= float(hmm.emissions[word, g % emitters, h])
            is_first, last_block, last_g, last_h = 0, blocks[word], g, h
        total += probability
    words = np.array([BOUNDARY, 5, 4, BOUNDARY, *sentence], np.int32)
    opinions, rows = consult(Experts(hmm, topics, model.chains), words)
    assert np.log(opinions.probabilities[rows[3:], HMM]).sum() == pytest.approx(np.log(total), abs=1e-4)


def test_whole_paths_are_drawn_from_their_posterior(rng):
    transitions, likelihoods, matrices = distributions(rng, (3, 2, 2), 2), rng.random((3, 2), np.float32), [2, 0, 1]
    paths = list(product(range(2), repeat=3))
    exact = np.array(
        [(transitions[matrices, [0, *path[:-1]], path] * likelihoods[range(3), path]).prod() for path in paths]
    )
    draws = 20000
    is_first = np.tile(np.array([1, 0, 0], np.int8), draws)
    drawn = draw_paths(transitions, np.tile(matrices, draws), np.tile(likelihoods, (draws, 1)), is_first, rng)
    seen = Counter(map(tuple, drawn.reshape(-1, 3).tolist()))
    assert [seen[path] / draws for path in paths] == pytest.approx(exact / exact.sum(), abs=0.01)

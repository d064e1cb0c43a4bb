"""What the experts say about a text.

An expert is a distribution over the vocabulary given the sentence so far: the HMM, the topics' unigrams, two caches,
and each level of each chain without its back-off.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

HMM, TOPICS, WORD_CACHE, PAIR_CACHE, FIRST_CHAIN = range(5)
CUES = 3  # per expert: 1 if it knows the history, how much it has seen, and how unsure it is
LOG_SCALE = 0.2  # brings the logs of counts near 1


class Opinions(NamedTuple):
    """A row per distinct prefix, about its last word. All but `probabilities` depend on the earlier words alone."""

    probabilities: NDArray[np.float32]  # [prefix, expert]
    priors: NDArray[np.float32]  # [prefix, expert]: its weight within its chain; 0 if it does not know the history
    cues: NDArray[np.float32]  # [prefix, expert, cue]
    recent: NDArray[np.int32]  # [prefix, 2]: the two words before

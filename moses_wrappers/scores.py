"""How Moses turns a probability into a feature value."""

import math

LOWEST_SCORE = -100.0


def floored_log(probability: float) -> float:
    return max(math.log(probability), LOWEST_SCORE) if probability > 0 else LOWEST_SCORE

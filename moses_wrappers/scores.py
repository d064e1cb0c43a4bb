"""Numbers in Moses's text, and how a probability becomes a feature value."""

import math

LOWEST_SCORE = -100.0


def number_or_nan(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return math.nan


def floored_log(probability: float) -> float:
    return max(math.log(probability), LOWEST_SCORE) if probability > 0 else LOWEST_SCORE

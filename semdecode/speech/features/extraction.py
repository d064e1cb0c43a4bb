"""All the features of many lists."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.speech.features.asr import ASR_NAMES, asr_features
from semdecode.speech.features.black_box import BLACK_BOX_NAMES, SOURCE_LOG_PROB, SOURCE_TOKENS, black_box_features
from semdecode.speech.features.glass_box import GLASS_BOX_NAMES, Decoded, glass_box_features
from semdecode.speech.features.resources import Resources
from semdecode.speech.formats import Hypothesis

NAMES = ASR_NAMES + BLACK_BOX_NAMES + GLASS_BOX_NAMES


class TranslatedList(NamedTuple):
    """The hypotheses of one utterance, best first, with an item for each in the other fields."""

    hypotheses: Sequence[Hypothesis]
    sources: Sequence[str]  # lines of tokens, prepared as the resources' text was: `pipeline.prepare(text)`
    targets: Sequence[str]  # likewise: the decoder's own output, or `pipeline.prepare_target(text)`
    decoded: Sequence[Decoded] | None = None  # None for another MT system, whose glass-box features are 0


def extract_features(lists: Sequence[TranslatedList], resources: Resources | None = None) -> list[NDArray[np.float64]]:
    """For each list, a finite matrix with a row for each hypothesis and a column for each of NAMES.

    No list's values depend on the others, but each call has a fixed cost, so give hundreds at once.
    """
    if any(not 0 < len(each.hypotheses) == len(each.sources) == len(each.targets) for each in lists):
        raise ValueError("a list needs at least one hypothesis, and a source and a target for each")
    sources = [line for each in lists for line in each.sources]
    black_box = black_box_features(sources, [line for each in lists for line in each.targets], resources)
    matrices, start = [], 0
    for each in lists:
        rows = black_box[start : start + len(each.hypotheses)]
        start += len(rows)
        if each.decoded is None:
            glass_box = np.zeros((len(rows), len(GLASS_BOX_NAMES)))
        else:
            glass_box = glass_box_features(each.decoded, rows[:, SOURCE_TOKENS].tolist())
        matrices.append(np.hstack((asr_features(each.hypotheses, rows[:, SOURCE_LOG_PROB]), rows, glass_box)))
    return matrices

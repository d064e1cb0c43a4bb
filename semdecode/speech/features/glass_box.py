"""The 16 features from inside the decoder: its score, and the 14 values of a standard Moses model."""

from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

_KINDS = {  # the names that Moses gives the features of a kind, and ours for their values
    ("TranslationModel", "PhraseDictionary", "ProbingPT"): ("inverse_phrase", "inverse_lexical", "phrase", "lexical"),
    ("LexicalReordering",): tuple(
        f"{direction}_{orientation}"
        for direction in ("backward", "forward")
        for orientation in ("monotone", "swap", "discontinuous")
    ),
    ("Distortion",): ("distortion",),
    ("LM", "KENLM"): ("lm",),
    ("WordPenalty",): ("word_penalty",),
    ("PhrasePenalty",): ("phrase_penalty",),
}
GLASS_BOX_NAMES = ("mt_score", "mt_score_per_word", *(f"mt_{name}" for names in _KINDS.values() for name in names))
NO_TRANSLATION = -1e4  # in place of a score of -inf


class Decoded(Protocol):
    """Such as a `semdecode.Translation`."""

    @property
    def score(self) -> float: ...

    @property
    def features(self) -> Mapping[str, Sequence[float]]: ...


def glass_box_features(translations: Sequence[Decoded], source_lengths: Sequence[float]) -> NDArray[np.float64]:
    """A row for each translation. The first feature of each kind counts, and what a model lacks is 0."""
    rows = np.zeros((len(translations), len(GLASS_BOX_NAMES)))
    for row, translation, length in zip(rows, translations, source_lengths, strict=True):
        score = max(translation.score, NO_TRANSLATION)
        row[:] = [score, score / length if length else 0.0, *_standard_values(translation.features)]
    return rows


def _standard_values(features: Mapping[str, Sequence[float]]) -> list[float]:
    row: list[float] = []
    for prefixes, names in _KINDS.items():
        values = next((values for name, values in features.items() if name.startswith(prefixes)), ())
        if (len(names), len(values)) == (6, 8):  # mslr splits the discontinuous orientation into left and right
            values = [*values[:2], sum(values[2:4]), *values[4:6], sum(values[6:])]
        row += [*values, *[0.0] * len(names)][: len(names)]
    return row

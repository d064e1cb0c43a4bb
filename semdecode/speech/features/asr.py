"""The 21 features of the recogniser's list. The paper names their kinds; the choice is ours."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from semdecode.speech.formats import Hypothesis
from semdecode.text.memo import Memo

ASR_NAMES = tuple(
    f"asr_{name}"
    for name in (
        *(score + form for form in ("", "_per_word", "_minus_best") for score in ("acoustic", "lm", "total")),
        *("rank", "list_size", "posterior", "margin", "mean_confidence", "lowest_confidence", "best_confidence"),
        *("words", "words_minus_best", "edits_to_best", "expected_edits", "disfluencies"),
    )
)
VOTERS = 100  # each hypothesis is compared with this many of the best

_FILLER = re.compile(r"u+[hm]+|[ae]+h+|e+[rm]+|h*m[mh]+|hm|[<\[%+].+", re.IGNORECASE)
_IS_FILLER = Memo(lambda word: bool(_FILLER.fullmatch(word)))

Floats = NDArray[np.float64]


def asr_features(hypotheses: Sequence[Hypothesis], lm_scores: Floats | None = None) -> Floats:
    """A row for each hypothesis of a list, best first. `lm_scores` stand in where the recogniser gave none."""
    size = len(hypotheses)
    stand_ins = [0.0] * size if lm_scores is None else lm_scores.tolist()
    scores = np.array(
        [
            (each.acoustic or 0.0, stand_in if each.lm is None else each.lm, each.score)
            for each, stand_in in zip(hypotheses, stand_ins, strict=True)
        ]
    )
    lengths = np.array([len(each.words) for each in hypotheses])
    posteriors, numbered = _posteriors(hypotheses), _numbered(hypotheses)
    edits = cdist(numbered, numbered[:VOTERS], scorer=Levenshtein.distance)
    confidences = np.array([_confidence(hypotheses, rank, numbered, posteriors) for rank in range(size)])
    return np.column_stack(
        (
            scores,
            scores / np.maximum(lengths, 1)[:, None],
            scores - scores[0],
            np.arange(1, size + 1),
            np.full(size, size),
            posteriors,
            np.append(scores[:-1, 2] - scores[1:, 2], 0),
            confidences,
            np.full(size, confidences[0, 0]),
            lengths,
            lengths - lengths[0],
            edits[:, 0],
            edits @ posteriors[:VOTERS] / posteriors[:VOTERS].sum(),
            [_disfluencies(each.words) for each in hypotheses],
        )
    )


def best_confidence(hypotheses: Sequence[Hypothesis]) -> float:
    """The mean word confidence of the first hypothesis, which the gate tests before anything is translated."""
    return _confidence(hypotheses, 0, _numbered(hypotheses), _posteriors(hypotheses))[0]


def _posteriors(hypotheses: Sequence[Hypothesis]) -> Floats:
    scores = np.array([each.score for each in hypotheses], np.float64)
    weights = np.exp(scores - scores.max())
    return np.asarray(weights / weights.sum())


def _numbered(hypotheses: Sequence[Hypothesis]) -> list[list[int]]:
    numbers: dict[str, int] = {}
    return [[numbers.setdefault(word, len(numbers)) for word in each.words] for each in hypotheses]


def _confidence(
    hypotheses: Sequence[Hypothesis], rank: int, numbered: list[list[int]], posteriors: Floats
) -> tuple[float, float]:
    """The mean and the lowest. A hypothesis without words has its posterior for both."""
    words = hypotheses[rank].confidences or _agreement(numbered[rank], numbered[:VOTERS], posteriors[:VOTERS])
    words = words or (float(posteriors[rank]),)
    return sum(words) / len(words), min(words)


def _agreement(words: list[int], voters: list[list[int]], posteriors: Floats) -> tuple[float, ...]:
    """For each word, the posterior mass of the hypotheses that align the same word to it."""
    mass = [1.0] * len(words)
    for voter, share in zip(voters, (posteriors / posteriors.sum()).tolist(), strict=True):
        for edit in Levenshtein.editops(words, voter):
            if edit.tag != "insert":
                mass[edit.src_pos] = max(mass[edit.src_pos] - share, 0.0)
    return tuple(mass)


def _disfluencies(words: Sequence[str]) -> int:
    """Hesitations, marks such as <unk> and [noise], and words that repeat the one before."""
    return sum(_IS_FILLER[word] or word == before for before, word in pairwise(("", *words)))

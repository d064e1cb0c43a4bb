"""From the hypotheses of one sentence to a confusion network in Moses's format."""

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest

import numpy as np

from moses_wrappers.lattices import EPSILON
from semdecode.evaluation.bleu import count_matches, sentence_bleu
from semdecode.evaluation.ter import align
from semdecode.text.pipeline import split_tokens

Slot = tuple[str | None, ...]  # the word that each system puts there; None is the empty arc

_AGREES, _DISSENTS = "1", f"{math.exp(-1):.7f}"  # the decoder takes logarithms, so it counts -1 for each dissent


def least_risky(hypotheses: Sequence[str], weights: Sequence[float]) -> int:
    """The hypothesis with the highest weighted sentence BLEU against the others, and the first of equals."""
    gains = np.array([sentence_bleu(count_matches(hypotheses, [other])) for other in hypotheses])
    return int(np.argmax(np.asarray(weights) @ gains))


def slots(hypotheses: Sequence[str], backbone: int) -> Iterator[Slot]:
    """One slot for each word of the backbone, and one for each word that another system inserts."""
    words = split_tokens(hypotheses[backbone])
    alignments = [align(split_tokens(hypothesis), words) for hypothesis in hypotheses]
    for position in range(len(words) + 1):
        yield from zip_longest(*(alignment.inserted[position] for alignment in alignments))
        if position < len(words):
            yield tuple(alignment.placed[position] for alignment in alignments)


def score_count(systems: int) -> int:
    return systems + 2


def network(hypotheses: Sequence[str], weights: Sequence[float], backbone: int) -> str:
    """A slot on each line. A word's scores are its posterior, then the vote of the backbone and of each system."""
    lines = []
    for slot in slots(hypotheses, backbone):
        arcs = []
        for word in dict.fromkeys(slot):
            posterior = sum(weight for weight, own in zip(weights, slot, strict=True) if own == word) / sum(weights)
            votes = (_AGREES if own == word else _DISSENTS for own in (slot[backbone], *slot))
            arcs += [arc_label(word), f"{posterior:.6g}", *votes]
        lines.append(" ".join(arcs))
    return "\n".join(lines)


def arc_label(word: str | None) -> str:
    """A word that is spelt like the empty arc gets a label that no escaped token has."""
    return EPSILON if word is None else f"&{word}" if word == EPSILON else word

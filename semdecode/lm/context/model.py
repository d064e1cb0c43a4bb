"""A trained context LM."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semdecode.lm.context.chains import Chains
from semdecode.lm.context.experts import Experts, Topics, consult
from semdecode.lm.context.files import read_model, write_model
from semdecode.lm.context.gate import Gate, product, weigh
from semdecode.lm.context.hmm import Hmm
from semdecode.lm.context.text import BOUNDARY, UNKNOWN
from semdecode.text.corpus import Corpus, corpus_from_lines


class Lexicon(NamedTuple):
    hashes: NDArray[np.int64]  # of the words and <unk>, sorted
    ids: NDArray[np.int32]  # in the same order
    classes: NDArray[np.int32]  # by id, for the gate


class Mixtures(NamedTuple):
    members: NDArray[np.float32]  # [expert, column]: 1 if the expert takes part in it


_PARTS: dict[str, Any] = {
    "hmm": Hmm,
    "topics": Topics,
    "chains": Chains,
    "gate": Gate,
    "lexicon": Lexicon,
    "mixtures": Mixtures,
}


@dataclass(frozen=True)
class ContextLm:
    """Threads may share one. Column 0 is the whole model; any other is a normalised mixture of some of its experts."""

    columns: tuple[str, ...]
    hmm: Hmm
    topics: Topics
    chains: Chains
    gate: Gate
    lexicon: Lexicon
    mixtures: Mixtures

    def score_list(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Natural-log probabilities [text, column] of tokenised sentences. Shared prefixes are scored once."""
        corpus = corpus_from_lines(texts)
        log_probs, _ = self.score_tokens(corpus)
        return np.add.reduceat(log_probs, corpus.offsets[:-1] + np.arange(len(corpus)))

    def score_tokens(self, corpus: Corpus) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """For each word and each sentence's </s>: its log probabilities by column, and whether it is unknown."""
        hashes, known = corpus.vocabulary.hashes, self.lexicon.hashes
        places = np.searchsorted(known, hashes) % len(known)
        ids = np.where(known[places] == hashes, self.lexicon.ids[places], UNKNOWN)
        words = np.insert(ids[corpus.words], corpus.offsets, BOUNDARY)
        opinions, rows = consult(Experts(self.hmm, self.topics, self.chains), words)
        weights, _ = weigh(self.gate, self.lexicon.classes, opinions)
        joint = product(weights * opinions.probabilities, self.mixtures.members)
        total = product(weights, self.mixtures.members)
        return np.log(joint / total, dtype=np.float64)[rows], words[1:] == UNKNOWN

    def save(self, folder: Path) -> None:
        arrays = {f"{part}.{name}": array for part in _PARTS for name, array in getattr(self, part)._asdict().items()}
        write_model(folder, self.columns, arrays)


def load_context_lm(path: Path | str) -> ContextLm:
    """Map the folder that `train_context_lm` wrote."""
    names = {part: [f"{part}.{name}" for name in kind._fields] for part, kind in _PARTS.items()}
    columns, arrays = read_model(Path(path), [name for group in names.values() for name in group])
    parts = {part: kind._make(arrays[name] for name in names[part]) for part, kind in _PARTS.items()}
    return ContextLm(columns, **parts)

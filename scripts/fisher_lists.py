"""Translated ten-best lists of the Fisher and CALLHOME corpus, for the scripts that measure the learners."""

import hashlib
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import semdecode
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.evaluation.meteor import Meteor
from semdecode.folder.layout import SystemFolder
from semdecode.speech import features
from semdecode.speech.formats import Hypothesis, read_asr
from semdecode.speech.plain import plain_text
from semdecode.text.lines import read_lines

K = 10
TUNING_LINES = 1611  # the first eight conversations of fisher_dev tune the MT system, and the rest train the reranker

Arrays = list[NDArray[Any]]


@dataclass(frozen=True)
class Lists:
    hypotheses: list[tuple[Hypothesis, ...]]
    docs: list[str]
    rows: Arrays  # the 116 features
    labels: Arrays  # METEOR
    counts: Arrays  # of BLEU

    @property
    def confidences(self) -> list[float]:
        return [features.best_confidence(each) for each in self.hypotheses]

    def chosen_counts(self, choices: Sequence[int] | NDArray[Any]) -> NDArray[Any]:
        return np.array([counts[at] for counts, at in zip(self.counts, choices, strict=True)])

    def bleu(self, choices: Sequence[int] | NDArray[Any]) -> float:
        return 100 * corpus_bleu(self.chosen_counts(choices))

    def shortened(self, k: int) -> "Lists":
        """As if the recogniser had given only k, which changes the features that look at the whole list."""
        lm, others = features.NAMES.index("asr_lm"), len(features.ASR_NAMES)
        rows = [
            np.hstack((features.asr_features(each[:k], matrix[:k, lm]), matrix[:k, others:]))
            for each, matrix in zip(self.hypotheses, self.rows, strict=True)
        ]
        labels, counts = ([each[:k] for each in column] for column in (self.labels, self.counts))
        return Lists([each[:k] for each in self.hypotheses], self.docs, rows, labels, counts)


def load_lists(system: Path, corpus: Path, name: str, cache: Path) -> Lists:
    """One set of the corpus; of fisher_dev, the part that did not tune the system. Translations are cached."""
    skipped = TUNING_LINES if name == "fisher_dev" else 0
    hypotheses = [each.hypotheses for each in read_asr(corpus / f"{name}.plf.gz", k=K)][skipped:]
    key = hashlib.sha256((system / "system.toml").read_bytes()).hexdigest()[:12]
    if not (file := cache / f"{name}-{key}.npz").exists():
        columns = (map(plain_text, read_lines(path)) for path in sorted(corpus.glob(f"{name}.en*")))
        rows, labels, counts = _translate(system, hypotheses, list(zip(*columns, strict=True))[skipped:])
        cache.mkdir(parents=True, exist_ok=True)
        np.savez(file, np.vstack(rows), np.concatenate(labels), np.vstack(counts))
    cuts = np.cumsum([len(each) for each in hypotheses])[:-1]
    with np.load(file) as arrays:
        rows, labels, counts = (np.split(array, cuts) for array in arrays.values())
    return Lists(hypotheses, list(read_lines(corpus / f"{name}.doc"))[skipped:], rows, labels, counts)


def _translate(
    folder: Path, hypotheses: list[tuple[Hypothesis, ...]], references: list[tuple[str, ...]]
) -> tuple[Arrays, Arrays, Arrays]:
    lists, labels, counts = [], [], []
    meteor = Meteor("en", (line for lines in references for line in lines))
    with semdecode.load(folder, path="phrase", genre="none", context_lm=False) as system:
        assert system.pipeline
        translations = system.translate_many(each.text for heard in hypotheses for each in heard)
        for heard, lines in zip(hypotheses, references, strict=True):
            decoded = list(islice(translations, len(heard)))
            sources = [system.pipeline.prepare(each.text) for each in heard]
            targets = [system.pipeline.prepare_target(each.text) for each in decoded]
            lists.append(features.TranslatedList(heard, sources, targets, decoded))
            texts = [plain_text(each.text) for each in decoded]
            labels.append(meteor.sentence_scores(meteor.count(texts, lines)))
            counts.append(count_matches(texts, lines))
    with tempfile.TemporaryDirectory() as scratch:
        features.build_resources(features.system_text(SystemFolder(folder)), Path(scratch))
        return features.extract_features(lists, features.load_resources(Path(scratch))), labels, counts

"""The reranker of Ng et al. (2016): the 116 features of each hypothesis's best translation, and a learner."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.evaluation.meteor import Meteor
from semdecode.speech.candidates import Candidates, Choice
from semdecode.speech.features import (
    NAMES,
    Resources,
    Taggers,
    TranslatedList,
    best_confidence,
    extract_features,
    load_taggers,
)
from semdecode.speech.formats import Utterance
from semdecode.speech.learners import Ranker, Settings, select
from semdecode.system import Translation
from semdecode.text.escaping import unescape
from semdecode.text.pipeline import Pipeline, RawText, TokenizedText


@dataclass(frozen=True)
class Describer:
    """Works out the features. The defaults serve for another MT system, of which only the output is known."""

    pipeline: Pipeline = TokenizedText()  # noqa: RUF009
    resources: Resources | None = None

    def rows(self, batch: Sequence[Candidates]) -> list[NDArray[np.float64]]:
        return extract_features(list(map(self._prepared, batch)), self.resources)

    def _prepared(self, candidates: Candidates) -> TranslatedList:
        best = [own[0] for own in candidates.translations]
        decoded = [each for each in best if isinstance(each, Translation)]
        sources = list(map(self.pipeline.prepare, candidates.sources))
        targets = [each.text for each in best]
        return TranslatedList(candidates.utterance.hypotheses, sources, targets, decoded or None)


@dataclass(frozen=True)
class GroupwiseRanker:
    ranker: Ranker
    describer: Describer

    def reranks(self, utterance: Utterance) -> bool:
        return self.ranker.reranks(best_confidence(utterance.hypotheses))

    def choose(self, batch: Sequence[Candidates]) -> list[Choice]:
        pairs = zip(batch, self.describer.rows(batch), strict=True)
        best = [self.ranker.scores(rows).argmax() if self.reranks(each.utterance) else 0 for each, rows in pairs]
        return [Choice(int(hypothesis), 0) for hypothesis in best]

    def save(self, folder: Path) -> None:
        self.ranker.save(folder)


def fit_groupwise(
    batches: Iterable[Sequence[Candidates]],
    references: Sequence[Sequence[str]],
    docs: Sequence[str] | None,
    describer: Describer,
    settings: Settings,
) -> tuple[GroupwiseRanker, list[str], list[str]]:
    """The ranker, and for each utterance the first translation and the one that cross-validation chose."""
    rows, texts, confidences = [], [], []
    for batch in batches:
        rows += describer.rows(batch)
        texts += [[own[0].text for own in candidates.translations] for candidates in batch]
        confidences += [best_confidence(candidates.utterance.hypotheses) for candidates in batch]
    language = describer.pipeline.target.code if isinstance(describer.pipeline, RawText) else None
    labels = _meteor_scores(texts, references, language)
    ranker, choices, _ = select(rows, labels, settings, confidences, docs, NAMES)
    chosen = [own[at] for own, at in zip(texts, choices, strict=True)]
    return GroupwiseRanker(ranker, describer), [own[0] for own in texts], chosen


def _meteor_scores(
    texts: Sequence[Sequence[str]], references: Sequence[Sequence[str]], language: str | None
) -> list[NDArray[np.float64]]:
    texts, references = ([list(map(unescape, own)) for own in lists] for lists in (texts, references))
    meteor = Meteor(language, (line for own in references for line in own))
    return list(map(meteor.sentence_scores, map(meteor.count, texts, references)))


def taggers_for(pipeline: Pipeline, parser: str | os.PathLike[str] | None) -> Taggers | None:
    if parser is None:
        return None
    if not isinstance(pipeline, RawText):
        raise UserError("--parser needs to know the languages, and so a system that was trained on raw text")
    return load_taggers(parser, pipeline.source.code, pipeline.target.code)

"""Reordering an engine's n-best lists with models that score whole sentences."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.engine import Engine
from moses_wrappers.model import Feature, ModelSpec, Weights
from moses_wrappers.nbest import Derivations, NBest, check_nbest_size, no_translation
from moses_wrappers.weights import updated_weights

LIST_SIZE = 100
REWEIGHTED = "Reweighted0"
"""The feature that repeats the values of some of the search's features, so that rescoring can weigh them anew."""


class Scorer(Protocol):
    @property
    def columns(self) -> tuple[str, ...]: ...

    def score_list(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A row for each text."""


class RescoredEngine:
    """The search is as it was. Its best LIST_SIZE distinct translations get more features, and a new order."""

    widens_for_lists = False

    def __init__(
        self, engine: Engine, scorers: Mapping[str, Scorer], reweighted: Sequence[str], weights: Weights | None = None
    ) -> None:
        """`scorers` are by feature name, and `reweighted` names features of the engine. Added weights start at 0."""
        self.search, self._scorers, self._reweighted = engine, scorers, reweighted
        owners = [feature.name for feature in engine.features for _ in range(feature.size)]
        self._repeated = np.flatnonzero(np.isin(owners, list(reweighted)))
        sizes = {name: len(scorer.columns) for name, scorer in scorers.items()} | {REWEIGHTED: len(self._repeated)}
        self.added = [Feature(name=name, tuneable=(True,) * size) for name, size in sizes.items() if size]
        self.features = [*engine.features, *self.added]
        self._own = updated_weights({feature.name: (0.0,) * feature.size for feature in self.added}, weights or {})
        self.weights = {**engine.weights, **self._own}
        self._vector = np.array(ModelSpec(tuple(self.added)).flatten(self._own))

    def with_weights(self, weights: Weights) -> "RescoredEngine":
        updated_weights(self.weights, weights)
        own = {name: weights.get(name, values) for name, values in self._own.items()}
        engine = self.search.with_weights({name: values for name, values in weights.items() if name not in own})
        return RescoredEngine(engine, self._scorers, self._reweighted, own)

    def over(self, search: Engine) -> "RescoredEngine":
        """The same rescoring of another search of the same model."""
        return RescoredEngine(search, self._scorers, self._reweighted, self._own)

    def decode(self, line: str, size: int = 1, distinct: bool = False, number: int = 1) -> NBest:
        check_nbest_size(size)
        return self._rescored(self.search.decode(line, max(size, LIST_SIZE), True, number), size)

    def decode_many(self, lines: Iterable[str], size: int = 1, distinct: bool = False) -> Iterator[NBest]:
        check_nbest_size(size)
        return (self._rescored(nbest, size) for nbest in self.search.decode_many(lines, max(size, LIST_SIZE), True))

    def close(self) -> None:
        self.search.close()

    def _rescored(self, nbest: NBest, size: int) -> NBest:
        if not nbest.texts:
            return replace(no_translation(self.features), unknown_words=nbest.unknown_words)
        columns = [scorer.score_list(nbest.texts) for scorer in self._scorers.values()]
        added = np.hstack([*columns, nbest.features[:, self._repeated]])
        scores = nbest.scores + (added * self._vector).sum(axis=1)
        ranks = np.argsort(-scores, kind="stable")[:size].tolist()
        return NBest(
            texts=[nbest.texts[rank] for rank in ranks],
            scores=scores[ranks].tolist(),
            features=np.hstack([nbest.features[ranks], added[ranks]]),
            derivations=Derivations(len(ranks), lambda at: nbest.derivations[ranks[at]]),
            unknown_words=nbest.unknown_words,
        )

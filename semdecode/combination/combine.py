"""Combining the outputs of several systems, with weights that are tuned on their outputs for a dev set."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from moses_wrappers.engine import Engine
from moses_wrappers.errors import UserError
from semdecode.combination.lender import Forecast, Lender, borrow
from semdecode.combination.network import least_risky, network
from semdecode.combination.outputs import Outputs
from semdecode.combination.search import WORD_PENALTY, network_engine, write_copy_table, write_own_lm
from semdecode.combination.weights import TUNING, system_weights, tuned_for_genre
from semdecode.decoder.rescoring import RescoredEngine, Scorer
from semdecode.genres.engine import PooledEngine
from semdecode.parallel import ordered_map
from semdecode.text.pipeline import Pipeline
from semdecode.tuning.loop import tune
from semdecode.tuning.options import TuningOptions
from semdecode.tuning.rescoring import tune_rescoring

__all__ = ["Combination", "Outputs", "combine"]

_Engines = Mapping[int | None, Engine]  # by genre


class Combination(NamedTuple):
    lines: list[str]
    bleu_by_round: list[float]  # on the dev set's tokens, from the untuned weights on; empty if there was no dev set
    unused: list[str]  # a remark for each signal of the augmented form that the system could not give


class _Sentence(NamedTuple):
    lines: Sequence[str]  # as the systems wrote them
    tokens: Sequence[str]
    backbone: int
    network: str
    genre: int | None

    def restore(self, best: str, pipeline: Pipeline) -> str:
        """What one system wrote is returned as it wrote it."""
        for system in self.backbone, *range(len(self.lines)):
            if self.tokens[system] == best:
                return self.lines[system]
        return pipeline.restore(best, self.lines[self.backbone])


def combine(
    test: Outputs,
    dev: Outputs | None = None,
    references: Sequence[Sequence[str]] = (),
    *,
    system: Path | None = None,
    augmented: bool = False,
    threads: int = 1,
    seed: int = 1,
) -> Combination:
    """Give one line for each sentence of `test`. `references` has a list for each sentence of `dev`.

    `system` lends its tokeniser and LM. Without one, words are split at blanks and the LM is trained on the outputs.
    If `augmented`, its router chooses between the backbones named "phrase" and "chart", each of its genres gets its own
    LM and weights, and its context LM reranks.
    """
    if len(references) != (dev.size if dev else 0) or (dev and list(dev.systems) != list(test.systems)):
        raise UserError("tuning needs references, and an output from each system in the same order, for one dev set")
    if augmented and not (system and dev and dev.source and test.source):
        raise UserError("the augmented form needs a system, a dev set, and the source of both texts")
    options = replace(TUNING, threads=threads, seed=seed)
    lender = borrow(system, list(test.systems), augmented)
    wanted = [[*map(lender.pipeline.prepare_target, texts)] for texts in references]
    weights = system_weights(_tokens(dev, lender), wanted) if dev else [1.0] * len(test.systems)
    sentences, tuning_set = _sentences(test, lender, weights), _sentences(dev, lender, weights) if dev else []
    hypotheses = [tokens for sentence in sentences + tuning_set for tokens in sentence.tokens]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        table = write_copy_table(hypotheses, Path(scratch))
        lms = [(None, lender.lm or write_own_lm(hypotheses, Path(scratch))), *lender.genre_lms.items()]
        engines = {genre: network_engine(table, lm, len(weights), threads) for genre, lm in lms}
        tuned, curve = _tune(engines, tuning_set, wanted, options) if dev else (engines, [])
        if lender.context_lm:
            tuned = _rescored(tuned, lender.context_lm, tuning_set, wanted, options)
        best = list(ordered_map(lambda each: tuned[each.genre].decode(each.network).texts[0], sentences, threads))
    lines = [sentence.restore(tokens, lender.pipeline) for sentence, tokens in zip(sentences, best, strict=True)]
    return Combination(lines, curve, lender.lacks if augmented else [])


def _tokens(outputs: Outputs, lender: Lender) -> list[list[str]]:
    return [[*map(lender.pipeline.prepare_target, lines)] for lines in zip(*outputs.systems.values(), strict=True)]


def _sentences(outputs: Outputs, lender: Lender, weights: Sequence[float]) -> list[_Sentence]:
    def sentence(lines: Sequence[str], tokens: Sequence[str], forecast: Forecast) -> _Sentence:
        backbone = least_risky(tokens, weights) if forecast.best is None else forecast.best
        return _Sentence(lines, tokens, backbone, network(tokens, weights, backbone), forecast.genre)

    rows = zip(*outputs.systems.values(), strict=True)
    return [*map(sentence, rows, _tokens(outputs, lender), lender.forecasts(outputs))]


def _tune(
    engines: _Engines, dev: Sequence[_Sentence], references: Sequence[Sequence[str]], options: TuningOptions
) -> tuple[_Engines, list[float]]:
    """The common weights on all sentences, and from there each genre's on its own."""
    tuning = tune(engines[None], [sentence.network for sentence in dev], references, options)
    tuned = {genre: engine.with_weights(tuning.best.weights) for genre, engine in engines.items()}
    for genre in tuned.keys() - {None}:
        own = [(each.network, texts) for each, texts in zip(dev, references, strict=True) if each.genre == genre]
        tuned[genre] = tuned_for_genre(tuned[genre], own, options)
    return tuned, [round_.bleu for round_ in tuning.curve]


def _rescored(
    engines: _Engines,
    lm: Scorer,
    dev: Sequence[_Sentence],
    references: Sequence[Sequence[str]],
    options: TuningOptions,
) -> _Engines:
    """The genres share the weights of the context LM and of the number of words."""
    numbers = {genre: number for number, genre in enumerate(engines)}
    number_of = {sentence.network: numbers[sentence.genre] for sentence in dev}
    pooled = PooledEngine(dict(enumerate(engines.values())), number_of.__getitem__)
    rescoring = partial(RescoredEngine, scorers={"context": lm}, reweighted=[WORD_PENALTY])
    weights = tune_rescoring(rescoring(pooled), [sentence.network for sentence in dev], references, options).weights
    return {genre: rescoring(engine, weights=weights) for genre, engine in engines.items()}

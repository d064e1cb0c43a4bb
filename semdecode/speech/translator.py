"""Speech translation from Python."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import File
from semdecode.speech.candidates import Candidates, Choice, Reranker, batches, shortened
from semdecode.speech.consensus.ranker import load_consensus
from semdecode.speech.decoding import SpeechDecoder, open_decoder
from semdecode.speech.features import NAMES, load_resources
from semdecode.speech.formats import Utterance
from semdecode.speech.front_end import load_front_end
from semdecode.speech.groupwise import Describer, GroupwiseRanker, taggers_for
from semdecode.speech.learners import load_ranker
from semdecode.speech.options import SpeechOptions
from semdecode.speech.record import FEATURES_STEP, FRONT_END_STEP, RANKER_STEP, Record, contents, stored_record

_log = logging.getLogger(__name__)


class SpeechTranslation(NamedTuple):
    text: str
    utterance: str  # its id
    source: str  # the hypothesis that was translated, after the front end
    hypothesis: int  # its rank, from 0
    rank: int  # of the text among that hypothesis's translations


@dataclass(frozen=True)
class SpeechTranslator:
    """Threads may share one."""

    decoder: SpeechDecoder
    reranker: Reranker | None
    k: int  # the hypotheses that it looks at
    nbest: int

    def translate(self, utterance: Utterance) -> SpeechTranslation:
        return next(self.translate_many([utterance]))

    def translate_many(self, utterances: Iterable[Utterance]) -> Iterator[SpeechTranslation]:
        """One translation per utterance, in order, a batch at a time. None depends on the other utterances."""
        for batch in batches((shortened(utterance, self.k) for utterance in utterances), self.k * self.nbest):
            for chosen in choose(self.reranker, self.decoder.candidates(_gated(self.reranker, batch), self.nbest)):
                yield chosen._replace(text=self.decoder.pipeline.restore(chosen.text, chosen.source))

    def close(self) -> None:
        self.decoder.system.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def load_speech(
    system: File,
    *,
    rerank: bool = True,
    k: int | None = None,
    parser: File | None = None,
    path: str = "auto",
    genre: str | int = "auto",
    context_lm: bool | None = None,
    moses: File | None = None,
    threads: int | None = None,
) -> SpeechTranslator:
    """Without `rerank`, the best hypothesis is translated, and any system or moses.ini will do.

    `k` defaults to that of training, and `parser` is needed if training had one. The rest is as in `semdecode.load`.
    """
    SpeechOptions(k=k)  # checks its range
    record = stored_record(system)
    if rerank and record is None:
        raise UserError("has no reranker; train one with `semdecode speech train`, or give --no-rerank", system)
    if k and not rerank:
        _log.warning("--no-rerank translates the best hypothesis alone, so --k has no effect")
    front_end = load_front_end(contents(system, FRONT_END_STEP), threads) if record and record.front_end else None
    with ExitStack() as stack:
        decoder = open_decoder(system, path=path, genre=genre, context_lm=context_lm, moses=moses, threads=threads)
        stack.enter_context(decoder.system)
        decoder = replace(decoder, front_end=front_end)
        translator = SpeechTranslator(decoder, None, 1, 1)
        if rerank and record and record.used:
            describer = Describer(decoder.pipeline)
            if record.learner == "best" and parser:
                _log.warning("this reranker has no tag features, so --parser has no effect")
            if record.learner != "best":
                taggers = taggers_for(decoder.pipeline, parser)
                describer = Describer(decoder.pipeline, load_resources(contents(system, FEATURES_STEP), taggers))
            reranker = load_reranker(contents(system, RANKER_STEP), record, describer)
            translator = SpeechTranslator(decoder, reranker, k or record.k, record.nbest)
        stack.pop_all()
    return translator


def load_reranker(folder: Path, record: Record, describer: Describer) -> Reranker:
    if record.learner == "best":
        return load_consensus(folder)
    return GroupwiseRanker(load_ranker(folder, NAMES), describer)


def choose(reranker: Reranker | None, batch: Sequence[Candidates]) -> Iterator[SpeechTranslation]:
    choices = reranker.choose(batch) if reranker else [Choice(0, 0)] * len(batch)
    for (utterance, sources, translations), (hypothesis, rank) in zip(batch, choices, strict=True):
        text = translations[hypothesis][rank].text
        yield SpeechTranslation(text, utterance.id, sources[hypothesis], hypothesis, rank)


def _gated(reranker: Reranker | None, batch: Sequence[Utterance]) -> list[Utterance]:
    """An utterance that will not be reranked keeps only its best hypothesis."""
    return [each if reranker and reranker.reranks(each) else shortened(each, 1) for each in batch]

"""Adding a reranker, and perhaps a front end, to a system."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

from semdecode.assembly.recipe import File
from semdecode.assembly.workshop import Workshop, open_workshop
from semdecode.evaluation.bleu import corpus_bleu
from semdecode.folder.layout import SystemFolder
from semdecode.folder.parts import Facts
from semdecode.speech.candidates import Candidates, batches, shortened
from semdecode.speech.decoding import SpeechDecoder, open_decoder
from semdecode.speech.features import build_resources, load_resources, system_text
from semdecode.speech.formats import Utterance
from semdecode.speech.front_end import FrontEnd, is_written, load_front_end, train_front_end
from semdecode.speech.groupwise import Describer, taggers_for
from semdecode.speech.learning import Speech, learn, read_speech
from semdecode.speech.options import SpeechOptions
from semdecode.speech.record import (
    CONTENTS,
    FEATURES_STEP,
    FORMAT,
    FRONT_END_STEP,
    RANKER_STEP,
    STEPS,
    Record,
    read_record,
)
from semdecode.text.corpus import load_corpus
from semdecode.text.pipeline import Pipeline
from semdecode.tuning.options import TuningOptions

_log = logging.getLogger(__name__)


def train_speech(
    system: File,
    utterances: Iterable[Utterance],
    references: Sequence[File],
    options: SpeechOptions | None = None,
    *,
    docs: File | None = None,
    moses: File | None = None,
) -> Record:
    """Update the system in place, atomically. It should not have been trained on these utterances.

    `references` and `docs`, which names conversations, have a line for each utterance.
    """
    options = options or SpeechOptions()
    folder = SystemFolder(system).folder
    speech = read_speech(utterances, references, docs, options.hypotheses)
    with open_workshop(folder) as workshop:
        given = SystemFolder(folder)  # it may have changed before we had the lock
        for step in given.manifest.parts:
            if step not in STEPS:
                workshop.keep(step, given.part(step))
        decoder = open_decoder(folder, moses=moses, threads=options.threads)
        with decoder.system:
            describer = _describer(workshop, given, decoder.pipeline, options)
            decoder = replace(decoder, front_end=_front_end(workshop, options))
            settings = {name: value for name, value in asdict(options).items() if name not in ("threads", "parser")}
            versions = {step: version for step, version in given.versions.items() if step not in STEPS}
            parts = {step: part.name for step, part in workshop.parts.items()} | versions
            inputs = {
                "format": FORMAT,
                "speech": speech.digest(),
                "system": {**asdict(given.manifest), "parts": parts},
                "moses": moses and Path(moses).name,
            }
            part = workshop.step(RANKER_STEP, inputs | settings, partial(_learn, speech, decoder, describer, options))
        workshop.publish(given.manifest.paths)
        return read_record(part.folder)


def _learn(speech: Speech, decoder: SpeechDecoder, describer: Describer, options: SpeechOptions, folder: Path) -> Facts:
    speech = replace(speech, references=[list(map(decoder.pipeline.prepare_target, own)) for own in speech.references])
    if decoder.front_end and not options.front_end and not _helps(decoder, speech):
        decoder = replace(decoder, front_end=None)

    def fetch(numbers: Sequence[int]) -> list[Candidates]:
        return decoder.candidates([speech.utterances[number] for number in numbers], options.translations)

    return asdict(learn(speech, fetch, describer, options, folder, decoder.front_end is not None))


def _describer(workshop: Workshop, given: SystemFolder, pipeline: Pipeline, options: SpeechOptions) -> Describer:
    if options.learner == "best":
        if options.parser:
            _log.warning("--learner best has no tag features, so --parser has no effect")
        return Describer(pipeline)
    taggers = taggers_for(pipeline, options.parser)

    def build(folder: Path) -> Facts:
        build_resources(system_text(given, options.threads), folder / CONTENTS, taggers)
        return {"tagged": taggers is not None}

    inputs = {step: given.manifest.parts.get(step) for step in ("text", "alignment")}
    part = workshop.step(FEATURES_STEP, inputs | {"parser": options.parser and str(options.parser)}, build)
    return Describer(pipeline, load_resources(part.folder / CONTENTS, taggers))


def _front_end(workshop: Workshop, options: SpeechOptions) -> FrontEnd | None:
    text = workshop.parts["text"]
    source = load_corpus(text.folder / "source")
    if options.front_end is False or not (options.front_end or is_written(source)):
        return None

    def build(folder: Path) -> Facts:
        tuning = TuningOptions(seed=options.seed, threads=options.threads)
        return train_front_end(source, folder / CONTENTS, tuning)._asdict()

    part = workshop.step(FRONT_END_STEP, {"text": text.name, "seed": options.seed}, build)
    return load_front_end(part.folder / CONTENTS, options.threads)


def _helps(decoder: SpeechDecoder, speech: Speech) -> bool:
    """Whether the front end raises the sum of two BLEU scores: without case and punctuation, and with them."""

    def scores(decoder: SpeechDecoder) -> list[float]:
        firsts = batches(shortened(utterance, 1) for utterance in speech.utterances)
        texts = [each.translations[0][0].text for batch in firsts for each in decoder.candidates(batch)]
        return [100 * corpus_bleu(counts) for counts in (speech.counts(texts), speech.counts(texts, str))]

    restored, heard = scores(decoder), scores(replace(decoder, front_end=None))
    message = "BLEU with the front end: %.2f plain and %.2f as written; without it: %.2f and %.2f"
    _log.info(message, *restored, *heard)
    return sum(restored) > sum(heard)

"""Adding a reranker, and perhaps a front end, to a system."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from semdecode.assembly.recipe import File
from semdecode.assembly.workshop import Workshop, open_workshop
from semdecode.evaluation.bleu import corpus_bleu
from semdecode.evaluation.words import split_words
from semdecode.folder.layout import SystemFolder
from semdecode.folder.parts import Facts
from semdecode.speech.candidates import Candidates, batches, shortened
from semdecode.speech.decoding import SpeechDecoder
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
from semdecode.system import load
from semdecode.text.corpus import load_corpus
from semdecode.text.pipeline import Pipeline, load_pipeline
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
    with open_workshop(folder) as workshop, load(folder, moses=moses, threads=options.threads) as loaded:
        given = SystemFolder(folder)
        for step in given.manifest.parts:
            if step not in STEPS:
                workshop.keep(step, given.part(step))
        pipeline = load_pipeline(given.part("text").folder)
        describer = _describer(workshop, given, pipeline, options)
        front_end = _front_end(workshop, options)

        def build(place: Path) -> Facts:
            decoder = SpeechDecoder(loaded, front_end)
            if front_end and not options.front_end and not _helps(decoder, speech):
                decoder = replace(decoder, front_end=None)

            def fetch(numbers: Sequence[int]) -> list[Candidates]:
                return decoder.candidates([speech.utterances[number] for number in numbers], options.translations)

            return asdict(learn(speech, fetch, describer, options, place, decoder.front_end is not None))

        settings = {name: value for name, value in asdict(options).items() if name not in ("threads", "parser")}
        inputs = {"format": FORMAT, "speech": speech.digest(), "moses": moses and Path(moses).name, **settings}
        parts = {step: part.name for step, part in workshop.parts.items()}
        part = workshop.step(RANKER_STEP, inputs | {"parts": parts, "paths": given.manifest.paths}, build)
        workshop.publish(given.manifest.paths)
        return read_record(part.folder)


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
        written = speech.counts(texts, lambda text: " ".join(split_words(text)))
        return [100 * corpus_bleu(counts) for counts in (speech.counts(texts), written)]

    restored, heard = scores(decoder), scores(replace(decoder, front_end=None))
    message = "BLEU with the front end: %.2f plain and %.2f as written; without it: %.2f and %.2f"
    _log.info(message, *restored, *heard)
    return sum(restored) > sum(heard)

"""Training the front end on written text and a stripped copy of it, whose alignment is known."""

import json
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from moses_wrappers import model as moses
from moses_wrappers.errors import UserError
from moses_wrappers.ini_writer import format_ini
from moses_wrappers.model import Weights
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.engine import open_engine
from semdecode.folder.parts import INI
from semdecode.lm.train import train_lm
from semdecode.speech.front_end.accuracy import Accuracy, measure_accuracy
from semdecode.speech.front_end.model import FORMAT, RECORD, FrontEnd
from semdecode.speech.front_end.stripping import IS_MARK, owners, stripped
from semdecode.storage.atomic import atomic_folder, write_lines
from semdecode.text.corpus import Corpus, corpus_from_lines
from semdecode.training.bitext import Bitext
from semdecode.training.links import Alignments
from semdecode.training.phrase_tables import PHRASE_TABLE, train_phrase_tables
from semdecode.tuning.loop import tune
from semdecode.tuning.options import TuningOptions

MOST_SENTENCES = 300_000
HELD_OUT = 1000  # sentences to tune on, and as many to measure on; a tenth each of a small text
LEAST_SENTENCES = 10
LONGEST_SENTENCE = 200
LONGEST_PHRASE = 5
LM_ORDER = 4

# An ini's paths are looked for in the working folder first, so these must be names that no other model has.
_LM, _TABLES = "front-end.lm", "front-end-tables"
_SEARCH = SearchOptions(algorithm=Algorithm.CUBE_PRUNING, cube_pruning_pop_limit=50, distortion_limit=0)
_STARTING_WEIGHTS = {
    "LM0": (0.5,),
    "UnknownWordPenalty0": (1.0,),
    "WordPenalty0": (-0.3,),
    "PhrasePenalty0": (0.0,),
    "TranslationModel0": (0.0, 0.0, 0.1, 0.1),
}


def is_written(text: Corpus) -> bool:
    """Whether enough sentences have capitals or punctuation for a front end to matter: a quarter of them."""
    return len(_written_sentences(text)) >= max(LEAST_SENTENCES, len(text) / 4)


def train_front_end(text: Corpus, folder: Path, tuning: TuningOptions | None = None, memory: int = 1 << 30) -> Accuracy:
    """Write a new folder from a system's prepared source text, and return the accuracy on held-out sentences.

    It learns from the sentences that have capitals or punctuation, since the others are probably transcripts.
    """
    tuning = tuning or TuningOptions()
    lines = _shuffled_lines(text, tuning.seed)
    if len(lines) < LEAST_SENTENCES:
        raise UserError(f"restoring case and punctuation needs at least {LEAST_SENTENCES} sentences that have them")
    size = min(HELD_OUT, len(lines) // 10)
    dev, test, bitext = lines[:size], lines[size : 2 * size], _bitext(lines[2 * size :])
    with atomic_folder(folder) as partial:
        train_lm([bitext.target], partial / _LM, LM_ORDER, memory)
        train_phrase_tables(
            bitext, partial / _TABLES, max_length=LONGEST_PHRASE, reordering=None, memory=memory, threads=tuning.threads
        )
        _write_ini(partial, _STARTING_WEIGHTS)
        engine = open_engine(["-f", str(partial / INI)], threads=tuning.threads, full_lists=True)
        weights = tune(engine, list(map(stripped, dev)), [[line] for line in dev], tuning).best.weights
        _write_ini(partial, weights)
        accuracy = measure_accuracy(FrontEnd(engine.with_weights(weights)).restore_tokens(test), test)
        write_lines(partial / RECORD, [json.dumps({"format": FORMAT, "sentences": len(lines), **accuracy._asdict()})])
    return accuracy


def _written_sentences(text: Corpus) -> list[int]:
    written = np.array([IS_MARK[word] or word != word.lower() for word in text.vocabulary], bool)
    signs = np.searchsorted(np.flatnonzero(written[text.words]), text.offsets)
    return list(map(int, np.flatnonzero((np.diff(signs) > 0) & (np.diff(text.offsets) <= LONGEST_SENTENCE))))


def _shuffled_lines(text: Corpus, seed: int) -> list[str]:
    """Distinct, so that none that is held out is also trained on."""
    sentences, words = _written_sentences(text), list(text.vocabulary)
    random.Random(seed).shuffle(sentences)
    spans = (text.words[text.offsets[at] : text.offsets[at + 1]].tolist() for at in sentences[:MOST_SENTENCES])
    lines = dict.fromkeys(" ".join(words[word] for word in span) for span in spans)
    return list(filter(stripped, lines))


def _bitext(lines: Sequence[str]) -> Bitext:
    """Every written token has one link, in order, so each phrase that can be extracted strips to its source."""
    written = corpus_from_lines(lines)
    sources = np.fromiter(chain.from_iterable(owners(line.split(" ")) for line in lines), np.int16)
    targets = np.arange(len(sources)) - np.repeat(written.offsets[:-1], np.diff(written.offsets))
    links = Alignments(sources, targets.astype(np.int16), written.offsets)
    return Bitext(corpus_from_lines(map(stripped, lines)), written, links)


def _write_ini(folder: Path, weights: Weights) -> None:
    features = (
        moses.LanguageModel(name="LM0", tuneable=(True,), path=folder / _LM),
        moses.UnknownWordPenalty(name="UnknownWordPenalty0", tuneable=(False,)),
        moses.WordPenalty(name="WordPenalty0", tuneable=(True,)),
        moses.PhrasePenalty(name="PhrasePenalty0", tuneable=(True,)),
        moses.PhraseTable(
            name="TranslationModel0", tuneable=(False, False, True, True), path=folder / _TABLES / PHRASE_TABLE
        ),
    )  # a written phrase has one spoken form, so the inverse probabilities say nothing
    write_lines(folder / INI, format_ini(moses.ModelSpec(features), weights, _SEARCH, folder).splitlines())

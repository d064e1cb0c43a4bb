"""Making the black-box features' resources from word-aligned parallel text."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.folder.layout import SystemFolder
from semdecode.lm.train import train_lm
from semdecode.speech.features.resources import FORMAT, LMS, ORDERS, RECORD, THRESHOLDS, load_lookup, save_lookup
from semdecode.speech.features.sentences import Sentences
from semdecode.speech.features.tags import Taggers, classified, induce_classes, tagged
from semdecode.storage import sorting
from semdecode.storage.arrays import ArrayWriter
from semdecode.storage.atomic import atomic_folder, write_lines
from semdecode.text.corpus import Corpus, corpus_from_lines, load_corpus
from semdecode.training.alignment.aligner import align
from semdecode.training.bitext import Bitext
from semdecode.training.links import load_alignments
from semdecode.training.word_tables import NULL, count_word_tables

LM_ORDERS = (3, 3, 4)  # of source, target and tags
TAGGED_SENTENCES = 3000  # enough for an LM of 17 tags, and stanza is slow
FUNCTION_WORD_SHARE = 1e-3  # of the tokens, as in METEOR

_LEAST_QUARTILE_COUNT = 3
_SENTENCES_PER_BLOCK = 1 << 14


def system_text(system: SystemFolder, threads: int = 1) -> Bitext:
    """A system's training text. One that was made of a Moses model has no alignment, so it gets one."""
    source, target = (load_corpus(system.part("text").folder / side) for side in ("source", "target"))
    if "alignment" in system.manifest.parts:
        return Bitext(source, target, load_alignments(system.part("alignment").folder))
    return Bitext(source, target, align(source, target, threads=threads))


def aligned_text(sources: Iterable[str], targets: Iterable[str], threads: int = 1) -> Bitext:
    """Parallel lines of tokens, for people who have another MT system."""
    source, target = corpus_from_lines(sources), corpus_from_lines(targets)
    if len(source) != len(target):
        raise UserError(f"the parallel text has {len(source):,} source lines and {len(target):,} target lines")
    return Bitext(source, target, align(source, target, threads=threads))


def build_resources(text: Bitext, folder: Path, taggers: Taggers | None = None, memory: int = 1 << 30) -> None:
    """Write a new folder for `load_resources`. It does not depend on the text's own files."""
    with atomic_folder(folder) as partial:
        for name, side in (("source", text.source), ("target", text.target)):
            frequent = np.bincount(side.words, minlength=len(side.vocabulary)) > FUNCTION_WORD_SHARE * len(side.words)
            save_lookup(partial, f"{name}-function-words", side.vocabulary.hashes[frequent], frequent[frequent])
        classes = induce_classes(text.target)
        save_lookup(partial, "classes", text.target.vocabulary.hashes, classes)
        tags = tagged(text.target, taggers.target, TAGGED_SENTENCES) if taggers else classified(text.target, classes)
        for name, corpus, order in zip(LMS, (text.source, text.target, tags), LM_ORDERS, strict=True):
            train_lm([corpus], partial / name, order, memory)
        room = sorting.Resources(partial, memory // 2)
        save_lookup(partial, "translations", text.source.vocabulary.hashes, _translation_counts(text, room))
        quartiles = [_count_ngrams(text.source, order, partial, room) for order in ORDERS]
        write_lines(partial / RECORD, [json.dumps({"format": FORMAT, "tagged": bool(taggers), "quartiles": quartiles})])


def _translation_counts(text: Bitext, room: sorting.Resources) -> NDArray[np.int32]:
    tables = count_word_tables(text, room)
    linked = (tables.words != NULL).all(axis=1)
    sources, probabilities = tables.words[linked, 0], tables.probabilities[linked, 1]
    size = len(text.source.vocabulary)
    columns = [np.bincount(sources[probabilities > least], minlength=size) for least in THRESHOLDS]
    return np.column_stack(columns).astype(np.int32)


def _count_ngrams(corpus: Corpus, order: int, folder: Path, room: sorting.Resources) -> list[float]:
    """Write the counts, and return their quartiles' bounds."""
    name = f"{order}-grams"
    with (
        ArrayWriter(folder, f"{name}.keys", np.int64) as keys,
        ArrayWriter(folder, f"{name}.values", np.int32) as counts,
    ):
        for block in sorting.sort_blocks(_ngram_records(corpus, order), 1, room, add_up=True):
            keys.append(block[:, 0])
            counts.append(block[:, 1])
    found = load_lookup(folder, name).values
    common = found[found >= _LEAST_QUARTILE_COUNT]
    return [float(np.quantile(common, share, method="lower")) if len(common) else 2.0 for share in (0.25, 0.5, 0.75)]


def _ngram_records(corpus: Corpus, order: int) -> Iterator[NDArray[np.int64]]:
    for first in range(0, len(corpus), _SENTENCES_PER_BLOCK):
        offsets = corpus.offsets[first : first + _SENTENCES_PER_BLOCK + 1]
        block = Corpus(corpus.words[offsets[0] : offsets[-1]], offsets - offsets[0], corpus.vocabulary)
        keys, _ = Sentences(block).ngrams(order)
        yield np.column_stack((keys, np.ones_like(keys)))

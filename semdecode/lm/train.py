"""Train an n-gram model and save it."""

from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np

from moses_wrappers.errors import UserError
from semdecode.lm.arpa_writer import write_arpa
from semdecode.lm.counting import END_ID, MarkedText, mark_sentences
from semdecode.lm.kneser_ney import estimate
from semdecode.lm.ngrams import MAX_ORDER, NgramStream, with_progress
from semdecode.lm.probing_writer import write_probing
from semdecode.lm.scratch import Scratch, scratch_in
from semdecode.storage.atomic import atomic_file
from semdecode.text.corpus import Corpus, read_corpus
from semdecode.text.lines import Source, name_of
from semdecode.text.vocabulary import Vocabulary


def train_lm(
    texts: Sequence[Corpus | Source], out: Path, order: int = 5, memory: int = 2 << 30, quiet: bool = False
) -> tuple[int, ...]:
    """Estimate a modified Kneser-Ney model from tokenised texts, and return its numbers of n-grams by order.

    A name that ends in .arpa or .gz gets an ARPA file, any other a KenLM probing binary. Working arrays take half of
    `memory` bytes, which leaves the rest to the interpreter and the vocabulary, and beyond that spill beside `out`.
    """
    if not 1 <= order <= MAX_ORDER:
        raise UserError(f"the order of an n-gram model must be from 1 to {MAX_ORDER}, not {order}")
    with atomic_file(out) as file, scratch_in(_spill_folder(out), memory // 2) as scratch:
        text = _read_texts(texts, scratch)
        model = with_progress(estimate(text, order, scratch, quiet), f"writing {out.name}")
        if out.suffix.lower() in (".arpa", ".gz"):
            write_arpa(model, text.vocabulary, file)
        else:
            write_binary(model, text.vocabulary, file, scratch)
    return model.counts


def write_binary(model: NgramStream, vocabulary: Vocabulary, file: BinaryIO, scratch: Scratch) -> None:
    """A probing binary that holds its words, as Moses needs."""
    write_probing(model, file, scratch, spellings=np.insert(vocabulary.text, vocabulary.offsets[1:], 0).tobytes())


def _read_texts(texts: Sequence[Corpus | Source], scratch: Scratch) -> MarkedText:
    corpora = [
        source if isinstance(source, Corpus) else read_corpus(source, scratch.folder / f"text-{number}")
        for number, source in enumerate(texts)
    ]
    text = mark_sentences(corpora, scratch)
    if len(text.vocabulary) == END_ID + 1:
        names = ", ".join(name_of(source) for source in texts if not isinstance(source, Corpus))
        raise UserError("there are no words to train a language model on", names or None)
    return text


def _spill_folder(out: Path) -> Path | None:
    """The result's disk has room for a model, whereas the system's temporary folder is often held in memory."""
    return None if out.exists() and not out.is_file() else out.resolve().parent

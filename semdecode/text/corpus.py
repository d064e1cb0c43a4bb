"""Tokenised text as word ids."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel
from semdecode.storage.arrays import ArrayWriter, OffsetWriter, load_array
from semdecode.text.fields import NEWLINE, skip_blanks, token_end
from semdecode.text.interning import VocabularyBuilder
from semdecode.text.lines import Source, read_blocks
from semdecode.text.vocabulary import Vocabulary, load_vocabulary, save_vocabulary

_LINES_PER_BLOCK = 4096


@dataclass(frozen=True)
class Corpus:
    """Sentence i is words[offsets[i]:offsets[i + 1]]. Ids follow first appearance. The arrays may be mapped files."""

    words: NDArray[np.int32]
    offsets: NDArray[np.int64]
    vocabulary: Vocabulary

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def select(self, wanted: NDArray[np.bool_]) -> "Corpus":
        """Some of the sentences, in memory, with the same word ids."""
        lengths = np.diff(self.offsets)
        return Corpus(self.words[np.repeat(wanted, lengths)], np.append(0, lengths[wanted].cumsum()), self.vocabulary)


def read_corpus(source: Source, folder: Path | None = None) -> Corpus:
    """Read a tokenised file, a sentence per line. With a `folder`, the corpus is streamed there and mapped."""
    return _build((block.data for block in read_blocks(source)), folder)


def corpus_from_lines(lines: Iterable[str], folder: Path | None = None) -> Corpus:
    """Like `read_corpus`, for lines without their ends."""
    return _build(_blocks(iter(lines)), folder)


def load_corpus(folder: Path) -> Corpus:
    """Map a corpus that was built in `folder`."""
    return Corpus(load_array(folder, "words"), load_array(folder, "offsets"), load_vocabulary(folder, "vocabulary"))


def _blocks(lines: Iterator[str]) -> Iterator[NDArray[np.uint8]]:
    while batch := [line.replace("\n", " ") for line in islice(lines, _LINES_PER_BLOCK)]:
        yield np.frombuffer(bytearray("\n".join([*batch, ""]), "utf-8"), np.uint8)


def _build(blocks: Iterable[NDArray[np.uint8]], folder: Path | None) -> Corpus:
    builder = VocabularyBuilder()
    parts = (_sentences(data, builder) for data in blocks)
    if folder is None:
        words, lengths = zip((np.empty(0, np.int32), np.zeros(1, np.int64)), *parts, strict=True)
        return Corpus(np.concatenate(words), np.concatenate(lengths).cumsum(), builder.vocabulary())
    folder.mkdir(parents=True, exist_ok=True)
    with ArrayWriter(folder, "words", np.int32) as word_file, OffsetWriter(folder, "offsets") as offset_file:
        for ids, sentence_lengths in parts:
            word_file.append(ids)
            offset_file.append_lengths(sentence_lengths)
    save_vocabulary(folder, "vocabulary", builder.vocabulary())
    return load_corpus(folder)


def _sentences(data: NDArray[np.uint8], builder: VocabularyBuilder) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    spans = np.empty((len(data) // 2, 2), np.int64)
    lengths = np.zeros(np.count_nonzero(data == NEWLINE), np.int64)
    return builder.intern(data, spans[: _split(data, spans, lengths)]), lengths


@kernel
def _split(data: NDArray[np.uint8], spans: NDArray[np.int64], lengths: NDArray[np.int64]) -> int:
    """Find each word and count those of each line. Returns the number of words."""
    words = at = 0
    for line in range(len(lengths)):
        at = skip_blanks(data, at)
        while data[at] != NEWLINE:
            spans[words, 0] = at
            spans[words, 1] = token_end(data, at)
            at = skip_blanks(data, spans[words, 1])
            words += 1
            lengths[line] += 1
        at += 1
    return words

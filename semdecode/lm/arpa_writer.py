"""Write a back-off model as an ARPA file."""

from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import kernel, routine
from semdecode.lm.ngrams import Ngrams, NgramStream
from semdecode.text.vocabulary import Vocabulary

_TAB, _SPACE, _NEWLINE, _MINUS, _POINT, _ZERO = b"\t \n-.0"
_MAX_DECIMALS = 17
_NUMBERS_ROOM = 64  # bytes for a line's two numbers and what separates them from the words


def write_arpa(model: NgramStream, vocabulary: Vocabulary, file: BinaryIO) -> None:
    """A unigram model gets an empty section of bigrams, without which KenLM and Moses refuse it."""
    counts = model.counts if len(model.counts) > 1 else (*model.counts, 0)
    file.write(b"\\data\\\n" + b"".join(b"ngram %d=%d\n" % pair for pair in enumerate(counts, start=1)))
    ngrams, lengths = next(model.batches, None), np.diff(vocabulary.offsets) + 1
    for order in range(1, len(counts) + 1):
        file.write(b"\n\\%d-grams:\n" % order)
        while ngrams is not None and ngrams.order == order:
            out = np.empty(lengths[ngrams.words].sum() + _NUMBERS_ROOM * len(ngrams.words), np.uint8)
            size = _format_lines(ngrams, order < len(counts), vocabulary.text, vocabulary.offsets, out)
            file.write(out[:size].data)
            ngrams = next(model.batches, None)
    file.write(b"\n\\end\\\n")


@kernel
def _format_lines(
    ngrams: Ngrams, with_backoffs: bool, text: NDArray[np.uint8], offsets: NDArray[np.int64], out: NDArray[np.uint8]
) -> int:
    at = 0
    for row in range(len(ngrams.words)):
        at = _format_float(ngrams.log10_probs[row], out, at)
        for column in range(ngrams.words.shape[1]):
            out[at] = _SPACE if column else _TAB
            at += 1
            word = ngrams.words[row, column]
            for letter in range(offsets[word], offsets[word + 1]):
                out[at] = text[letter]
                at += 1
        if with_backoffs:
            out[at] = _TAB
            at = _format_float(ngrams.log10_backoffs[row], out, at + 1)
        out[at] = _NEWLINE
        at += 1
    return at


@routine
def _format_float(value: np.float32, out: NDArray[np.uint8], at: int) -> int:
    """Write a finite logarithm with the fewest decimals that read back as the same float32."""
    if value < 0:
        out[at] = _MINUS
        at += 1
    decimals, scale = 0, 1.0
    while decimals < _MAX_DECIMALS and np.float32(np.rint(value * scale) / scale) != value:
        decimals, scale = decimals + 1, scale * 10
    digits = int(np.rint(abs(value) * scale))
    point = at + 1
    while digits >= 10 * scale:
        point, scale = point + 1, scale * 10
    end = point + decimals + (decimals > 0)
    for place in range(end - 1, at - 1, -1):
        if place == point:
            out[place] = _POINT
        else:
            out[place] = _ZERO + digits % 10
            digits //= 10
    return end

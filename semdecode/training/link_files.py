"""Word alignments as text: a line for each sentence pair, with links such as `0-0 2-1`, source position first."""

from collections.abc import Iterator
from itertools import accumulate, chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from moses_wrappers.links import format_links, parse_links
from semdecode.storage.atomic import write_lines
from semdecode.text.corpus import Corpus
from semdecode.text.lines import Source, name_of, read_lines
from semdecode.training.links import Alignments, join_alignments

_PAIRS_PER_PART = 4096

_Links = list[tuple[int, int]]  # target position first, as they are sorted


def write_alignments(path: Path, alignments: Alignments) -> None:
    write_lines(path, (format_links(alignments[pair]) for pair in range(len(alignments))))


def read_alignments(
    file: Source, source: Corpus, target: Corpus, kept: NDArray[np.bool_] | None = None, folder: Path | None = None
) -> Alignments:
    """Read links, in any order, and check them against the sentences.

    If cleaning dropped pairs, `kept` says for each line of the file whether its pair is in the corpora. With a
    `folder`, the links are streamed there and mapped.
    """
    pairs = _read_pairs(file, source, target, np.ones(len(source), np.bool_) if kept is None else kept)
    return join_alignments(map(_pack, iter(lambda: list(islice(pairs, _PAIRS_PER_PART)), [])), folder)


def _read_pairs(file: Source, source: Corpus, target: Corpus, kept: NDArray[np.bool_]) -> Iterator[_Links]:
    lengths = zip(map(int, np.diff(source.offsets)), map(int, np.diff(target.offsets)), strict=True)
    number = 0
    for number, line in enumerate(read_lines(file), 1):
        if number <= len(kept) and kept[number - 1]:
            try:
                yield _parse(line, *next(lengths))
            except UserError as error:
                raise UserError(error.message, name_of(file), number) from None
    if number != len(kept):
        message = f"has {number:,} lines for {len(kept):,} sentence pairs; give one line of links for each pair"
        raise UserError(message, name_of(file))


def _parse(line: str, source_length: int, target_length: int) -> _Links:
    links = parse_links(line)
    for s, t in links:
        if s >= source_length or t >= target_length:
            raise UserError(
                f"the link {s}-{t} lies outside its pair of {source_length} and {target_length} tokens; "
                "links go from source to target, count from 0 and must be made on the same tokens"
            )
    return sorted({(t, s) for s, t in links})


def _pack(pairs: list[_Links]) -> Alignments:
    target, source = np.array(list(chain.from_iterable(pairs)), np.int16).reshape(-1, 2).T
    return Alignments(source, target, np.array([0, *accumulate(map(len, pairs))], np.int64))

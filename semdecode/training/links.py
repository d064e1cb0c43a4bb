"""Word alignments of a parallel corpus."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from semdecode.storage.arrays import ArrayWriter, OffsetWriter, load_array


@dataclass(frozen=True)
class Alignments:
    """Link k joins the words at positions source[k] and target[k], counted from 0 within their sentences.

    The links of sentence pair i are those from offsets[i] up to offsets[i + 1]. They are distinct, and sorted by
    target position, then by source position. The arrays may be mapped files.
    """

    source: NDArray[np.int16]
    target: NDArray[np.int16]
    offsets: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, pair: int) -> list[tuple[int, int]]:
        links = slice(self.offsets[pair], self.offsets[pair + 1])
        return list(zip(self.source[links].tolist(), self.target[links].tolist(), strict=True))

    def select(self, wanted: NDArray[np.bool_]) -> "Alignments":
        lengths = np.diff(self.offsets)
        links = np.repeat(wanted, lengths)
        return Alignments(self.source[links], self.target[links], np.append(0, lengths[wanted].cumsum()))


def join_alignments(parts: Iterable[Alignments], folder: Path | None = None) -> Alignments:
    """Put consecutive parts together. With a `folder`, they are streamed there and mapped."""
    columns = ((part.source, part.target, np.diff(part.offsets)) for part in parts)
    if folder is None:
        start = np.empty(0, np.int16), np.empty(0, np.int16), np.zeros(1, np.int64)
        sources, targets, lengths = zip(start, *columns, strict=True)
        return Alignments(np.concatenate(sources), np.concatenate(targets), np.concatenate(lengths).cumsum())
    folder.mkdir(parents=True, exist_ok=True)
    with (
        ArrayWriter(folder, "source", np.int16) as source_file,
        ArrayWriter(folder, "target", np.int16) as target_file,
        OffsetWriter(folder, "offsets") as offset_file,
    ):
        for source, target, link_counts in columns:
            source_file.append(source)
            target_file.append(target)
            offset_file.append_lengths(link_counts)
    return load_alignments(folder)


def load_alignments(folder: Path) -> Alignments:
    """Map alignments that were joined in `folder`."""
    return Alignments(load_array(folder, "source"), load_array(folder, "target"), load_array(folder, "offsets"))

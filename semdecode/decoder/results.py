"""Reading a kernel's report into an `NBest`."""

import ctypes
from collections.abc import Sequence
from typing import overload

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.nbest import Derivation, NBest, Phrase
from moses_wrappers.source import Source
from semdecode.decoder.model import Model
from semdecode.decoder.options.option import COPIED
from semdecode.decoder.report import STEP_FIELDS, Report


def read_report(report: Report, model: Model, source: Source) -> NBest:
    count, width = report.count, model.view.value_count + 2
    values = np.frombuffer(ctypes.string_at(report.values, count * width * 8)).reshape(count, width)
    unknown = ctypes.string_at(report.unknown, len(source.words))
    return NBest(
        texts=ctypes.string_at(report.text, report.text_size).decode().split("\n")[:-1],
        scores=values[:, -2].tolist(),
        features=values.take(model.value_of_column, axis=1),
        derivations=_Derivations(model, ctypes.string_at(report.steps, report.step_count * STEP_FIELDS * 8), values),
        unknown_words=[word for word, flag in zip(source.words, unknown, strict=True) if flag] if 1 in unknown else [],
    )


class _Derivations(Sequence[Derivation]):
    def __init__(self, model: Model, steps: bytes, values: NDArray[np.float64]) -> None:
        self._model = model
        self._steps = steps
        self._values = values

    def __len__(self) -> int:
        return len(self._values)

    @overload
    def __getitem__(self, index: int) -> Derivation: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Derivation]: ...
    def __getitem__(self, index: int | slice) -> Derivation | Sequence[Derivation]:
        chosen = range(len(self))[index]
        return [self._read(at) for at in chosen] if isinstance(chosen, range) else self._read(chosen)

    def _read(self, index: int) -> Derivation:
        first, last = int(self._values[index - 1, -1]) if index else 0, int(self._values[index, -1])
        steps = np.frombuffer(self._steps, np.int64).reshape(-1, STEP_FIELDS)[first:last].tolist()
        phrases, alignment, copied, position = [], [], [], 0
        for start, stop, length, table, row in steps:
            phrases.append(Phrase(start, stop, length))
            if table >= 0:
                alignment += [(start + source, position + target) for source, target in self._links(table, row)]
            elif table == COPIED and length:
                alignment.append((start, position))
                copied.append(position)
            position += length
        return Derivation(phrases, alignment, copied)

    def _links(self, table_index: int, row: int) -> list[tuple[int, int]]:
        table = self._model.tables[table_index]
        pairs = (link.partition("-") for link in table.alignment_vocabulary[table.alignments[row]].split())
        return sorted({(int(source), int(target)) for source, _, target in pairs})

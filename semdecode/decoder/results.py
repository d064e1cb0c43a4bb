"""Reading a kernel's report into an `NBest`."""

import ctypes
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast, overload

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.nbest import Derivation, NBest
from semdecode.decoder.model import Model
from semdecode.decoder.options.option import COPIED
from semdecode.decoder.report import Report


class Step(NamedTuple):
    """A `StepRecord`."""

    start: int
    stop: int
    length: int
    table: int
    row: int


def read_report(
    report: Report, model: Model, words: Sequence[str], assemble: Callable[[list[Step]], Derivation]
) -> NBest:
    count, width = report.count, model.view.value_count + 2
    values = np.frombuffer(_copy(report.values, count * width * 8)).reshape(count, width)
    unknown = _copy(report.unknown, len(words))
    return NBest(
        texts=_copy(report.text, report.text_size).decode().split("\n")[:-1],
        scores=values[:, -2].tolist(),
        features=values.take(model.value_of_column, axis=1),
        derivations=_Derivations(_copy(report.steps, report.step_count * len(Step._fields) * 8), values, assemble),
        unknown_words=[word for word, flag in zip(words, unknown, strict=True) if flag] if 1 in unknown else [],
    )


def _copy(pointer: object, size: int) -> bytes:
    return ctypes.string_at(cast(int, pointer), size)


def links(model: Model, step: Step) -> list[tuple[int, int]]:
    """The (source, target) alignment inside a step, sorted."""
    if step.table < 0:
        return [(0, 0)] if step.table == COPIED and step.length else []
    table = model.tables[step.table]
    pairs = (link.partition("-") for link in table.alignment_vocabulary[table.alignments[step.row]].split())
    return sorted((int(source), int(target)) for source, _, target in pairs)


class _Derivations(Sequence[Derivation]):
    def __init__(self, steps: bytes, values: NDArray[np.float64], assemble: Callable[[list[Step]], Derivation]) -> None:
        self._steps = steps
        self._values = values
        self._assemble = assemble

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
        steps = np.frombuffer(self._steps, np.int64).reshape(-1, len(Step._fields))[first:last].tolist()
        return self._assemble([Step(*step) for step in steps])

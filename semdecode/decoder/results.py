"""Reading a kernel's report into an `NBest`."""

import ctypes
from collections.abc import Callable, Sequence
from typing import NamedTuple, cast

import numpy as np

from moses_wrappers.links import parse_links
from moses_wrappers.nbest import Derivation, Derivations, NBest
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
    steps = _copy(report.steps, report.step_count * len(Step._fields) * 8)

    def derivation(rank: int) -> Derivation:
        first, last = int(values[rank - 1, -1]) if rank else 0, int(values[rank, -1])
        rows = np.frombuffer(steps, np.int64).reshape(-1, len(Step._fields))[first:last].tolist()
        return assemble([Step(*row) for row in rows])

    return NBest(
        texts=_copy(report.text, report.text_size).decode().split("\n")[:-1],
        scores=values[:, -2].tolist(),
        features=values.take(model.value_of_column, axis=1),
        derivations=Derivations(count, derivation),
        unknown_words=[word for word, flag in zip(words, unknown, strict=True) if flag] if 1 in unknown else [],
    )


def _copy(pointer: object, size: int) -> bytes:
    return ctypes.string_at(cast(int, pointer), size)


def links(model: Model, step: Step) -> list[tuple[int, int]]:
    """The (source, target) alignment inside a step, sorted."""
    if step.table < 0:
        return [(0, 0)] if step.table == COPIED and step.length else []
    table = model.tables[step.table]
    return sorted(parse_links(table.alignment_vocabulary[table.alignments[step.row]]))

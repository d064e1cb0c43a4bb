"""Making a lattice of arcs that come in any order, between nodes with any numbers."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.speech.formats.paths import best_paths
from semdecode.speech.formats.utterance import Lattice, Utterance, listed_utterance

MAX_ARCS = 1_000_000
BEFORE, AFTER = -1, -2  # nodes that no file can name


class Arc(NamedTuple):
    start: int
    end: int
    word: str
    score: float
    acoustic: float | None = None
    lm: float | None = None
    confidence: float | None = None
    line: int | None = None


def check_size(count: int) -> None:
    if count > MAX_ARCS:
        raise UserError(f"the lattice has more than {MAX_ARCS} arcs or nodes; prune it")


def graph_utterance(
    name: str, arcs: Sequence[Arc], first: int, last: int, k: int, times: Mapping[int, float] | None = None
) -> Utterance:
    """The k best paths from node `first` to node `last`. Arcs that lie on no such path are dropped."""
    if not arcs:
        return listed_utterance(name, [], k)
    check_size(len(arcs))
    useful = _reached(first, [(arc.start, arc.end) for arc in arcs])
    useful &= _reached(last, [(arc.end, arc.start) for arc in arcs])
    if not (arcs := [arc for arc in arcs if arc.start in useful and arc.end in useful]):
        raise UserError("no path leads from the start of this lattice to its end; is it cut short?")
    numbers = {node: number for number, node in enumerate(_topological_order(arcs))}
    by_end = sorted(arcs, key=lambda arc: numbers[arc.end])
    starts, ends, words, scores, acoustic, lm, confidences, _ = zip(*by_end, strict=True)
    lattice = Lattice(
        np.array([numbers[node] for node in starts], np.int64),
        np.array([numbers[node] for node in ends], np.int64),
        list(words),
        np.array(scores, np.float64),
        _column(acoustic, 0.0),
        _column(lm, 0.0),
        _column(confidences, 1.0),
        np.array([times[node] for node in numbers]) if times and useful <= times.keys() else None,
    )
    return Utterance(name, best_paths(lattice, k), lattice)


def _column(values: Sequence[float | None], missing: float) -> NDArray[np.float64] | None:
    if all(value is None for value in values):
        return None
    return np.array([missing if value is None else value for value in values], np.float64)


def _reached(origin: int, steps: list[tuple[int, int]]) -> set[int]:
    onward = defaultdict(list)
    for start, end in steps:
        onward[start].append(end)
    reached, pending = {origin}, [origin]
    while pending:
        found = set(onward[pending.pop()]) - reached
        reached |= found
        pending += found
    return reached


def _topological_order(arcs: Sequence[Arc]) -> list[int]:
    sorter: TopologicalSorter[int] = TopologicalSorter()
    for arc in arcs:
        sorter.add(arc.end, arc.start)
    try:
        return list(sorter.static_order())
    except CycleError as error:
        line = next(arc.line for arc in arcs if [arc.start, arc.end] == error.args[1][:2])
        raise UserError("this arc is part of a cycle, which a lattice cannot have", None, line) from None

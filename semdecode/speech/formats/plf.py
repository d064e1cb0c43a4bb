"""Moses's PLF, a lattice on each line. An arc's scores are added; utterances are named by their lines."""

import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from moses_wrappers.errors import UserError
from moses_wrappers.plf import PlfArc, parse_plf
from semdecode.speech.formats.fields import MAX_SCORE, located, natural_log
from semdecode.speech.formats.options import Options
from semdecode.speech.formats.paths import best_paths
from semdecode.speech.formats.utterance import Lattice, Utterance, listed_utterance, spoken
from semdecode.text.lines import read_lines


def read_plf(path: Path, options: Options) -> Iterator[Utterance]:
    for line, text in enumerate(read_lines(path), 1):
        with located(path, line):
            if any(nodes := parse_plf(text)):
                lattice = _lattice(nodes, options.scores)
                yield Utterance(str(line), best_paths(lattice, options.k), lattice)
            else:
                yield listed_utterance(str(line), [], options.k)


def _lattice(nodes: list[list[PlfArc]], kind: str) -> Lattice:
    arcs = [
        (start + arc.distance, start, spoken(arc.word.strip()), _total(arc, kind))
        for start, node in enumerate(nodes)
        for arc in node
    ]
    ends, starts, words, scores = zip(*sorted(arcs, key=lambda arc: arc[0]), strict=True)
    if ends[-1] < len(nodes):
        raise UserError("no arc reaches the last node of the lattice; remove the empty nodes at its end")
    return Lattice(np.array(starts, np.int64), np.array(ends, np.int64), list(words), np.array(scores, np.float64))


def _total(arc: PlfArc, kind: str) -> float:
    total = sum(arc.scores if kind == "log" else [natural_log(score, kind) for score in arc.scores])
    if not abs(total) <= MAX_SCORE and total != -math.inf:
        raise UserError(f"the arc '{arc.word}' scores {total}; expected a number between -1e15 and 1e15")
    return total

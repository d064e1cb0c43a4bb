"""Kaldi's text archives: lattices, compact or not, and n-best lists. Their numbers are costs, so lower is better."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from moses_wrappers.errors import UserError
from semdecode.speech.formats.fields import located, number, rows, whole_number
from semdecode.speech.formats.graph import AFTER, Arc, check_size, graph_utterance
from semdecode.speech.formats.options import File, Options
from semdecode.speech.formats.utterance import Hypothesis, Utterance, listed_utterance, spoken, spoken_words

ACOUSTIC_SCALE = 0.1  # Kaldi decodes with it, and stores acoustic costs unscaled
_RANKED = re.compile(r"(.+)-(\d{1,9})")

Symbols = dict[str, str] | None


def read_kaldi_lattices(path: Path, options: Options) -> Iterator[Utterance]:
    symbols, scale = _read_symbols(options.words), options.acoustic_scale or ACOUSTIC_SCALE
    lines = rows(path, keep_blank=True)
    for first_line, key in lines:
        if not key:
            continue
        with located(path, first_line):
            _check_key(key)
            arcs = []
            for line, fields in lines:
                if not fields:
                    break
                with located(path, line):
                    arcs.append(_arc(fields, symbols, scale, line))
                    check_size(len(arcs))
            if symbols is None and "".join(arc.word for arc in arcs).isdecimal():
                raise UserError("the lattice's words are ids; give their table with --words words.txt")
            yield graph_utterance(" ".join(key), arcs, arcs[0].start if arcs else 0, AFTER, options.k)


def _check_key(key: list[str]) -> None:
    if key[0].startswith(("#", "VERSION=", "UTTERANCE=")):
        raise UserError("this looks like an HTK lattice, not a Kaldi archive; give --format slf")
    if any("\0" in field for field in key):
        raise UserError("this is a binary archive; write it as text with: lattice-copy ark:IN ark,t:OUT")
    if len(key) > 2 and key[0].isdecimal() and key[1].isdecimal():
        raise UserError("expected an utterance's id, found an arc; a blank line may only end a lattice")


def _arc(fields: list[str], symbols: Symbols, scale: float, line: int) -> Arc:
    """`start end [transition] word [weight]`, or `state [weight]` for a final state."""
    weight = fields.pop() if len(fields) in (2, 5) or (len(fields) == 4 and "," in fields[3]) else "0,0"
    costs = weight.split(",")
    if len(fields) not in (1, 3, 4) or len(costs) not in (2, 3):
        raise UserError("expected 'start end word graph-cost,acoustic-cost,' or a final state and its costs")
    start = whole_number(fields[0], "the state")
    end, word = (whole_number(fields[1], "the state"), _word(fields[-1], symbols)) if fields[1:] else (AFTER, "")
    if "Infinity" in costs:
        return Arc(start, end, word, -math.inf, line=line)
    lm, acoustic = -number(costs[0], "the graph cost"), -number(costs[1], "the acoustic cost")
    return Arc(start, end, word, lm + scale * acoustic, acoustic, lm, line=line)


def _word(label: str, symbols: Symbols) -> str:
    if label == "0":
        return ""
    if symbols is not None and label not in symbols:
        raise UserError(f"the word id '{label[:40]}' is not in the words table; give the one used in decoding")
    return spoken(label if symbols is None else symbols[label])


def read_kaldi_nbest(path: Path, options: Options) -> Iterator[Utterance]:
    """Lines of `utterance-rank words`, in any order. Utterances come in the order of their first lines."""
    symbols, scale = _read_symbols(options.words), options.acoustic_scale or ACOUSTIC_SCALE
    tables = [(file, _read_costs(file) if file else {}) for file in (options.costs, options.acoustic_costs)]
    lists: defaultdict[str, list[tuple[int, Hypothesis]]] = defaultdict(list)
    for line, (key, *labels) in rows(path):
        with located(path, line):
            if not (found := _RANKED.fullmatch(key)):
                raise UserError(f"the line starts with '{key[:40]}'; expected an id and a rank, such as call-7-1")
            words = spoken_words(labels if symbols is None else (_word(label, symbols) for label in labels))
            for file, costs in tables:
                if file and key not in costs:
                    raise UserError(f"{key} has no cost in {file}")
            rank, (lm, acoustic) = int(found[2]), (-costs[key] if file else None for file, costs in tables)
            if acoustic is None:
                hypothesis = Hypothesis(words, float(-rank) if lm is None else lm)
            else:
                hypothesis = Hypothesis(words, (lm or 0.0) + scale * acoustic, acoustic, lm)
            lists[found[1]].append((rank, hypothesis))
    for name, entries in lists.items():
        yield listed_utterance(name, (entry[1] for entry in sorted(entries, key=lambda entry: entry[0])), options.k)


def _read_symbols(path: File | None) -> Symbols:
    if path is None:
        return None
    symbols = {}
    for line, fields in rows(path):
        if len(fields) != 2 or not fields[1].isdecimal():
            raise UserError("expected a word and its id", path, line)
        symbols[fields[1]] = fields[0]
    return symbols


def _read_costs(path: File) -> dict[str, float]:
    costs = {}
    for line, fields in rows(path):
        with located(path, line):
            if len(fields) != 2:
                raise UserError("expected a hypothesis's id and its cost")
            costs[fields[0]] = number(fields[1], "the cost")
    return costs

"""Lattices and confusion networks as decoder input."""

import math
from collections.abc import Sequence

from moses_wrappers.errors import UserError
from moses_wrappers.model import InputFeature
from moses_wrappers.plf import MAX_ARCS, PlfArc, parse_plf
from moses_wrappers.scores import floored_log, number_or_nan
from moses_wrappers.source import Arc, Source
from moses_wrappers.tokens import check_line, split_words

EPSILON = "*EPS*"


def read_lattice(line: str, feature: InputFeature, max_phrase_length: int) -> Source:
    words, arcs = [], []
    for start, node in enumerate(parse_plf(line)):
        if not node:
            raise UserError(f"no arc leaves node {start} of the lattice; remove the node")
        for arc in node:
            if problem := _problem(arc, feature, max_phrase_length):
                raise UserError(f"the arc '{arc.word}' from node {start} {problem}")
            words.append(arc.word)
            arcs.append(Arc(start, start + arc.distance, _values(arc.word, arc.scores, feature)))
    return Source(words, "lattice", arcs) if words else Source(words)


def _problem(arc: PlfArc, feature: InputFeature, max_phrase_length: int) -> str | None:
    if arc.word in (EPSILON, ""):
        return "is empty; remove epsilon arcs first, as Moses also requires"
    if split_words(arc.word) != [arc.word]:
        return "holds a blank; give each word an arc"
    if len(arc.scores) != _probability_count(feature):
        return f"has {len(arc.scores)} scores, but {feature.name} takes {_probability_count(feature)}"
    if any(score < 0 for score in arc.scores):
        return "has a negative score; give probabilities, not logarithms"
    if arc.distance > max_phrase_length:
        return f"advances by {arc.distance} nodes; raise -max-phrase-length, which is {max_phrase_length}"
    return None


def read_confusion_network(text: str, feature: InputFeature) -> Source:
    """Each line of the text is a column: words, each followed by its probabilities."""
    width = 1 + _probability_count(feature)
    words: list[str] = []
    arcs = []
    for start, column in enumerate(text.split("\n") if text else ()):
        check_line(column)
        fields = split_words(column)
        if len(words) + len(fields) // width > MAX_ARCS:
            raise UserError(f"the confusion network has more than {MAX_ARCS} words; is a blank line missing?")
        numbers = [number_or_nan(field) for index, field in enumerate(fields) if index % width]
        if not fields or len(fields) % width or any(map(math.isnan, numbers)):
            form = "word" + " probability" * (width - 1)
            raise UserError(f"column {start + 1} of this confusion network is not of the form '{form} ...'")
        for index, word in enumerate(fields[::width]):
            probabilities = [min(number, 1.0) for number in numbers[index * (width - 1) : (index + 1) * (width - 1)]]
            words.append(word)
            arcs.append(Arc(start, start + 1, _values(word, probabilities, feature)))
    return Source(words, "confusion-network", arcs) if words else Source(words)


def _probability_count(feature: InputFeature) -> int:
    return feature.size - feature.real_word_count


def _values(word: str, probabilities: Sequence[float], feature: InputFeature) -> list[float]:
    return [*map(floored_log, probabilities), *[0.0 if word == EPSILON else -1.0] * feature.real_word_count]

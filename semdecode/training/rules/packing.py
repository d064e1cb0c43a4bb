"""Occurrences of rules as records for the scorer."""

import numpy as np
from numpy.typing import NDArray

from semdecode.kernels.jit import inline, kernel
from semdecode.storage.records import Records
from semdecode.training.pair_records import LINKS, SWAPPED, Field, pack
from semdecode.training.rules.extraction import Occurrences
from semdecode.training.rules.gaps import FIRST_GAP, NO_GAP, SECOND_GAP, WHOLE, are_swapped
from semdecode.training.rules.keys import merged
from semdecode.training.scoring import Scorer
from semdecode.training.spans import SOURCE_START, SOURCE_STOP, TARGET_START, TARGET_STOP, Links


def rule_records(found: Occurrences, scorer: Scorer, gaps: tuple[int, int]) -> Records:
    """`gaps` are the words that stand for a gap in the source and in the target."""
    found = merged(found)
    layout, words = scorer.layout, (found.batch.source_words, found.batch.target_words)
    records = np.empty((len(found.rules), layout.keys + 1), np.int64)
    for side, column in enumerate((SOURCE_START, TARGET_START)):
        alphabet, field = scorer.alphabets[side], layout[side]
        symbols, gap = alphabet.symbols[words[side]], int(alphabet.symbols[gaps[side]])
        scratch = np.empty(field.symbols, np.int32)
        _pack_sides(found.pairs, found.rules, column, symbols, gap, alphabet.end, field, scratch, records)
    inside = np.empty(layout.inside.symbols, np.int32)
    _pack_insides(found.pairs, found.rules, found.links, layout.inside, inside, records)
    records[:, layout.keys] = found.counts
    return records


@kernel
def _pack_sides(
    pairs: NDArray[np.int64],
    rules: NDArray[np.int32],
    column: int,
    symbols: NDArray[np.int32],
    gap_symbol: int,
    pad: int,
    field: Field,
    side: NDArray[np.int32],
    records: Records,
) -> None:
    """Pack the sides whose spans start in `column` of the pairs and stop in the next."""
    for rule in range(len(rules)):
        word, length = pairs[rules[rule, WHOLE], column], 0
        while word < pairs[rules[rule, WHOLE], column + 1]:
            gap = _gap_at(pairs, rules, rule, column, word)
            side[length] = symbols[word] if gap == NO_GAP else gap_symbol
            word = word + 1 if gap == NO_GAP else pairs[gap, column + 1]
            length += 1
        pack(side, 0, length, pad, field, records, rule)


@kernel
def _pack_insides(
    pairs: NDArray[np.int64],
    rules: NDArray[np.int32],
    links: Links,
    field: Field,
    inside: NDArray[np.int32],
    records: Records,
) -> None:
    for rule in range(len(rules)):
        inside[SWAPPED] = are_swapped(pairs, rules[rule, FIRST_GAP], rules[rule, SECOND_GAP])
        word, at = pairs[rules[rule, WHOLE], TARGET_START], LINKS
        while word < pairs[rules[rule, WHOLE], TARGET_STOP]:
            gap = _gap_at(pairs, rules, rule, TARGET_START, word)
            if gap == NO_GAP:
                inside[at] = 0
                for link in range(links.before_target[word], links.before_target[word + 1]):
                    inside[at] |= 1 << _source_position(pairs, rules, rule, links.sources[link])
                word += 1
            else:
                inside[at] = 1 << _source_position(pairs, rules, rule, pairs[gap, SOURCE_START])
                word = pairs[gap, TARGET_STOP]
            at += 1
        pack(inside, 0, at, 0, field, records, rule)


@inline
def _gap_at(pairs: NDArray[np.int64], rules: NDArray[np.int32], rule: int, column: int, word: int) -> int:
    """The rule's gap that starts at a word, or NO_GAP."""
    first, second = rules[rule, FIRST_GAP], rules[rule, SECOND_GAP]
    return int(first if pairs[first, column] == word else second if pairs[second, column] == word else NO_GAP)


@inline
def _source_position(pairs: NDArray[np.int64], rules: NDArray[np.int32], rule: int, word: int) -> int:
    """Where a source word, or the gap that starts at it, comes in the rule."""
    position = word - pairs[rules[rule, WHOLE], SOURCE_START]
    for gap in (rules[rule, FIRST_GAP], rules[rule, SECOND_GAP]):
        if word >= pairs[gap, SOURCE_STOP]:
            position -= pairs[gap, SOURCE_STOP] - pairs[gap, SOURCE_START] - 1
    return int(position)

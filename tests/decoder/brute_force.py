"""Every derivation of a tiny input with its score, worked out from the definitions of the features."""

import functools
import itertools
import math

from tests.decoder.random_model import CLASSES
from tests.lm.reference import log10_prob, sentence_scores


def _dot(weights, probabilities):
    return sum(weight * math.log(p) for weight, p in zip(weights, probabilities, strict=True))


def _lm_score(model, words):
    scores = (model.weights[f"L{at}"][0] * sum(sentence_scores(lm, words)) for at, lm in enumerate(model.lms))
    return math.log(10) * sum(scores)


def _penalties(model, words):
    return model.weights["P"][0] - model.weights["W"][0] * sum(not word.startswith("[") for word in words)


def _isolated_lm_score(model, target):
    total = 0
    for at, lm in enumerate(model.lms):
        history, order = (), max(map(len, lm))
        for word in target:
            history = () if word.startswith("[") else (*history, word if (word,) in lm else "<unk>")[-order:]
            total += math.log(10) * model.weights[f"L{at}"][0] * (log10_prob(lm, history) if history else 0)
    return total


def _entries(model, table, source):
    """(target, weighted table score, links) for the rows that the table limit keeps."""
    rows = [(t, _dot(model.weights[f"T{table}"], p), links) for s, t, p, links in model.tables[table] if s == source]
    rows.sort(key=lambda row: -row[1] - _penalties(model, row[0]) - _isolated_lm_score(model, row[0]))
    return rows[: model.table_limit or None]


def _phrase_options(model, source):
    found = [[row[:2] for row in _entries(model, table, source)] for table in range(len(model.tables))]
    if model.mapping == ("0 T 0", "0 T 1"):
        return [(target, one + two) for target, one in found[0] for other, two in found[1] if target == other]
    return [option for options in found for option in options]


def _lattice_options(model, lattice):
    """(start, stop, source, target, score) for every option."""
    options = []
    routes = [(node, node, (), 0) for node in range(len(lattice))]
    for start, node, words, score in routes:
        for word, probability, advance in lattice[node] if node < len(lattice) and len(words) < 3 else []:
            stop, source, total = node + advance, (*words, word), score + _dot(model.weights["I"], [probability])
            routes.append((start, stop, source, total))
            found = [(target, total + own) for target, own in _phrase_options(model, source)]
            if not found and not words:
                found = [(source, -100 * model.weights["U"][0])]
            options += [(start, stop, source, target, own + _penalties(model, target)) for target, own in found]
    return options


def _orientation(before, start, stop):
    return "M" if start == before[1] else "S" if stop == before[0] else "R" if start > before[1] else "L"


def _reordering_score(model, steps):
    total = 0
    for at, (kind, rows) in enumerate(model.reorderings):
        family, classes, direction, _ = kind.split("-")
        columns = {"msd": "0122", "mslr": "0123", "monotonicity": "0111", "leftright": "0110"}[classes]
        blocks, before, before_pair, covered = [], (-1, 0), None, set()
        for start, stop, *pair, _ in steps:
            covered |= set(range(start, stop))
            backward = forward = _orientation(before, start, stop)
            if family == "hier":
                backward = _orientation(blocks[-1] if blocks else before, start, stop)
                forward = "M" if forward == "R" and before[1] not in covered else forward
                forward = "S" if forward == "L" and before[0] - 1 not in covered else forward
            readings = [(tuple(pair), backward)] * (direction != "forward")
            readings += [(before_pair, forward)] * (direction != "backward")
            for half, (row, orientation) in enumerate(readings):
                column = half * CLASSES[classes] + int(columns["MSLR".index(orientation)])
                total += model.weights[f"R{at}"][column] * math.log(rows[row][column]) if row in rows else 0
            blocks.append((start, stop))
            while len(blocks) > 1 and _orientation(blocks[-2], *blocks[-1]) in "MS":
                blocks[-2:] = [(min(blocks[-2][0], blocks[-1][0]), max(blocks[-2][1], blocks[-1][1]))]
            before, before_pair = (start, stop), tuple(pair)
    return total


def phrase_derivations(model, lattice, limit, is_allowed=lambda steps: True):
    """(score, text) of every derivation, best first. A sentence is a lattice with one arc per node."""
    options, results = _lattice_options(model, lattice), []
    limit = limit if limit >= 0 else math.inf

    @functools.cache
    def distance(one, other):
        one, other = sorted((one, other))
        onward = (
            [1 + distance(one + arc[2], other) for arc in lattice[one] if one + arc[2] <= other] if one < other else [0]
        )
        return min(onward)

    def extend(steps, uncovered, jumps):
        if not uncovered and is_allowed(steps):
            words = [word for step in steps for word in step[3]]
            score = sum(step[4] for step in steps) - model.weights["D"][0] * jumps + _reordering_score(model, steps)
            results.append((score + _lm_score(model, words), " ".join(words)))
        for option in options:
            start, stop = option[:2]
            jump = distance(steps[-1][1] if steps else 0, start)
            fits = uncovered.issuperset(range(start, stop)) and jump <= limit
            if fits and (start == min(uncovered) or distance(min(uncovered), stop) <= limit):
                extend([*steps, option], uncovered.difference(range(start, stop)), jumps + jump)

    extend([], frozenset(range(len(lattice))), 0)
    return sorted(results, reverse=True)


def chart_derivations(model, sentence, max_span):
    """(score, text, alignment) of every derivation, best first."""
    words = ["<s>", *sentence, "</s>"]

    def matches(symbols, start, stop):
        """Each way to lay the symbols over the span, as the spans of the symbols."""
        if not symbols:
            yield from [[]] * (start == stop)
            return
        is_gap = symbols[0].startswith("[")
        for end in range(start + 1, stop - len(symbols) + 2):
            if is_gap or (end == start + 1 and words[start] == symbols[0]):
                yield from ([(start, end), *rest] for rest in matches(symbols[1:], end, stop))

    @functools.cache
    def cell(start, stop, label):
        found = []
        for table, rows in enumerate(model.tables):
            for source in dict.fromkeys(row[0] for row in rows) if table or stop - start <= max_span else []:
                for spans, (target, score, links) in itertools.product(
                    matches(source[:-1], start, stop), _entries(model, table, source)
                ):
                    if target[-1] == label:
                        parts = [
                            part(word, [spans[s] for s, t in links if t == at]) for at, word in enumerate(target[:-1])
                        ]
                        for choice in itertools.product(*parts):
                            total = score + _penalties(model, target) + sum(piece[0] for piece in choice)
                            found.append((total, [word for piece in choice for word in piece[1]]))
        if not found and label == "[X]" and 0 < start == stop - 1 < len(words) - 1:
            found = [(-100 * model.weights["U"][0] + _penalties(model, ["word"]), [(words[start], [start])])]
        return found

    def part(word, spans):
        return cell(*spans[0], word[3:]) if word.startswith("[") else [(0, [(word, [span[0] for span in spans])])]

    results = []
    for score, marked in cell(0, len(words), "[S]"):
        text = [word for word, _ in marked[1:-1]]
        alignment = sorted((source - 1, at) for at, (_, sources) in enumerate(marked[1:-1]) for source in sources)
        results.append((score + _lm_score(model, text), " ".join(text), alignment))
    return sorted(results, reverse=True)


def assert_lists_the_best(nbest, expected, size):
    """The list has the best scores, and each with a text that has that score."""
    assert len(nbest.scores) == min(size, len(expected))
    for score, text, best in zip(nbest.scores, nbest.texts, expected, strict=False):
        assert math.isclose(score, best[0], abs_tol=1e-4)
        assert any(text == other[1] and math.isclose(score, other[0], abs_tol=1e-4) for other in expected)


def distinct(derivations):
    return sorted({derivation[1]: derivation for derivation in reversed(derivations)}.values(), reverse=True)

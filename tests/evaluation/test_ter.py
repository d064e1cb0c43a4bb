import random

import pytest
from sacrebleu.metrics.lib_ter import translation_edit_rate

from semdecode.evaluation.ter import align, count_edits


def shuffled_copy(words, rng, vocabulary):
    words = [rng.choice(vocabulary) if rng.random() < 0.2 else word for word in words if rng.random() < 0.9]
    for _ in range(rng.randint(0, 3)):
        start, middle, stop = sorted(rng.randint(0, len(words)) for _ in range(3))
        words[start:stop] = words[middle:stop] + words[start:middle]
    return words


def pairs(count, longest, kinds):
    rng = random.Random(longest)
    for _ in range(count):
        vocabulary = [f"w{number}" for number in range(rng.choice(kinds))]
        reference = rng.choices(vocabulary, k=rng.randint(0, longest))
        yield shuffled_copy(reference, rng, vocabulary), reference
        yield rng.choices(vocabulary, k=rng.randint(0, 3)), reference  # so that the band must widen
        yield reference, reference[rng.randint(0, longest) :]


@pytest.mark.parametrize(
    ("count", "longest", "kinds"),
    [(300, 9, [2, 3, 9]), (30, 30, [2, 8, 40]), (8, 160, [1000])],
    ids=["ties", "the limit on tries", "the band and the furthest shift"],
)
def test_edits_are_sacrebleus(count, longest, kinds):
    for words, reference in pairs(count, longest, kinds):
        assert count_edits(words, reference) == translation_edit_rate(words, reference)[0], (words, reference)


def test_an_alignment_uses_each_word_once_and_costs_no_more_than_its_edits():
    for words, reference in pairs(100, 24, [3, 30]):
        (placed, inserted), edits = align(words, reference), count_edits(words, reference)
        surplus = [word for before in inserted for word in before]
        assert sorted([*filter(None, placed), *surplus]) == sorted(words)
        assert len(surplus) + sum(own != wanted for own, wanted in zip(placed, reference, strict=True)) <= edits


def test_a_hypothesis_that_lacks_a_long_part_is_placed():
    reference = [f"w{number}" for number in range(100)]
    assert align(reference[60:], reference).placed == [None] * 60 + reference[60:]

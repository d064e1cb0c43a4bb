import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.text.corpus import read_corpus
from semdecode.training.alignment.symmetrisation import HEURISTICS, symmetrise
from semdecode.training.link_files import read_alignments


def by_word(own, other, links, corpus):
    chosen = np.full(len(corpus.words), -1, np.int32)
    chosen[np.repeat(corpus.offsets[:-1], np.diff(links.offsets)) + own] = other
    return chosen


@pytest.mark.parametrize("heuristic", [name for name in HEURISTICS if name != "grow-final-and"])
def test_equals_moses(shared, heuristic):
    folder = shared / "moses-goldens/training"
    source, target = read_corpus(folder / "corpus.es"), read_corpus(folder / "corpus.en")
    per_target, per_source, expected = (
        read_alignments(folder / name, source, target)
        for name in ("links.one-per-target", "links.one-per-source", f"alignments/aligned.{heuristic}")
    )
    found = symmetrise(
        by_word(per_target.target, per_target.source, per_target, target),
        by_word(per_source.source, per_source.target, per_source, source),
        np.diff(source.offsets),
        np.diff(target.offsets),
        heuristic,
    )
    assert [found[pair] for pair in range(len(found))] == [expected[pair] for pair in range(len(source))]


@pytest.mark.parametrize(
    ("heuristic", "expected"),
    [
        ("intersect", "0-0"),
        ("tgttosrc", "0-0 0-1 5-4 0-6"),
        ("srctotgt", "0-0 1-2 3-4"),
        ("union", "0-0 0-1 1-2 3-4 5-4 0-6"),
        ("grow", "0-0 0-1"),
        ("grow-diag", "0-0 0-1 1-2"),
        ("grow-final", "0-0 0-1 1-2 3-4 5-4 0-6"),
        ("grow-final-and", "0-0 0-1 1-2 5-4"),
        ("grow-diag-final", "0-0 0-1 1-2 3-4 5-4 0-6"),
        ("grow-diag-final-and", "0-0 0-1 1-2 5-4"),
    ],
)
def test_worked_example_twice_over(heuristic, expected):
    source_of_target = np.array([0, 0, -1, -1, 5, -1, 0] * 2, np.int32)
    target_of_source = np.array([0, 2, -1, 4, -1, -1] * 2, np.int32)
    links = symmetrise(source_of_target, target_of_source, np.array([6, 0, 6]), np.array([7, 0, 7]), heuristic)
    assert [" ".join(f"{s}-{t}" for s, t in links[pair]) for pair in range(3)] == [expected, "", expected]


def test_unknown_heuristic_is_refused():
    nothing = np.zeros(0, np.int32)
    with pytest.raises(UserError, match="no symmetrisation heuristic 'gdfa'; choose one of intersect, "):
        symmetrise(nothing, nothing, nothing, nothing, "gdfa")

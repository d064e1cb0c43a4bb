import random

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.text.corpus import corpus_from_lines, read_corpus
from semdecode.training.alignment.aligner import align
from semdecode.training.alignment.forms import form_ids
from semdecode.training.link_files import read_alignments


def aligned(source, target, **options):
    links = align(corpus_from_lines(source), corpus_from_lines(target), **options)
    return [links[pair] for pair in range(len(links))]


def f_measure(found, expected):
    found, expected = (
        {(pair, link) for pair in range(len(links)) for link in links[pair]} for links in (found, expected)
    )
    return 2 * len(found & expected) / (len(found) + len(expected))


def invented_pairs(count):
    """Nouns and adjectives change places, the source has a particle of its own, and the last phrase may move."""
    choice = random.Random(1)
    for _ in range(count):
        phrases = [
            (f"n{int(choice.paretovariate(0.4))}", f"a{choice.randrange(300)}") for _ in range(choice.randint(2, 9))
        ]
        phrases = list({adjective: (noun, adjective) for noun, adjective in dict(phrases).items()}.values())
        source = [word for phrase in phrases for word in (*phrase, "se")[: choice.choice((2, 2, 3))]]
        moved = phrases[-1:] + phrases[:-1] if choice.random() < 0.2 else phrases
        target = [word for phrase in moved for word in reversed(phrase)]
        yield (
            " ".join(source),
            " ".join("t" + word for word in target),
            [(source.index(w), t) for t, w in enumerate(target)],
        )


def test_three_pairs_are_enough():
    assert aligned(["la casa", "el gato", "la gata"], ["the house", "the cat", "the cat"]) == [[(0, 0), (1, 1)]] * 3


def test_a_few_pairs_show_reordering():
    links = aligned(["casa", "la casa", "verde", "la casa verde"], ["house", "the house", "green", "the green house"])
    assert links[3] == [(0, 0), (2, 1), (1, 2)]


def test_known_links_are_found_whatever_the_threads(tmp_path):
    source, target, expected = zip(*invented_pairs(6000), strict=True)
    found = aligned(source, target)
    assert f_measure(found, expected) > 0.97
    assert aligned(source, target, threads=3, folder=tmp_path) == found


def test_names_seen_once_are_linked_by_their_spelling():
    assert aligned(["Bernárdez llegó"], ["came Bernardez"]) == [[(1, 0), (0, 1)]]


def test_forms():
    source, target = corpus_from_lines(["Nación naciones él el 123456 123457"]), corpus_from_lines(["NACIONAL el"])
    assert [ids.tolist() for ids in form_ids(source.vocabulary, target.vocabulary)] == [[0, 0, 1, 2, 3, 4], [0, 2]]


@pytest.mark.filterwarnings("error")
def test_empty_sentences_get_no_links():
    assert aligned(["casa", "", "gato"], ["house", "hello", ""]) == [[(0, 0)], [], []]
    assert aligned([""], [""]) == [[]]
    assert aligned([], []) == []


def test_longest_sentence():
    words = " ".join(map(str, range(1000)))
    assert aligned([words], [words]) == [[(at, at) for at in range(1000)]]
    with pytest.raises(UserError, match="a sentence has 1,001 words"):
        aligned([words + " more"], ["word"])


def test_sides_of_unequal_length_are_refused():
    with pytest.raises(UserError, match="2 source sentences cannot be aligned with 1"):
        aligned(["a", "b"], ["c"])


def test_real_text_is_aligned_much_as_recorded(shared):
    folder = shared / "moses-goldens/training"
    source, target = read_corpus(folder / "corpus.es"), read_corpus(folder / "corpus.en")
    links = align(source, target)
    assert f_measure(links, read_alignments(folder / "alignments/aligned.grow-diag-final-and", source, target)) > 0.8
    assert np.diff(links.offsets).min() > 0

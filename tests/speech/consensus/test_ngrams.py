from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from semdecode.evaluation.bleu import count_matches
from semdecode.speech.consensus.history import History
from semdecode.speech.consensus.ngrams import find_ngrams
from semdecode.speech.consensus.pool import best_of_each, starts_of
from semdecode.text.corpus import corpus_from_lines

SENTENCES = st.lists(st.sampled_from(["a", "b", "ñ"]), max_size=9).map(" ".join)
LISTS = st.lists(st.lists(SENTENCES, min_size=1, max_size=4), min_size=1, max_size=3)


def find(lists):
    return find_ngrams(corpus_from_lines(text for own in lists for text in own), starts_of(lists))


@given(LISTS)
def test_shared_items_are_bleus_clipped_matches(lists):
    ngrams, held = find(lists)
    held, starts = held.toarray(), starts_of(lists)
    for number, own in enumerate(lists):
        rows = held[starts[number] : starts[number + 1]]
        assert not rows[:, ngrams.lists != number].any()
        counts = count_matches(own, own[-1:])
        for order in range(4):
            items = rows[:, ngrams.orders == order]
            assert (items @ items[-1]).tolist() == counts[:, 2 * order].tolist()
            assert items.sum(axis=1).tolist() == counts[:, 2 * order + 1].tolist()


@given(SENTENCES.filter(bool))
def test_keys_and_parts_spell_the_ngrams(sentence):
    ngrams, words = find([[sentence]])[0], sentence.split()
    spelled = {find([[word]])[0].keys[0]: (word,) for word in words}
    for key, order, prefix, suffix in zip(ngrams.keys, ngrams.orders, ngrams.prefixes, ngrams.suffixes, strict=True):
        if order:
            spelled[key] = spelled[ngrams.keys[prefix]] + spelled[ngrams.keys[suffix]][-1:]
    expected = Counter(tuple(words[at : at + n]) for n in range(1, 5) for at in range(len(words) - n + 1))
    assert Counter(spelled[key] for key in ngrams.keys) == expected


def test_names_tell_lists_and_occurrences_apart_but_agree_between_calls():
    ngrams, other = find([["a a"], ["a"]])[0], find([["b a"], ["b"]])[0]
    assert len(set(ngrams.names)) == 4
    assert np.isin(ngrams.names, other.names).tolist() == [True, False, False, False]


def test_history_adds_up_equal_keys_and_gives_zeros_for_new_ones():
    rows = np.arange(15, dtype=np.float32).reshape(3, 5)
    history = History.of([(np.array([7, -3]), rows[:2]), (np.array([7]), rows[2:])])
    assert history.look_up(np.array([9, 7, -3, 0]))[:, 1].tolist() == [0, 12, 6, 0]


def test_the_first_of_equal_values_is_best():
    assert best_of_each(np.array([1.0, 3, 3, 0, 2, 2]), np.array([0, 3, 4, 6])).tolist() == [1, 3, 4]

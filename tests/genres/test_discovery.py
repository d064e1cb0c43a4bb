import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.genres.discovery import clusterings, fewest_that_suffice
from semdecode.genres.language_models import join_monolingual, split_text
from semdecode.genres.topics import load_topics
from semdecode.text.corpus import corpus_from_lines
from tests.toy_genres import DOCUMENT, TRAIN

SOURCE, TARGET = (corpus_from_lines(pair[side][:-1] for pair in TRAIN) for side in (0, 1))
LINES = np.arange(len(TRAIN))
TRUTH = LINES // DOCUMENT % 2


@pytest.mark.parametrize("docs", [LINES, LINES // DOCUMENT], ids=["lines", "documents"])
def test_two_genres_are_told_apart(docs, tmp_path):
    [(topics, clusters)] = clusterings(SOURCE, docs, 2, as_paper=False)
    assert np.array_equal(clusters, TRUTH) or np.array_equal(clusters, 1 - TRUTH)
    topics.save(tmp_path)
    money, garden = (load_topics(tmp_path).infer([line]) for line in ("hoy DINERO", "la flor"))
    assert (money.number, garden.number) == (clusters[0], clusters[DOCUMENT])
    assert sum(money.weights) == pytest.approx(1)
    assert "dinero" in topics.top_words()[money.number]


def test_a_mixture_gives_the_posterior_of_bayes_rule():
    [(topics, _)] = clusterings(SOURCE, LINES, 3, as_paper=False)
    joint = topics.prior * topics.word_probs[[topics.words[word] for word in ("hoy", "hoy", "flor", "")]].prod(axis=0)
    assert topics.infer(["hoy xyz hoy flor"]).weights == pytest.approx(joint / joint.sum(), rel=1e-4)


@pytest.mark.parametrize("as_paper", [False, True])
def test_inference_repeats_itself_and_unknown_words_give_the_prior(as_paper):
    (topics, clusters), (_, again) = (next(clusterings(SOURCE, LINES, 2, as_paper)) for _ in range(2))
    assert np.array_equal(clusters, again)
    assert len({topics.infer(["banco dinero flor rama"]) for _ in range(20)}) == 1
    assert topics.infer(["xyz", ""]) == (None, tuple(topics.prior))


def test_lda_weights_follow_the_share_of_each_topics_words():
    [(topics, _)] = clusterings(SOURCE, LINES // DOCUMENT, 2, as_paper=True)
    garden = topics.infer(["flor"]).number
    assert topics.infer(["flor rama raíz dinero"]).weights[garden] == pytest.approx(0.75, abs=0.1)


def test_the_number_that_is_asked_for_is_given():
    assert len(next(clusterings(SOURCE, LINES // DOCUMENT, 9, as_paper=False)).topics) == 9
    with pytest.raises(UserError, match="only 2 documents"):
        next(clusterings(SOURCE, TRUTH, 3, as_paper=False))


def test_more_genres_must_earn_their_place():
    assert fewest_that_suffice({2: 0.1, 4: 0.3, 8: 0.302}) == 4
    assert fewest_that_suffice({2: -0.2, 4: -0.1}) == 4


def test_monolingual_text_joins_the_genre_that_fits_it(tmp_path):
    texts = split_text(TARGET, TRUTH)
    more = corpus_from_lines(["tree flower lawn", "money debt unheard", "seed root"])
    assert join_monolingual(texts, [more], tmp_path, 1 << 20) == [1, 2]
    assert [more.vocabulary[word] for word in texts[0][1].words] == ["money", "debt", "unheard"]

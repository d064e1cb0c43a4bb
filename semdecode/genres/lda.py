"""Latent Dirichlet allocation (Blei et al. 2003), fitted by online variational Bayes (Hoffman et al. 2010)."""

from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from semdecode.genres.bags import Bags
from semdecode.genres.topics import ALPHA, Topics, numbered

BETA = 0.01
COMMONEST = 100  # words that are left out, as are those that are rarer than:
RAREST = 5
SAMPLE = 8000  # documents; longer ones are likelier to be drawn
PASSES = 3

_SMALL_VOCABULARY = 2000  # below it, fewer words are left out


def fit_lda(documents: Bags, count: int) -> tuple[Topics, NDArray[np.int64]]:
    """The topics, and the strongest one of each document. The same text always gives the same result."""
    spellings = list(documents.words)
    telling = _telling_words(spellings, documents.counts.sum(axis=0))
    counts = documents.counts[:, telling]
    with np.errstate(divide="ignore"):
        draws = np.random.default_rng(0).exponential(size=counts.shape[0]) / counts.sum(axis=1)
    sample = np.random.default_rng(0).permutation(np.argsort(draws, kind="stable")[:SAMPLE])
    passes = PASSES * (1 + min(SAMPLE // (4 * len(sample)), 4))
    with threadpool_limits(1):
        fit = _by_gensim if find_spec("gensim") else _by_scikit_learn
        word_probs = np.ascontiguousarray(fit(counts[sample], count, passes).T, np.float32)
    words = numbered([spellings[word] for word in telling])
    topics = Topics(words, word_probs, np.full(count, 1 / count), is_mixture=False)
    return topics, topics.weigh(counts.indptr, counts.indices, counts.data).argmax(axis=1)


def _by_gensim(counts: csr_array, topics: int, passes: int) -> NDArray[np.floating]:
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    corpus, names = Sparse2Corpus(counts, documents_columns=False), {word: str(word) for word in range(counts.shape[1])}
    model = LdaModel(corpus, topics, names, passes=passes, alpha=ALPHA, eta=BETA, eval_every=None, random_state=0)
    return np.asarray(model.get_topics())


def _by_scikit_learn(counts: csr_array, topics: int, passes: int) -> NDArray[np.floating]:
    """For the Pythons that gensim has no wheel for. The schedule of updates is gensim's."""
    from sklearn.decomposition import LatentDirichletAllocation

    schedule = {"learning_method": "online", "learning_decay": 0.5, "learning_offset": 1, "batch_size": 2000}
    priors = {"doc_topic_prior": ALPHA, "topic_word_prior": BETA}
    model = LatentDirichletAllocation(topics, max_iter=passes, random_state=0, **priors, **schedule).fit(counts)
    return np.asarray(model.components_ / model.components_.sum(axis=1, keepdims=True))


def _telling_words(spellings: list[str], frequencies: NDArray[np.float32]) -> NDArray[np.int64]:
    """Those that are neither punctuation, common nor rare; in a tiny text, all."""
    share = min(1, len(spellings) / _SMALL_VOCABULARY)
    ranked = [word for word in np.argsort(-frequencies, kind="stable") if spellings[word].isalnum()]
    telling = [word for word in ranked[int(COMMONEST * share) :] if frequencies[word] >= RAREST * share]
    return np.sort(np.array(telling or range(len(spellings)), np.int64))

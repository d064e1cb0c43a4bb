"""Latent Dirichlet allocation (Blei et al. 2003), fitted by gensim."""

import numpy as np
from numpy.typing import NDArray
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
    from gensim.matutils import Sparse2Corpus
    from gensim.models import LdaModel

    spellings = list(documents.words)
    telling = _telling_words(spellings, documents.counts.sum(axis=0))
    counts = documents.counts[:, telling]
    with np.errstate(divide="ignore"):
        draws = np.random.default_rng(0).exponential(size=counts.shape[0]) / counts.sum(axis=1)
    sample = np.random.default_rng(0).permutation(np.argsort(draws, kind="stable")[:SAMPLE])
    with threadpool_limits(1):
        model = LdaModel(
            Sparse2Corpus(counts[sample], documents_columns=False),
            count,
            dict(enumerate(spellings[word] for word in telling)),
            passes=PASSES * (1 + min(SAMPLE // (4 * len(sample)), 4)),
            alpha=ALPHA,
            eta=BETA,
            eval_every=None,
            random_state=0,
        )
    word_probs = np.ascontiguousarray(model.get_topics().T, np.float32)
    words = numbered([spellings[word] for word in telling])
    topics = Topics(words, word_probs, np.full(count, 1 / count), is_mixture=False)
    return topics, topics.weigh(counts.indptr, counts.indices, counts.data).argmax(axis=1)


def _telling_words(spellings: list[str], frequencies: NDArray[np.float32]) -> NDArray[np.int64]:
    """Those that are neither punctuation, common nor rare; in a tiny text, all."""
    share = min(1, len(spellings) / _SMALL_VOCABULARY)
    ranked = [word for word in np.argsort(-frequencies, kind="stable") if spellings[word].isalnum()]
    telling = [word for word in ranked[int(COMMONEST * share) :] if frequencies[word] >= RAREST * share]
    return np.sort(np.array(telling or range(len(spellings)), np.int64))

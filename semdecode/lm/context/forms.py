"""The two forms of the model: the paper's, and the one that did best on development text."""

from typing import NamedTuple

from semdecode.lm.context.chains import TOPIC, WORD


class Chain(NamedTuple):
    predicted: int  # a factor
    context: tuple[tuple[int, int], ...]  # (factor, lag), from the one that is given up last
    least_customers: int = 2  # of a context that is stored


class Form(NamedTuple):
    """The factors are the word, a class of each size, and last the word again if it is among the most frequent."""

    class_counts: tuple[int, ...]
    upper_states: int
    block_factor: int | None  # whose classes are the blocks of lower states; with None there is one block
    block_width: int
    topical: bool  # upper states start as topics, and take part in emitting words
    hmm_sweeps: int
    chains: tuple[Chain, ...]
    chain_sweeps: int
    gate_units: int  # with 0, the mixture has one weight per length of the longest known context


def _last(factor: int, count: int) -> tuple[tuple[int, int], ...]:
    return tuple((factor, lag + 1) for lag in range(count))


PAPER = Form(
    class_counts=(64,),
    upper_states=8,
    block_factor=None,
    block_width=64,
    topical=False,
    hmm_sweeps=30,
    chains=(Chain(WORD, _last(WORD, 4), least_customers=1),),
    chain_sweeps=10,
    gate_units=0,
)

# Classes of several sizes are found independently, so that their errors differ. Each is named for its size.
_C48, _C90, _C160, _C300, _C600, _C1200, _FREQUENT = range(1, 8)

BEST = Form(
    class_counts=(48, 90, 160, 300, 600, 1200),
    upper_states=16,
    block_factor=_C160,
    block_width=2,
    topical=True,
    hmm_sweeps=16,
    chains=(
        Chain(WORD, _last(WORD, 4), least_customers=1),
        Chain(WORD, ((WORD, 1), (TOPIC, 0), (WORD, 2))),
        Chain(_C90, ((_C48, 1), *_last(_FREQUENT, 3))),
        Chain(_C160, ((WORD, 1), (_C48, 2), (WORD, 2))),
        Chain(_C300, ((_C90, 1), (_C300, 1), (_C90, 2), (_C300, 2), (_C90, 3))),
        Chain(_C600, _last(_C600, 3)),
        Chain(_C1200, ((_C160, 1), (_C1200, 1), (_C160, 2))),
    ),
    chain_sweeps=3,
    gate_units=48,
)

FORMS = {"best": BEST, "paper": PAPER}

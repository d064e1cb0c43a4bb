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

_COARSE, _MIDDLE, _FINE, _FREQUENT = 1, 2, 3, 4

BEST = Form(
    class_counts=(48, 160, 600),
    upper_states=16,
    block_factor=_MIDDLE,
    block_width=2,
    topical=True,
    hmm_sweeps=10,
    chains=(
        Chain(WORD, _last(WORD, 4), least_customers=1),
        Chain(WORD, ((_MIDDLE, 1), (_MIDDLE, 2), (_MIDDLE, 3))),
        Chain(_COARSE, _last(_COARSE, 5)),
        Chain(_MIDDLE, ((WORD, 1), (_COARSE, 2), (WORD, 2))),
        Chain(_FINE, _last(_FINE, 3)),
    ),
    chain_sweeps=2,
    gate_units=64,
)

FORMS = {"best": BEST, "paper": PAPER}

"""Training a context LM: first without some held-out text, to which the mixture is fitted, and then with it."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.lm.context.chains import WORD
from semdecode.lm.context.experts import Experts, consult
from semdecode.lm.context.files import MANIFEST
from semdecode.lm.context.forms import FORMS, Form
from semdecode.lm.context.gate import Gate
from semdecode.lm.context.gate_training import fit_lengths, fit_network
from semdecode.lm.context.learner import Learner
from semdecode.lm.context.model import ContextLm, Lexicon, Mixtures
from semdecode.lm.context.opinions import FIRST_CHAIN, Opinions
from semdecode.lm.context.text import (
    BOUNDARY,
    RUN,
    UNKNOWN,
    Text,
    count_tokens,
    join_corpora,
    select,
    sentence_numbers,
    thin_corpora,
)
from semdecode.lm.scratch import scratch_in
from semdecode.progress import progress
from semdecode.storage.atomic import atomic_folder
from semdecode.text.corpus import Corpus

MOST_TOKENS = 10_000_000  # training holds several hundred bytes for each

_HELD_OUT_RUNS = 10  # one run of sentences in so many is held out
_MOST_HELD_OUT = 300_000  # tokens, roughly
_GATE_FACTOR = 1  # the gate sees the coarsest classes

_log = logging.getLogger(__name__)


def train_context_lm(
    corpora: Sequence[Corpus], out: Path, form: Literal["best", "paper"] = "best", seed: int = 1, threads: int = 1
) -> dict[str, Any]:
    """Write the folder `out`, and return facts about the model. Threads change no byte of it.

    An earlier context LM at `out` is replaced; anything else there is refused.
    """
    if (tokens := sum(map(count_tokens, corpora))) > MOST_TOKENS:
        _log.warning("the context LM learns from about %s of the text's %s tokens", f"{MOST_TOKENS:,}", f"{tokens:,}")
        corpora = thin_corpora(corpora, MOST_TOKENS)
    with atomic_folder(out, replace=(out / MANIFEST).is_file()) as folder:
        with scratch_in(folder, 1 << 30) as scratch:
            text = join_corpora(corpora, scratch)
        if len(text.hashes) == BOUNDARY + 1:
            raise UserError("there are no words to train a language model on")
        model = fit(text, FORMS[form], seed, threads)
        model.save(folder)
    blocks, upper_states, width = model.hmm.lower.shape[1:4]
    return {
        "form": form,
        "seed": seed,
        "sentences": int(np.count_nonzero(text.words == BOUNDARY)) - 1,
        "tokens": len(text.words) - 1,
        "vocabulary": len(text.hashes),
        "upper_states": upper_states,
        "lower_states": blocks * width,
        "columns": list(model.columns),
    }


def fit(text: Text, form: Form, seed: int, threads: int) -> ContextLm:
    rng, held_out = np.random.default_rng(seed), _hold_out(text.words)
    with progress("training the context LM", Learner.steps(form), "step") as advance:
        learner = Learner(text, form, rng, threads, advance)
        experts = learner.start(~held_out)
        classes = experts.chains.factors[:, _GATE_FACTOR].copy()
        gate = _fit_gate(_held_out_opinions(experts, text.words, held_out), classes, form, rng)
        del experts
        experts = learner.extend(held_out)
    ids = np.argsort(text.hashes).astype(np.int32)
    ids = ids[ids != BOUNDARY]
    columns = _columns(form)
    mixtures = Mixtures(np.column_stack(list(columns.values())).astype(np.float32))
    return ContextLm(tuple(columns), *experts, gate, Lexicon(text.hashes[ids], ids, classes), mixtures)


def _hold_out(words: NDArray[np.int32]) -> NDArray[np.bool_]:
    sentences = sentence_numbers(words)
    period = max(_HELD_OUT_RUNS, len(words) // _MOST_HELD_OUT)
    run = min(RUN, 1 + int(sentences[-1]) // (10 * period))
    flags: NDArray[np.bool_] = sentences // run % period == period - 1
    return flags


def _held_out_opinions(experts: Experts, words: NDArray[np.int32], held_out: NDArray[np.bool_]) -> Opinions:
    """A row for each token. Words that only the held-out text has are unknown, and are not predicted."""
    is_known = np.bincount(select(words, ~held_out), minlength=len(experts.hmm.blocks)) > 0
    held = select(words, held_out)
    held[~is_known[held]] = UNKNOWN
    opinions, rows = consult(experts, held)
    return Opinions._make(array[rows[held[1:] != UNKNOWN]] for array in opinions)


def _fit_gate(opinions: Opinions, classes: NDArray[np.int32], form: Form, rng: np.random.Generator) -> Gate:
    if form.gate_units:
        return fit_network(opinions, classes, form.gate_units, rng)
    return fit_lengths(opinions, classes.max() + 1)


def _columns(form: Form) -> dict[str, NDArray[np.bool_]]:
    """The experts that each column mixes: all, and then those of each chain of classes."""
    owners = np.repeat(np.arange(-1, len(form.chains)), [FIRST_CHAIN, *(len(each.context) + 1 for each in form.chains)])
    return {"context": np.ones(len(owners), np.bool_)} | {
        f"classes-{form.class_counts[chain.predicted - 1]}": owners == number
        for number, chain in enumerate(form.chains)
        if chain.predicted != WORD
    }

"""Both directions of the model applied to sentence pairs: the links to learn from, and the best links."""

from semdecode.kernels.intrinsics import prefetch
from semdecode.kernels.jit import inline, kernel, routine
from semdecode.kernels.structs import Ptr, Struct, f32, f64, i32, i64
from semdecode.training.alignment.pair_counts import PairCounts, add_pair_count, bucket_of, pair_count, pair_key
from semdecode.training.alignment.trellis import Trellis, infer_chain, infer_independently, row_of

_SAME_FORM_COUNT = 0.5  # links granted to a form and itself: names, numbers and cognates
_LEAST_POSTERIOR = 0.3


class Side(Struct):
    """One language's text, and its share of the model by word id.

    Word g of the other side emits word w with probability (count(g, w) + prior[w]) * scale[g].
    """

    words: Ptr[i32]
    offsets: Ptr[i64]
    forms: Ptr[i32]
    prior: Ptr[f64]
    scale: Ptr[f64]
    unlinked: Ptr[f64]  # the weight of emitting the word without a link


class Model(Struct):
    source: Side
    target: Side
    counts: PairCounts
    chained: i64  # whether links depend on the previous link


class Batch(Struct):
    """The sentence pairs from `first` up to `stop`, room to work on them, and the results."""

    first: i64
    stop: i64
    to_target: Trellis  # in which source words emit target words
    to_source: Trellis
    keys: Ptr[i64]  # one for each pair of words in a sentence pair
    size: i64  # how many likely links are listed
    source_words: Ptr[i32]
    target_words: Ptr[i32]
    weights: Ptr[f32]
    source_of_target: Ptr[i32]  # for each target word of the batch, its best source position or -1
    target_of_source: Ptr[i32]


@kernel
def apply_model(model: Model, batch: Batch) -> None:
    """List the batch's likely links, or, if it has room for them, choose each word's best link."""
    sources, targets = model.source.offsets, model.target.offsets
    for pair in range(batch.first, batch.stop):
        source, source_length = model.source.words + sources[pair], sources[pair + 1] - sources[pair]
        target, target_length = model.target.words + targets[pair], targets[pair + 1] - targets[pair]
        if source_length == 0 or target_length == 0:
            continue
        batch.to_target.length = batch.to_source.steps = source_length
        batch.to_source.length = batch.to_target.steps = target_length
        _look_up(model, batch, source, target)
        _infer(model, batch.to_target, model.source, source, model.target, target)
        _infer(model, batch.to_source, model.target, target, model.source, source)
        if batch.source_of_target:
            _choose(batch.to_target, batch.to_source, batch.source_of_target + (targets[pair] - targets[batch.first]))
            _choose(batch.to_source, batch.to_target, batch.target_of_source + (sources[pair] - sources[batch.first]))
        else:
            _list_links(batch, source, target)


@routine
def _look_up(model: Model, batch: Batch, source: Ptr[i32], target: Ptr[i32]) -> None:
    """Fill both trellises with the counts of their pairs of words."""
    to_target, to_source, counts, keys = batch.to_target, batch.to_source, model.counts, batch.keys
    source_forms, target_forms = model.source.forms, model.target.forms
    source_length, target_length = to_target.length, to_source.length
    for s in range(source_length):
        source_form, row = source_forms[source[s]], row_of(to_source, s)
        for t in range(target_length):
            target_form = target_forms[target[t]]
            key = keys[s * target_length + t] = pair_key(source_form, target_form)
            prefetch(bucket_of(counts, key))
            row[t + 1] = _SAME_FORM_COUNT if source_form == target_form else 0.0
    for s in range(source_length):
        row, column = row_of(to_source, s), to_target.cells + (s + 1)
        for t in range(target_length):
            row[t + 1] = column[t * (source_length + 1)] = row[t + 1] + pair_count(counts, keys[s * target_length + t])


@routine
def _infer(model: Model, trellis: Trellis, side: Side, given: Ptr[i32], other: Side, emitted: Ptr[i32]) -> None:
    """Turn counts into probabilities, and those into posteriors."""
    scales = trellis.reached
    for at in range(trellis.length):
        scales[at] = side.scale[given[at]]
    for step in range(trellis.steps):
        row, prior = row_of(trellis, step), other.prior[emitted[step]]
        row[0] = other.unlinked[emitted[step]]
        for at in range(trellis.length):
            row[at + 1] = (row[at + 1] + prior) * scales[at]
    if model.chained:
        infer_chain(trellis)
    else:
        infer_independently(trellis)


@inline
def _posterior(trellis: Trellis, emitted: int, given: int) -> float:
    return row_of(trellis, emitted)[given + 1]


@routine
def _list_links(batch: Batch, source: Ptr[i32], target: Ptr[i32]) -> None:
    """Weigh each link by how far both directions agree on it (Liang et al. 2006), and keep those above chance."""
    to_target, to_source, size = batch.to_target, batch.to_source, batch.size
    chance = min(0.01, 1 / (to_target.length * to_source.length))
    for s in range(to_target.length):
        for t in range(to_source.length):
            agreement = _posterior(to_target, t, s) * _posterior(to_source, s, t)
            if agreement > chance:
                batch.source_words[size], batch.target_words[size] = source[s], target[t]
                batch.weights[size] = agreement
                size += 1
    batch.size = size


@routine
def _choose(trellis: Trellis, opposite: Trellis, links: Ptr[i32]) -> None:
    """Give each emitted word the link that the two directions like best, unless that too is unlikely."""
    for emitted in range(trellis.steps):
        best = _LEAST_POSTERIOR
        for given in range(trellis.length):
            score = (_posterior(trellis, emitted, given) + _posterior(opposite, given, emitted)) / 2
            if score > best:
                best, links[emitted] = score, given


class Tally(Struct):
    """Expected links by pair of forms, and by the form on each side."""

    counts: PairCounts
    source_forms: Ptr[i32]
    target_forms: Ptr[i32]
    source_links: Ptr[f64]
    target_links: Ptr[f64]


@kernel
def add_links(tally: Tally, batch: Batch) -> None:
    for link in range(batch.size):
        source, target = tally.source_forms[batch.source_words[link]], tally.target_forms[batch.target_words[link]]
        add_pair_count(tally.counts, pair_key(source, target), batch.weights[link])
        tally.source_links[source] += batch.weights[link]
        tally.target_links[target] += batch.weights[link]

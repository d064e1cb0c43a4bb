"""Asking the language models about a batch of (hypothesis, option) pairs.

Nearly all the time goes in waiting for memory. So each pass starts the loads of the next for the whole batch, and many
pairs are dropped on the evidence of the bigrams that join them.
"""

from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.options.lists import ENDS, NO_LEFT_STATE, expected_forward
from semdecode.decoder.phrase.beam import Beam, rank_needed, reserve
from semdecode.decoder.phrase.edges import Edge
from semdecode.decoder.phrase.groups import Hypothesis
from semdecode.kernels.arena import new, new_array, new_structs, null
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.intrinsics import prefetch
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.masks import LANES
from semdecode.kernels.structs import Ptr, Struct, f64, i32, i64
from semdecode.lm.composer import append_word, begin, finish
from semdecode.lm.lookup import (
    Buckets,
    Ngram,
    extends_left,
    extends_right,
    find,
    log10_prob,
    log10_rest,
    prefetch_key,
    unigram,
)
from semdecode.lm.probing import extend_left
from semdecode.lm.state import Context, Fragment, copy_context, history, join, new_context, prefixes

BATCH = 128
_LONGER_NGRAMS = 1 / 3  # the share of an LM's margin that they are assumed able to add to the evidence of a bigram


class Pair(Struct):
    estimate: f64
    edge: Edge
    member: i32  # of the edge's group
    choice: i32  # among the options of its span
    bigram: i64  # key


class Batch(Struct):
    first: Pair  # with room for BATCH + LANES pairs
    count: i64
    lm_weights: Ptr[f64]  # for log10 scores
    margins: Ptr[f64]  # each LM's share of the search's margin
    sentence_end: Ptr[Fragment]  # </s> in each LM


@routine
def new_batch(job: Job, margin: float) -> Batch:
    batch = new(job.arena, Batch, 0)
    batch.first = new_structs(job.arena, Pair, BATCH + LANES)
    batch.count, total_weight = 0, 0.0
    batch.lm_weights = new_array(job.arena, f64, job.model.lm_count)
    batch.margins = new_array(job.arena, f64, job.model.lm_count)
    batch.sentence_end = new_array(job.arena, Fragment, job.model.lm_count)
    for index in range(job.model.lm_count):
        batch.lm_weights[index] = LN_10 * job.settings.weights[job.model.lms[index].first_value]
        total_weight += abs(batch.lm_weights[index])
        composer = job.composers[index]
        begin(composer)
        append_word(composer, composer.sentence_end)
        batch.sentence_end[index] = finish(composer, job.arena)
    for index in range(job.model.lm_count):
        batch.margins[index] = margin * (abs(batch.lm_weights[index]) / total_weight if total_weight else 1)
    return batch


@routine
def score_batch(job: Job, batch: Batch, beam: Beam) -> None:
    """Move the pairs that rank high enough into the beam, and empty the batch."""
    for index in range(job.model.lm_count):
        _look_at_bigrams(job, batch, beam, index)
    reserve(beam, job.arena, batch.count)
    for at in range(batch.count):
        _score_pair(job, batch, batch.first[at], beam)
    batch.count = 0


@inline
def _hypothesis(pair: Pair) -> Hypothesis:
    return pair.edge.group.members[pair.member]


@inline
def _look_at_bigrams(job: Job, batch: Batch, beam: Beam, index: int) -> None:
    """Correct each estimate by one LM's bigram, and drop the pairs that fall short even if later LMs do their best."""
    lm, weight, pairs = job.composers[index].lm, batch.lm_weights[index], batch.first
    bigrams, slack = lm.ngrams[1], _LONGER_NGRAMS * batch.margins[index]
    for at in range(batch.count):
        pair = pairs[at]
        listed, group = pair.edge.span.options, pair.edge.group
        first_word = listed.first_words[index * listed.count + pair.choice]
        pair.bigram = extend_left(first_word, group.endings[index * group.count + pair.member].last_word)
        prefetch_key(bigrams, pair.bigram)
        prefetch(listed.options[pair.choice])
    later = 0.0
    for other in range(index + 1, job.model.lm_count):
        later += batch.margins[other]
    kept = 0
    for at in range(batch.count):
        pair = pairs[at]
        listed, group = pair.edge.span.options, pair.edge.group
        option, first_word = listed.options[pair.choice], listed.first_words[index * listed.count + pair.choice]
        rank, needed = pair.estimate - (index == 0) * option.lm_gain, rank_needed(pair.edge, beam.threshold) - later
        found, bigram = find(bigrams, pair.bigram)
        if found and first_word != NO_LEFT_STATE:
            rank += weight * (log10_prob(bigram) - log10_rest(lm, unigram(lm, first_word))) + slack
            if rank >= needed and lm.order > 2:
                _prefetch_trigrams(lm.ngrams[2], bigram, _hypothesis(pair).contexts[index], option.fragments[index])
        elif first_word != NO_LEFT_STATE or option.target.length > 0:
            rank += group.endings[index * group.count + pair.member].backoff + (weight < 0) * slack
        pairs[kept] = pair
        pairs[kept].estimate = rank
        kept += rank >= needed
    batch.count = kept


@inline
def _prefetch_trigrams(trigrams: Buckets, bigram: Ngram, context: Context, fragment: Fragment) -> None:
    words = history(context)
    if (context.length > 1) & extends_left(bigram):
        prefetch_key(trigrams, extend_left(bigram.key, words[1].id))
    if (fragment.length > 1) & extends_right(bigram):
        prefetch_key(trigrams, extend_left(prefixes(fragment)[1].key, words.id))


@inline
def _score_pair(job: Job, batch: Batch, pair: Pair, beam: Beam) -> None:
    model, arena, edge = job.model, job.arena, pair.edge
    hypothesis, option = _hypothesis(pair), edge.span.options.options[pair.choice]
    score = hypothesis.node.scores[edge.forward_class] + edge.cost + option.score
    score += option.reordering[model.forward.count + edge.backward_class]
    used = arena.used
    contexts = new_array(arena, Context, model.lm_count)
    key = EMPTY_KEY
    for index in range(model.lm_count):
        lm, scratch = job.composers[index].lm, job.composers[index].scratch
        change, context = join(lm, hypothesis.contexts[index], option.fragments[index], scratch, null(Fragment))
        if context == scratch:
            context = copy_context(scratch, new_context(arena, scratch.length))
        if edge.outlook == ENDS and option.target.length > 0:  # a quirk: Moses omits </s> after an empty phrase
            end = batch.sentence_end[index]
            change += end.score + join(lm, context, end, scratch, null(Fragment))[0]
        score += batch.lm_weights[index] * change
        contexts[index] = context
        key = extend_key(key, context.key)
    rank = score + expected_forward(option, edge.outlook) + edge.future
    if rank >= rank_needed(edge, beam.threshold):
        edge.leader[0] = max(edge.leader[0], rank)
        candidate = beam.first[beam.count]
        candidate.rank, candidate.score, candidate.contexts, candidate.key = rank, score, contexts, key
        candidate.edge, candidate.hypothesis, candidate.option = edge, hypothesis, option
        beam.count += 1
        beam.threshold = max(beam.threshold, rank - beam.width)
    else:
        arena.used = used

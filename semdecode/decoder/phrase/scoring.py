"""Asking the language models about a batch of (hypothesis, option) pairs.

Nearly all the time goes in waiting for memory. So each pass starts the loads of the next for the whole batch, and most
pairs are dropped on the evidence of the one bigram that joins them.
"""

from semdecode.decoder.job import LN_10, Job
from semdecode.decoder.options.lists import NO_LEFT_STATE
from semdecode.decoder.phrase.beam import Beam, reserve
from semdecode.decoder.phrase.edges import Edge
from semdecode.decoder.phrase.groups import Hypothesis
from semdecode.kernels.arena import new, new_array, new_structs, null
from semdecode.kernels.hashing import EMPTY_KEY, extend_key
from semdecode.kernels.intrinsics import prefetch
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Ptr, Struct, f64, i32, i64
from semdecode.lm.composer import append_word, begin, finish
from semdecode.lm.lookup import Buckets, find, log10_prob, log10_rest, prefetch_key, unigram
from semdecode.lm.probing import extend_left
from semdecode.lm.state import Context, Fragment, copy_context, history, join, new_context, prefixes

BATCH = 128


class Pair(Struct):
    estimate: f64
    edge: Edge
    member: i32  # of the edge's group
    choice: i32  # among the options of its span
    bigram: i64  # key


class Batch(Struct):
    first: Pair  # with room for BATCH pairs and one list of options
    count: i64
    ends_sentence: i64
    slack: f64  # what longer n-grams and other LMs are assumed able to add to the evidence of a bigram
    lm_weights: Ptr[f64]  # for log10 scores
    sentence_end: Ptr[Fragment]  # </s> in each LM
    scored: i64
    joined: i64


@routine
def new_batch(job: Job, longest_list: int) -> Batch:
    batch = new(job.arena, Batch, 0)
    batch.first = new_structs(job.arena, Pair, BATCH + longest_list)
    batch.count = batch.scored = batch.joined = 0
    batch.lm_weights = new_array(job.arena, f64, job.model.lm_count + 1)
    batch.lm_weights[0] = 0.0
    batch.sentence_end = new_array(job.arena, Fragment, job.model.lm_count)
    for index in range(job.model.lm_count):
        batch.lm_weights[index] = LN_10 * job.settings.weights[job.model.lms[index].first_value]
        composer = job.composers[index]
        begin(composer)
        append_word(composer, composer.sentence_end)
        batch.sentence_end[index] = finish(composer, job.arena)
    return batch


@routine
def score_batch(job: Job, batch: Batch, beam: Beam) -> None:
    """Move the pairs that rank high enough into the beam, and empty the batch."""
    batch.scored += batch.count
    if job.model.lm_count > 0:
        _look_at_bigrams(job, batch, beam.threshold)
    batch.joined += batch.count
    reserve(beam, job.arena, batch.count)
    for at in range(batch.count):
        _score_pair(job, batch, batch.first[at], beam)
    batch.count = 0


@inline
def _hypothesis(pair: Pair) -> Hypothesis:
    return pair.edge.group.members[pair.member]


@inline
def _look_at_bigrams(job: Job, batch: Batch, threshold: float) -> None:
    lm, weight, pairs = job.composers[0].lm, batch.lm_weights[0], batch.first
    bigrams = lm.ngrams[1]
    for at in range(batch.count):
        pair = pairs[at]
        listed = pair.edge.span.options
        pair.bigram = extend_left(listed.first_words[pair.choice], _hypothesis(pair).last_word)
        prefetch_key(bigrams, pair.bigram)
        prefetch(listed.options[pair.choice])
    is_sole_lm = job.model.lm_count == 1 and not batch.ends_sentence
    kept = 0
    for at in range(batch.count):
        pair = pairs[at]
        listed, hypothesis = pair.edge.span.options, _hypothesis(pair)
        option, first_word = listed.options[pair.choice], listed.first_words[pair.choice]
        rank = pair.estimate - option.lm_gain
        found, bigram = find(bigrams, pair.bigram)
        if found and first_word != NO_LEFT_STATE:
            rank += weight * (log10_prob(bigram) - log10_rest(lm, unigram(lm, first_word))) + batch.slack
            if rank >= threshold and lm.order > 2:
                _prefetch_trigrams(lm.ngrams[2], pair.bigram, hypothesis.contexts[0], option.fragments[0])
        elif option.target.length > 0 if first_word == NO_LEFT_STATE else True:
            rank += hypothesis.backoff if is_sole_lm else hypothesis.backoff + batch.slack
        else:
            rank += batch.slack
        pairs[kept] = pair
        kept += rank >= threshold
    batch.count = kept


@inline
def _prefetch_trigrams(trigrams: Buckets, bigram: int, context: Context, fragment: Fragment) -> None:
    words = history(context)
    if context.length > 1:
        prefetch_key(trigrams, extend_left(bigram, words[1].id))
    if fragment.length > 1:
        prefetch_key(trigrams, extend_left(prefixes(fragment)[1].key, words.id))


@inline
def _score_pair(job: Job, batch: Batch, pair: Pair, beam: Beam) -> None:
    model, arena, edge = job.model, job.arena, pair.edge
    hypothesis, option = _hypothesis(pair), edge.span.options.options[pair.choice]
    score = hypothesis.node.scores[model.forward.of_orientation[edge.orientation]] + edge.cost + option.score
    score += option.reordering[model.forward.count + model.backward.of_orientation[edge.orientation]]
    used = arena.used
    contexts = new_array(arena, Context, model.lm_count)
    key = EMPTY_KEY
    for index in range(model.lm_count):
        lm, scratch = job.composers[index].lm, job.composers[index].scratch
        change, context = join(lm, hypothesis.contexts[index], option.fragments[index], scratch, null(Fragment))
        if context == scratch:
            context = copy_context(scratch, new_context(arena, scratch.length))
        if batch.ends_sentence and option.target.length > 0:  # a quirk: Moses omits </s> after an empty phrase
            end = batch.sentence_end[index]
            change += end.score + join(lm, context, end, scratch, null(Fragment))[0]
        score += batch.lm_weights[index] * change
        contexts[index] = context
        key = extend_key(key, context.key)
    rank = score if batch.ends_sentence else score + option.reordering[0] + edge.future
    if rank >= beam.threshold:
        candidate = beam.first[beam.count]
        candidate.rank, candidate.score, candidate.contexts, candidate.key = rank, score, contexts, key
        candidate.edge, candidate.hypothesis, candidate.option = edge, hypothesis, option
        beam.count += 1
        beam.threshold = max(beam.threshold, rank - beam.width)
    else:
        arena.used = used

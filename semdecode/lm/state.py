"""Scoring pieces of a sentence, and correcting the score when they are joined (Heafield et al. 2011).

Every query is one operation, `join`: a fragment is put after a context. Both keep only what can still affect a score,
so that a search can merge more hypotheses. Scores are log10.
"""

from semdecode.kernels.arena import Arena, new, view
from semdecode.kernels.hashing import extend_key
from semdecode.kernels.jit import inline
from semdecode.kernels.structs import Struct, Tail, f32, i32, i64
from semdecode.lm.lookup import Lm, extends_left, extends_right, find, log10_prob, log10_rest
from semdecode.lm.probing import extend_left

NO_CONTEXT = -1


class Context(Struct):
    """The last words of a text, as far back as some longer n-gram starts with them."""

    key: i64  # of the n-gram that they form, or NO_CONTEXT; equal keys give equal scores from here on
    length: i64
    tail: Tail[i64]  # see `history`


class Word(Struct):
    id: i32
    backoff: f32  # of the n-gram from this word to the end of the context


class Fragment(Struct):
    """Words scored with no history."""

    right: Context
    score: f32
    length: i32  # how many prefixes some longer n-gram ends with; only their last words can score differently later
    closed: i32  # no word after those can see past the start. Otherwise `right` holds the whole fragment
    tail: Tail[i64]  # see `prefixes`


class Prefix(Struct):
    key: i64
    prob: f32  # of its last word
    rest: f32  # what Fragment.score holds for that word


@inline
def history(context: Context) -> Word:
    """The words, latest first."""
    return view(context.tail, Word)


@inline
def prefixes(fragment: Fragment) -> Prefix:
    """The prefixes, shortest first."""
    return view(fragment.tail, Prefix)


@inline
def new_context(arena: Arena, length: int) -> Context:
    return new(arena, Context, length)


@inline
def new_fragment(arena: Arena, length: int) -> Fragment:
    return new(arena, Fragment, 2 * length)


@inline
def new_scratch(arena: Arena, lm: Lm) -> Context:
    """Working space for `join`."""
    return new_context(arena, 2 * lm.order)


@inline
def copy_context(context: Context, copy: Context) -> Context:
    copy.key = context.key
    copy.length = context.length
    at = 0
    while at < context.length:
        copy.tail[at] = context.tail[at]
        at += 1
    return copy


@inline
def add_prefix(fragment: Fragment, key: int, prob: float, rest: float) -> None:
    prefix = prefixes(fragment)[fragment.length]
    prefix.key = key
    prefix.prob = prob
    prefix.rest = rest
    fragment.length += 1


@inline
def extend_state_key(key: int, fragment: Fragment) -> int:
    """Add to a key all about a fragment that can affect later scores."""
    left = prefixes(fragment)[fragment.length - 1].key if fragment.length > 0 else 0
    return extend_key(extend_key(extend_key(key, left), 2 * fragment.length + fragment.closed), fragment.right.key)


@inline
def total_backoff(words: Word, start: int, stop: int) -> float:
    total = 0.0
    while start < stop:
        total += words[start].backoff
        start += 1
    return total


@inline
def join(lm: Lm, context: Context, fragment: Fragment, scratch: Context, left: Fragment) -> tuple[float, Context]:
    """Return what the context adds to the fragment's score, and the context after it, which may be `scratch`.

    `left` is null if the context reaches back to the sentence start. Otherwise it is the fragment that ends in the
    context; its prefixes are updated to cover both.
    """
    if fragment.length == 0 and not fragment.closed:
        return 0.0, context
    growing = bool(left) and not left.closed
    words = before = history(context)
    after = history(scratch)[fragment.length]
    usable = context.length  # how many words of the context the next word of the fragment may depend on
    state_key = NO_CONTEXT
    change = 0.0
    for index in range(fragment.length):
        prefix = prefixes(fragment)[index]
        key, prob, rest = prefix.key, prefix.prob, prefix.rest
        matched = next_usable = 0
        open_ended = True
        while open_ended and matched < usable:
            order = index + matched + 2
            key = extend_left(key, words[matched].id)
            open_ended, ngram = find(lm.ngrams[order - 1], key)
            if open_ended:
                prob = log10_prob(ngram)
                open_ended = order < lm.order
                if open_ended:
                    rest = log10_rest(lm, ngram)
                    after[matched].id = words[matched].id
                    after[matched].backoff = ngram.backoff
                    if extends_right(ngram):
                        next_usable, state_key = matched + 1, key
                    open_ended = extends_left(ngram)
                matched += 1
        growing = growing and open_ended
        if growing:
            add_prefix(left, key, prob, rest)
            change += rest - prefix.rest
        else:
            change += prob + total_backoff(before, matched, usable) - prefix.rest
        usable, before = next_usable, after
        growing = growing and usable == context.length
    if left:
        left.closed = fragment.closed or not growing
    if fragment.closed or usable == 0:
        return change + total_backoff(before, 0, usable), fragment.right
    copy_context(fragment.right, scratch)
    scratch.key = state_key
    scratch.length += usable
    return change, scratch

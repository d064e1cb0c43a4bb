"""Building a fragment from words and smaller fragments, left to right."""

from semdecode.kernels.arena import Arena, new
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import Struct, f64, i64
from semdecode.lm.lookup import Lm, extends_left, extends_right, log10_prob, log10_rest, unigram, word_id
from semdecode.lm.markers import SENTENCE_END, SENTENCE_START
from semdecode.lm.state import (
    NO_CONTEXT,
    Context,
    Fragment,
    add_prefix,
    copy_context,
    history,
    join,
    new_context,
    new_fragment,
    new_scratch,
    prefixes,
)


class Composer(Struct):
    """One thread's means of querying a model."""

    lm: Lm
    score: f64  # of the text so far
    text: Fragment  # its states
    word: Fragment
    scratch: Context
    own: Context  # for the right state of the text, when no lasting fragment has the same
    empty: Context
    sentence_start: i64  # word ids
    sentence_end: i64


@routine
def new_composer(arena: Arena, lm: Lm) -> Composer:
    composer = new(arena, Composer, 0)
    composer.lm = lm
    composer.text = new_fragment(arena, lm.order)
    composer.own, composer.empty = new_context(arena, lm.order), new_context(arena, 0)
    composer.empty.key, composer.empty.length = NO_CONTEXT, 0
    composer.word = new_fragment(arena, 1)
    composer.word.right = new_context(arena, 1)
    composer.scratch = new_scratch(arena, lm)
    composer.sentence_start = word_id(lm, SENTENCE_START)
    composer.sentence_end = word_id(lm, SENTENCE_END)
    return composer


@inline
def begin(composer: Composer) -> None:
    """Start a text with unknown history."""
    composer.score = 0.0
    text = composer.text
    text.length, text.closed, text.right = 0, False, composer.empty


@routine
def begin_sentence(composer: Composer) -> None:
    """Start a text with <s>, which costs nothing."""
    begin(composer)
    composer.text.closed = True
    composer.text.right = copy_context(_word_fragment(composer, composer.sentence_start).right, composer.own)


@inline
def _word_fragment(composer: Composer, word: int) -> Fragment:
    ngram = unigram(composer.lm, word)
    fragment = composer.word
    fragment.length = 0
    fragment.score = log10_prob(ngram)
    if extends_left(ngram):
        fragment.score = log10_rest(composer.lm, ngram)
        add_prefix(fragment, word, log10_prob(ngram), fragment.score)
    fragment.closed = not (extends_left(ngram) and extends_right(ngram))
    fragment.right.length = extends_right(ngram)
    fragment.right.key = word if extends_right(ngram) else NO_CONTEXT
    history(fragment.right).id = word
    history(fragment.right).backoff = ngram.backoff
    return fragment


@inline
def append_fragment(composer: Composer, fragment: Fragment) -> None:
    """Add a fragment's words. Its own score is not added, only the change to it."""
    text = composer.text
    change, right = join(composer.lm, text.right, fragment, composer.scratch, text)
    is_passing = (right == composer.scratch) | (right == composer.word.right)
    text.right = copy_context(right, composer.own) if is_passing else right
    composer.score += change


@routine
def append_word(composer: Composer, word: int) -> None:
    fragment = _word_fragment(composer, word)
    append_fragment(composer, fragment)
    composer.score += fragment.score


@routine
def finish(composer: Composer, arena: Arena) -> Fragment:
    """Return a lasting copy of the text so far."""
    text = composer.text
    fragment = new_fragment(arena, text.length)
    fragment.score = composer.score
    fragment.length = text.length
    fragment.closed = text.closed
    for index in range(text.length):
        prefixes(fragment)[index] = prefixes(text)[index]
    fragment.right = copy_context(text.right, new_context(arena, text.right.length))
    return fragment

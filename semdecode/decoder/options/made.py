"""Options that no table holds: unknown words, and translations given in markup."""

from semdecode.decoder.job import Job
from semdecode.decoder.options.option import COPIED, FORCED, Option, Scores, Target, add_row, new_option
from semdecode.decoder.source_view import Forced
from semdecode.decoder.views import UNKNOWN_WORD_VALUE, UNKNOWNS, Words
from semdecode.kernels.arena import new, new_array
from semdecode.kernels.hashing import hash_word
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import i32

_EPSILON = b"*EPS*"
_ZERO, _NINE = b"09"


@routine
def input_target(job: Job, first_word: int, length: int, origin: int) -> Target:
    target = new(job.arena, Target, 0)
    target.vocabulary = job.source.words
    target.words = new_array(job.arena, i32, length)
    for at in range(length):
        target.words[at] = first_word + at
    target.length = length
    target.table = origin
    target.row, target.gaps = -1, 0
    return target


@inline
def _is_copied(words: Words, word: int, drop_unknown: int) -> bool:
    start, stop = words.offsets[word], words.offsets[word + 1]
    has_digit = False
    for at in range(start, stop):
        has_digit |= _ZERO <= words.text[at] <= _NINE
    is_epsilon = start == stop or words.hashes[word] == hash_word(_EPSILON, 0, len(_EPSILON))
    return has_digit or not (drop_unknown or is_epsilon)


@routine
def unknown_word_option(job: Job, word: int) -> Option:
    words = job.source.words
    length = int(_is_copied(words, word, job.settings.drop_unknown))
    option = new_option(job, job.arena, input_target(job, word, length, COPIED))
    option.score += UNKNOWN_WORD_VALUE * job.settings.weights[UNKNOWNS]
    return option


@routine
def forced_option(job: Job, forced: Forced) -> Option:
    """As in Moses, its probability is spread evenly over the scores of the first table."""
    option = new_option(job, job.arena, input_target(job, forced.first_word, forced.length, FORCED))
    columns = job.model.tables[0].columns
    scores = new(job.arena, Scores, columns)
    for column in range(columns):
        scores.values[column] = forced.score / columns
    add_row(job, option, 0, scores)
    return option

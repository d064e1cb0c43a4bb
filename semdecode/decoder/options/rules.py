"""Reading the gaps and the label of a rule's target side."""

from semdecode.decoder.job import Job
from semdecode.decoder.options.option import Target, gap_word
from semdecode.decoder.views import TableView, Words
from semdecode.kernels.arena import Arena, new_array
from semdecode.kernels.jit import inline, routine
from semdecode.kernels.structs import i32

LABELS = 2
X, S = range(LABELS)

_OPEN, _CLOSE, _DASH, _BLANK, _ZERO, _LETTER_S = b"[]- 0S"


@inline
def _is_gap(words: Words, word: int) -> bool:
    start, stop = words.offsets[word], words.offsets[word + 1]
    return stop - start > 2 and words.text[start] == _OPEN and words.text[stop - 1] == _CLOSE


@inline
def _linked_source(table: TableView, row: int, position: int) -> int:
    """The source position that a row's alignment, a text such as "0-0 2-1", links to a target position."""
    links, alignment = table.alignment_vocabulary, table.alignments[row]
    stop = links.offsets[alignment + 1]
    found = source = number = 0
    for at in range(links.offsets[alignment], stop + 1):
        byte = links.text[at] if at < stop else _BLANK
        if byte == _DASH:
            source, number = number, 0
        elif byte == _BLANK:
            found, number = source if number == position else found, 0
        else:
            number = 10 * number + byte - _ZERO
    return found


@routine
def read_rule(job: Job, arena: Arena, table: TableView, target: Target) -> None:
    """Take the label off a target that points at a row, and number its gaps in source order."""
    vocabulary, row_words = target.vocabulary, target.words
    target.length -= 1
    target.label = S if vocabulary.text[vocabulary.offsets[row_words[target.length]] + 1] == _LETTER_S else X
    target.words = new_array(arena, i32, target.length)
    sources = new_array(job.arena, i32, target.length)
    for at in range(target.length):
        sources[at] = _linked_source(table, target.row, at) if _is_gap(vocabulary, row_words[at]) else -1
    for at in range(target.length):
        target.words[at] = row_words[at]
        if sources[at] >= 0:
            child = other = 0
            while other < target.length:
                child += 0 <= sources[other] < sources[at]
                other += 1
            target.words[at] = gap_word(child)
            target.gaps += 1

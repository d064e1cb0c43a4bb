"""However a sentence is cut into fragments and joined again, it gets the score of its words one by one."""

import random

import numpy as np
import pytest

from semdecode.kernels.arena import make_arena, new_array
from semdecode.kernels.jit import kernel
from semdecode.lm.composer import append_fragment, append_word, begin, begin_sentence, finish, new_composer
from semdecode.lm.load import load_lm
from semdecode.lm.lookup import bind_lm, word_id
from semdecode.lm.query import score_words
from semdecode.lm.state import Fragment
from semdecode.text.interning import VocabularyBuilder
from tests.lm.reference import DATA, probes


@kernel
def score_by_merging(arena, lm, hashes, merges):
    """Join neighbours, at the given places, until one fragment is left."""
    arena.used = 0
    composer, count = new_composer(arena, lm), len(hashes)
    pieces = new_array(arena, Fragment, count)
    for at in range(count):
        begin(composer)
        append_word(composer, word_id(lm, hashes[at]))
        pieces[at] = finish(composer, arena)
    for at in merges:
        begin(composer)
        append_fragment(composer, pieces[at])
        append_fragment(composer, pieces[at + 1])
        composer.score += pieces[at].score + pieces[at + 1].score
        pieces[at] = finish(composer, arena)
        count -= 1
        for later in range(at + 1, count):
            pieces[later] = pieces[later + 1]
    begin_sentence(composer)
    append_fragment(composer, pieces[0])
    return composer.score + pieces[0].score


@pytest.mark.parametrize("name", sorted(path.name for path in DATA.iterdir() if path.suffix not in (".md", ".txt")))
def test_any_bracketing_gives_the_same_score(name):
    model, rng, arena = load_lm(DATA / name), random.Random(0), make_arena(1 << 20)
    for words in probes():
        builder = VocabularyBuilder()
        ids = builder.intern_words([*words, "</s>"])
        merges = np.array([rng.randrange(left) for left in range(len(words), 0, -1)], np.int64)
        score = score_by_merging(arena, bind_lm(model), builder.vocabulary().hashes[ids], merges)
        assert score == pytest.approx(score_words(model, words)[0].sum(), abs=1e-4)

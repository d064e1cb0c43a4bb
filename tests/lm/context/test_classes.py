import numpy as np

from semdecode.lm.context.classes import first_classes, gather_evidence, improve_classes
from semdecode.lm.context.text import BOUNDARY, join_corpora
from semdecode.lm.scratch import Scratch
from semdecode.text.corpus import corpus_from_lines
from tests.lm.context.grammar import OPEN_PARTS, sentences


def test_classes_separate_parts_of_speech_without_help_from_spelling(tmp_path, rng):
    text = join_corpora([corpus_from_lines(sentences(600, seed=0))], Scratch(tmp_path, 1 << 20))
    evidence = gather_evidence(text.words, np.zeros(len(text.hashes), np.int32))
    classes = improve_classes(evidence, first_classes(evidence, 14, rng), 5)
    found = [{classes[at] for at, word in enumerate(text.spellings) if part in word} for part in OPEN_PARTS]
    assert len(set.union(*found)) == sum(map(len, found))
    assert np.bincount(classes, minlength=14).all()
    assert np.count_nonzero(classes == classes[BOUNDARY]) == 1

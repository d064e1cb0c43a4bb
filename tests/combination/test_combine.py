import pytest
import sacrebleu

from moses_wrappers.errors import UserError
from semdecode.combination.combine import Outputs, combine
from semdecode.folder.manifest import PATHS
from tests.evaluation.outputs import LINES, damaged
from tests.toy_genres import AMBIGUOUS, DEV, TEST


def bleu(lines):
    return sacrebleu.corpus_bleu(lines, [LINES]).score


def outputs(*shares, seed=0):
    return Outputs({str(at): damaged(LINES, share, seed + at) for at, share in enumerate(shares)})


def test_the_majority_gives_a_sentence_that_no_system_gave():
    systems = {"a": ["the dog sat on the mat"], "b": ["the cat sat on a mat"], "c": ["on the mat the fat cat sat"]}
    assert combine(Outputs(systems)).lines == ["the cat sat on the mat"]


def test_systems_with_independent_errors_combine_to_a_better_one():
    test = outputs(0.15, 0.15, 0.15)
    assert bleu(combine(test).lines) > max(map(bleu, test.systems.values())) + 10


def test_tuning_learns_to_trust_one_good_system_against_two_that_agree():
    def good_and_bad(seed):
        bad = damaged(LINES, 0.4, seed)
        return Outputs({"bad": bad, "same": bad, "good": LINES})

    tuned = combine(good_and_bad(1), good_and_bad(2), [[line] for line in LINES])
    assert bleu(combine(good_and_bad(1)).lines) < 60 < 80 < bleu(tuned.lines)
    assert max(tuned.bleu_by_round) > tuned.bleu_by_round[0]


def test_threads_change_nothing():
    alone, shared = (
        combine(outputs(0.2, 0.3), outputs(0.2, 0.3, seed=5), [[x] for x in LINES], threads=n) for n in (1, 2)
    )
    assert alone == shared


def test_empty_lines_and_reserved_words_come_through():
    odd = "<s> a|b [X] *EPS* &amp; ||| </s>"
    systems = {"a": ["", "", f"x {odd} z w"], "b": ["", "word", f"v {odd} y w"], "c": ["", "", f"x {odd} y u"]}
    assert combine(Outputs(systems)).lines == ["", "", f"x {odd} y w"]


def test_a_system_lends_its_tokeniser_and_lm(trained_system):
    systems = {"a": ["The cat eats Madrid.", "It's  bread ."], "b": ["The drinks eats bread.", "It's  bread ."]}
    assert combine(Outputs(systems), system=trained_system).lines == ["The cat eats bread.", "It's  bread ."]


def test_the_augmented_form_uses_the_genre_of_the_source(semantic_system):
    def guesses(pairs):
        """Each path always takes the same sense of the first word."""
        senses = {word: both for both in AMBIGUOUS.values() for word in both}
        lines = [target.split(" ", 1) for _, target in pairs]
        paths = {path: [f"{senses[first][at]} {rest}" for first, rest in lines] for at, path in enumerate(PATHS)}
        return Outputs(paths, [source for source, _ in pairs])

    def right(augmented):
        wanted = [[target] for _, target in DEV]
        found = combine(guesses(TEST), guesses(DEV), wanted, system=semantic_system, augmented=augmented)
        assert not found.unused
        return sum(line == target for line, (_, target) in zip(found.lines, TEST, strict=True))

    assert right(False) < 0.8 * len(TEST) < right(True)


def test_bad_requests_are_refused():
    with pytest.raises(UserError, match="at least two systems"):
        Outputs({"a": ["x"]})
    with pytest.raises(UserError, match="b: has 2 sentences, but 1"):
        Outputs({"a": ["x"], "b": ["x", "y"]})
    with pytest.raises(UserError, match="tuning needs references"):
        combine(outputs(0, 0), outputs(0, 0, 0), [[line] for line in LINES])
    with pytest.raises(UserError, match="needs a system"):
        combine(outputs(0, 0), augmented=True)

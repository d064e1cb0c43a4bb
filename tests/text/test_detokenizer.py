import functools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacremoses import MosesDetokenizer

from moses_wrappers.errors import UserError
from semdecode.text.detokenizer import Detokenizer
from semdecode.text.lines import read_lines
from semdecode.text.spacing import load_spacing
from semdecode.text.tokenizer import Tokenizer

TOKENS = [*"\"'`.,?:%()[$¿-/&中文文", "''", "...", "'s", "l'", "a", "dogs", "Él", "5", "90s", "Dr.", "&amp;"]
CURLY = set("“”‘’«»")

ours = functools.cache(Detokenizer)


def trained(lines):
    return Detokenizer("en").trained((line, Tokenizer("en").tokenize(line)) for line in lines)


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(TOKENS), max_size=12), st.sampled_from(["en", "es", "fr", "fi", "ko"]))
def test_equals_sacremoses_until_trained(tokens, language):
    assert ours(language).detokenize(tokens) == MosesDetokenizer(language).detokenize(tokens, unescape=False)


@pytest.mark.parametrize("language", ["es", "en"])
def test_equals_sacremoses_on_real_text(shared, language):
    for tokens in map(Tokenizer(language).tokenize, read_lines(shared / f"data/es-en/dev.{language}")):
        if CURLY.isdisjoint(tokens):
            assert ours(language).detokenize(tokens) == MosesDetokenizer(language).detokenize(tokens, unescape=False)


@given(st.text().map(str.split), st.sampled_from(["en", "fr", "cs"]))
def test_only_spaces_change(tokens, language):
    assert ours(language).detokenize(tokens).replace(" ", "") == "".join(tokens)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "“Go,” he said, “or ‘stay’ here.”"),
        ("es", "Dijo «sí» y se fue."),
        ("de", "Er sagte „ja“ und ging."),
        ("cs", "Mám 1 a 2 nebo 3."),
    ],
)
def test_mended_faults(language, text):
    assert ours(language).detokenize(Tokenizer(language).tokenize(text)) == text


def test_habits_of_the_training_text_are_learnt_and_saved(tmp_path):
    lines = ["I didn’t go at 10:30.", "Call run() and/or stop: it ends.", "The boys’ ball (a red one) fell."]
    trained(3 * lines).rules.save(tmp_path / "rules")
    detokenizer = Detokenizer("en", load_spacing(tmp_path / "rules"))
    for text in ["We can’t eat at 7:15.", "Use open() for his/her file: now.", "The girls’ dog (a pug) ran."]:
        assert detokenizer.detokenize(Tokenizer("en").tokenize(text)) == text


def test_a_slip_in_the_training_text_is_not_learnt():
    assert trained(["Yes ,he did.", "No."]).detokenize(["Yes", ",", "he", "did", "."]) == "Yes, he did."


def test_damaged_rules_are_refused(tmp_path):
    (tmp_path / "rules").write_text("space <any> / <word> <any> join\n\nspace /\n")
    with pytest.raises(UserError, match="rules:3: a spacing rule is"):
        load_spacing(tmp_path / "rules")

import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTruecaser

from moses_wrappers.errors import UserError
from semdecode.text.casing import CaseCounter, Truecaser, capitalise, load_truecaser
from semdecode.text.escaping import escape
from semdecode.text.lines import read_lines
from semdecode.text.tokenizer import Tokenizer

WORDS = ["la", "La", "LA", "casa", "Casa", "ONU", "onu", "iPhone", "él", "Él", "'s", "5", ",", "(", '"']
PHRASE = st.lists(st.sampled_from(WORDS), max_size=5)
SENTENCE = st.builds(
    lambda words, last, end: [*words, last, end], PHRASE, st.sampled_from(WORDS[:5]), st.sampled_from(".:?")
)
LINE = st.lists(SENTENCE, max_size=3).map(lambda sentences: [token for sentence in sentences for token in sentence])
MODEL = Truecaser({"la": 9, "La": 1, "casa": 3, "ONU": 2, "iPhone": 1, "y": 1})


def train(lines):
    counter = CaseCounter()
    for tokens in lines:
        counter.add(tokens)
    return counter.truecaser()


def assert_equals_sacremoses(training, lines):
    ours, moses = train(training), MosesTruecaser()
    moses.train([escape(" ".join(tokens)).split() for tokens in training])
    for tokens in lines:
        expected = moses.truecase(escape(" ".join(tokens)), return_str=True, use_known=True)
        assert escape(" ".join(ours.truecase(tokens))) == expected


@given(st.lists(LINE, max_size=6), LINE)
def test_equals_sacremoses(training, line):
    assert_equals_sacremoses([[token for token in tokens if token != "'s"] for tokens in training], [line])


@pytest.mark.parametrize("language", ["es", "en"])
def test_equals_sacremoses_on_real_text(shared, language):
    lines = map(Tokenizer(language).tokenize, read_lines(shared / f"data/es-en/test.{language}"))
    lines = [tokens for tokens in lines if set("¿¡“”‘’«»").isdisjoint(tokens)]
    assert_equals_sacremoses(lines[::2], lines[1::2])


@pytest.mark.parametrize("line", ['" La casa "', "¿ La casa ?", "« ¡ La casa ! »", "y . “ La casa", "ONU y la casa"])
def test_first_word_is_found_behind_opening_marks(line):
    cased = MODEL.truecase(line.split())
    assert cased == line.replace("La", "la").split()
    assert capitalise(cased) == line.replace("y .", "Y .").split()


@given(st.lists(LINE, max_size=6), LINE)
def test_capitals_taken_from_a_translation_come_back(training, line):
    assert capitalise(train(training).uncapitalise(capitalise(line))) == capitalise(line)


def test_translations_lose_only_the_capitals_that_start_sentences():
    assert MODEL.uncapitalise(["La", "casa", ":", "La", "CASA", ".", "LA", "y", "?", "La"]) == [
        "la",
        "casa",
        ":",
        "La",
        "CASA",
        ".",
        "LA",
        "y",
        "?",
        "la",
    ]


@pytest.mark.parametrize(
    ("tokens", "original", "expected"),
    [
        ("iPhone is : it . ok", "", "iPhone is : it . Ok"),
        ('" why ? " he asked', "", '" Why ? " he asked'),
        ("the house . it", "la casa. es", "the house . it"),
        ("len is short . it", "«len» es corto. Es", "len is short . It"),
        ("the house", "房子", "The house"),
    ],
)
def test_capitalise(tokens, original, expected):
    assert capitalise(tokens.split(), original) == expected.split()


def test_model_is_saved_as_moses_does(tmp_path):
    Truecaser({"La": 1, "la": 12345678, "'s": 2}).save(tmp_path / "model")
    assert (tmp_path / "model").read_text() == "la (12345678/12345679) La (1)\n&apos;s (2/2)\n"
    assert MosesTruecaser(str(tmp_path / "model")).truecase("La") == ["la"]


def test_moses_model_is_read():
    model = load_truecaser(io.BytesIO(b"Bush (2/4.1) bush (2) BUSH (0.1)\r\n\r\n&apos;s (3/3)\r\n"))
    assert model.truecase(["bush", "bush", "BUSH", "bUSH", "'S"]) == ["Bush", "bush", "BUSH", "Bush", "'s"]


@pytest.mark.parametrize("line", [b"la casa", b"la", b"la (2/3) La"])
def test_other_files_are_refused(line):
    with pytest.raises(UserError, match=":2: this is not a truecasing model"):
        load_truecaser(io.BytesIO(b"el (1/1)\n" + line))

import functools

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from semdecode.text.characters import normalise
from semdecode.text.lines import read_lines
from semdecode.text.tokenizer import Tokenizer

PIECES = [*"aAsñÉ50.,'`-\"¿?()&|<_/’€", " ", " ", " ", ". ", "...", "Dr", "No", "etc", "Sr", "casa", "l'", "Ж", "²"]

ours = functools.cache(Tokenizer)
moses = functools.cache(MosesTokenizer)


def sacremoses_with_mended_line_ends(line, language):
    *tokens, last = moses(language).tokenize(f"Z {line} Z", escape=False)[1:-1]
    return [*tokens, last[:-1], "."] if last.endswith(".") and last.strip(".") else [*tokens, last]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from(["en", "es", "fr", "xx"]))
def test_equals_sacremoses_on_whole_lines(pieces, language):
    line = normalise("".join(pieces))
    assume(line and "' '" not in line)  # there its patterns overlap, and miss the second mark
    assert ours(language).tokenize(line) == sacremoses_with_mended_line_ends(line, language)


@pytest.mark.parametrize("language", ["es", "en"])
def test_equals_sacremoses_on_real_text(shared, language):
    for line in map(normalise, read_lines(shared / f"data/es-en/dev.{language}")):
        assert ours(language).tokenize(line) == sacremoses_with_mended_line_ends(line, language)


@given(st.text(), st.sampled_from(["en", "es", "zh"]))
def test_only_spaces_are_added(line, language):
    text = normalise(line)
    tokens = ours(language).tokenize(text)
    assert "".join(tokens) == text.replace(" ", "")
    assert " ".join(tokens).split() == tokens


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("Ask the Dr.", "Ask the Dr ."),
        ("Ask Dr. No. 5 etc. now. Go...", "Ask Dr. No. 5 etc. now . Go ..."),
        ("'Blown chance'", "' Blown chance '"),
        ("1' '2", "1 ' ' 2"),
        ("नमस्ते!", "नमस्ते !"),
        ("안녕, 친구", "안녕 , 친구"),
        ("می\u200cروم.", "می\u200cروم ."),
        ("DOTMULTI, DOTDOTMULTI", "DOTMULTI , DOTDOTMULTI"),
        ("中国.", "中国 ."),
        ("", ""),
    ],
)
def test_mended_faults(line, tokens):
    assert ours("en").tokenize(line) == tokens.split()

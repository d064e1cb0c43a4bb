import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semdecode.text.characters import normalise


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("la\rcasa\r", "la casa"),
        ("\ufeffla ca\ufeffsa", "la casa"),
        ("la  casa\t\x00", "la casa"),
        ("a\x0bb c\u00a0d\u2028e\x85f\u200bg", "a b c d e f g"),
        ("nin\u0303o", "niño"),
        ("nin\u00ad\u0303o", "niño"),
        ("\u200fca\x07sa\x7f", "casa"),
        ("می\u200cروم", "می\u200cروم"),
        ("x² ﬁ", "x² ﬁ"),
    ],
)
def test_one_spelling(line, expected):
    assert normalise(line) == expected


@given(st.text())
def test_result_is_final_and_free_of_controls(line):
    clean = normalise(line)
    assert normalise(clean) == clean
    assert not [character for character in clean if unicodedata.category(character) == "Cc"]

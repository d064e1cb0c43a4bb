import io

import pytest

from moses_wrappers.errors import UserError
from semdecode.text.lines import read_lines
from semdecode.text.pairs import Sample, check_languages, check_same_direction, read_pairs, survey

SPANISH = ["La casa de la abuela es pequeña.", "El gato y los perros comen en el patio.", "Es un libro para ti."] * 2
ENGLISH = ["The house of the queen is small.", "The cat and the dogs eat in the yard.", "It is a book for you."] * 2


def surveyed(source, target):
    return survey(io.BytesIO("\n".join(source).encode()), io.BytesIO("\n".join(target).encode()))


def test_only_line_feeds_end_lines():
    assert len(list(read_pairs(io.BytesIO(b"la\rcasa\r\nel gato\n"), io.BytesIO(b"the house\nthe cat")))) == 2


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (b"a\nb\nc\n", b"a\n", "es has 3 lines and .*en has 1;"),
        (b"a\n", b"a\nb\n", "es has 1 lines and .*en has 2;"),
        (b"", b"", "are empty"),
        (b"la\nni\xf1o\n", b"the\nboy\n", "es:2: the byte 0xf1 is not valid UTF-8"),
    ],
)
def test_bad_files_stop_the_survey(tmp_path, source, target, message):
    (tmp_path / "es").write_bytes(source)
    (tmp_path / "en").write_bytes(target)
    with pytest.raises(UserError, match=message):
        survey(tmp_path / "es", tmp_path / "en")


def test_sample_is_even_and_bounded():
    sample = Sample(10)
    for item in range(100):
        sample.add(item)
    assert (sample.items, sample.seen) == (list(range(0, 100, 16)), 100)


@pytest.mark.parametrize("languages", [("es", "en"), ("es-MX", "EN"), ("gl", "en")])
def test_swapped_languages(languages):
    check_languages(surveyed(SPANISH, ENGLISH), *languages)
    with pytest.raises(UserError, match="seem to be swapped"):
        check_languages(surveyed(ENGLISH, SPANISH), *languages)


def test_swapped_dev_set():
    check_same_direction(surveyed(SPANISH, ENGLISH), surveyed(SPANISH[1:], ENGLISH[1:]))
    with pytest.raises(UserError, match="seem to be swapped relative to"):
        check_same_direction(surveyed(SPANISH, ENGLISH), surveyed(ENGLISH[1:], SPANISH[1:]))


@pytest.mark.parametrize(
    ("source", "target", "languages"),
    [
        (ENGLISH, ENGLISH, ("en", "en")),
        (ENGLISH, ENGLISH, ("es", "en")),
        (SPANISH + ENGLISH, ENGLISH + SPANISH, ("es", "en")),
        (["The Who", "Lord of the Rings"], ["Los Lobos", "La Paz"], ("es", "en")),
        (["1", "2"], ["1", "2"], ("es", "en")),
        (ENGLISH, SPANISH, ("xx", "yy")),
    ],
)
def test_doubtful_texts_pass(source, target, languages):
    text = surveyed(source, target)
    assert check_languages(text, *languages) is None
    assert check_same_direction(text, text) is None


def test_no_stretch_of_real_text_is_refused_and_longer_swapped_ones_are(shared):
    data = shared / "data/es-en"
    training = survey(data / "test.es", data / "test.en")
    spanish, english = list(read_lines(data / "dev.es")), list(read_lines(data / "dev.en"))
    for size in (1, 5, 100):
        for start in range(0, len(spanish), size):
            text = surveyed(spanish[start : start + size], english[start : start + size])
            check_languages(text, "es", "en")
            check_same_direction(training, text)
            if size == 100:
                with pytest.raises(UserError):
                    check_languages(text, "en", "es")
                with pytest.raises(UserError):
                    check_same_direction(
                        training, surveyed(english[start : start + size], spanish[start : start + size])
                    )

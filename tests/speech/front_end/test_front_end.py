import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.speech.front_end import is_written, load_front_end, measure_accuracy, stripped, train_front_end
from semdecode.speech.front_end.stripping import owners
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.pipeline import TokenizedText, raw_text
from semdecode.tuning.options import TuningOptions

WRITTEN = [
    form.format(name, verb, place)
    for form in ("¿ {1} {0} en {2} , verdad ?", "sí , {0} {1} en {2} .")
    for name in ("Ana", "Luis", "el rey", "mi tía")
    for verb in ("vive", "come", "trabaja")
    for place in ("Madrid", "casa", "La Paz")
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("front")
    text = corpus_from_lines([*WRITTEN, "...", "sin nada escrito"])
    accuracy = train_front_end(text, folder / "first", TuningOptions(threads=1, rounds=2))
    return accuracy, load_front_end(shutil.move(folder / "first", folder / "moved ñ"), 1)


def test_it_restores_held_out_text(trained):
    accuracy, front_end = trained
    assert min(accuracy) > 0.9
    heard = ["vive luis en la paz verdad", "", "SÍ ana come en madrid"]
    wanted = ["¿Vive Luis en La Paz, verdad?", "", "Sí, Ana come en Madrid."]
    assert list(front_end.restore_many(heard, raw_text("es", "en"))) == wanted
    assert next(front_end.restore_many(heard, TokenizedText())) == "¿ vive Luis en La Paz , verdad ?"


@given(st.lists(st.sampled_from([*" ".join(WRITTEN[::17]).split(), "Zürich", "&amp;", "%", "&quot;", "<s>"])))
def test_stripping_the_output_gives_the_input_back(trained, tokens):
    line = TokenizedText().prepare(" ".join(tokens))
    assert stripped(next(trained[1].restore_tokens([line]))) == stripped(line)


def test_marks_go_with_the_word_before_unless_they_open():
    assert stripped("¡ Ana , el 5 % de &quot; I+D &quot; !") == "ana el 5 % de i+d"
    assert owners(["-", "a", ",", "¿", "b", "?", "&quot;", "c", "&quot;", "("]) == [0, 0, 0, 1, 1, 1, 2, 2, 2, 2]


def test_accuracy_by_hand():
    found = measure_accuracy(["Ana , vive En Madrid .", "sí ."], ["Ana vive , en Madrid .", "¡ sí !"])
    assert found == pytest.approx((2 / 3, 1, 1 / 3, 1 / 4))


def test_transcripts_need_no_front_end_and_cannot_train_one(tmp_path):
    spoken = corpus_from_lines(map(stripped, WRITTEN))
    assert is_written(corpus_from_lines(WRITTEN)) and not is_written(spoken)
    with pytest.raises(UserError, match="at least 10 sentences"):
        train_front_end(spoken, tmp_path / "front")
    with pytest.raises(UserError, match="missing or damaged"):
        load_front_end(tmp_path)

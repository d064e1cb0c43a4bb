import gzip
import io
import logging
import os
import subprocess
import sys
import unicodedata

import pytest
import sacrebleu

from moses_wrappers.errors import UserError
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import TokenizedText, load_pipeline, raw_text
from semdecode.text.preparation import prepare_text

SPANISH = "El niño ve la casa.\n¿La casa es de la ONU?\nEs el gato de Ana.\n"
ENGLISH = "The boy sees the house.\nIs the house the UN's?\nIt is Ana's cat.\n"


def prepare(folder, source, target, pipeline=None):
    files = (io.BytesIO(text.encode() if isinstance(text, str) else text) for text in (source, target))
    return prepare_text(*files, pipeline or raw_text("es", "en"), folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_training_and_translation_see_the_same_tokens(tmp_path):
    prepared = prepare(tmp_path / "text", SPANISH, ENGLISH)
    prepared.pipeline.save(tmp_path / "system")
    pipeline = load_pipeline(tmp_path / "system")
    source, target = list(read_lines(prepared.source)), list(read_lines(prepared.target))
    assert source[:2] == ["el niño ve la casa .", "¿ la casa es de la ONU ?"]
    assert target[:2] == ["the boy sees the house .", "is the house the UN &apos;s ?"]
    assert list(map(pipeline.prepare, SPANISH.splitlines())) == source
    assert list(map(pipeline.prepare_target, ENGLISH.splitlines())) == target
    assert list(map(pipeline.restore, target, SPANISH.splitlines())) == ENGLISH.splitlines()
    assert set(contents(tmp_path / "text")) == {"source.txt", "target.txt"}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\ufeff" + text.rstrip().replace("\n", "\n\ufeff"),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace(" ", " \u00a0\t\x00").replace("\n", " \n "),
        lambda text: gzip.compress(text.encode()),
    ],
)
def test_files_as_users_save_them(tmp_path, save):
    prepare(tmp_path / "clean", SPANISH, ENGLISH)
    prepare(tmp_path / "saved", save(SPANISH), save(ENGLISH))
    assert contents(tmp_path / "saved") == contents(tmp_path / "clean")


def test_ascii_locale_changes_nothing(tmp_path):
    prepare(tmp_path / "utf8", SPANISH, ENGLISH).pipeline.save(tmp_path / "utf8")
    (tmp_path / "es").write_bytes(SPANISH.encode())
    (tmp_path / "en").write_bytes(ENGLISH.encode())
    program = (
        "from pathlib import Path; from semdecode.text import pipeline, preparation;"
        "preparation.prepare_text('es', 'en', pipeline.raw_text('es', 'en'), Path('c')).pipeline.save(Path('c'))"
    )
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env=os.environ | ascii_only, check=True)
    assert contents(tmp_path / "c") == contents(tmp_path / "utf8")


@pytest.mark.parametrize("pipeline", [None, TokenizedText()])
def test_cleaning_drops_both_sides_and_says_why(tmp_path, caplog, pipeline):
    caplog.set_level(logging.INFO)
    source = ["la casa", "", "a " * 1500, "sí", "a " * 80, "el gato"]
    target = ["the house", "hello", "b " * 1500, "yes " * 10, "b " * 9, "the cat"]
    prepared = prepare(tmp_path, "\n".join(source), "\n".join(target), pipeline)
    assert prepared.kept.tolist() == [True, False, False, False, True, True]
    assert list(read_lines(prepared.source)) == ["la casa", source[4].strip(), "el gato"]
    assert list(read_lines(prepared.target)) == ["the house", target[4].strip(), "the cat"]
    assert caplog.messages == [
        "dropped 3 of 6 pairs: 1 with an empty side, 1 with over 80 tokens on a side, "
        "1 with one side over 9 times as long"
    ]


def test_tokenised_text_is_only_escaped(tmp_path):
    prepared = prepare(tmp_path, "El  Dr. a|b\n", "It's <s>\n", TokenizedText())
    assert (prepared.source.read_text(), prepared.target.read_text()) == ("El Dr. a&#124;b\n", "It&apos;s &lt;s&gt;\n")


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [("\n \n", "a\nb\n", r"no usable pair \(2 with an empty side\)"), ("a\nb\n", "a\n", "differ in length")],
)
def test_failure_leaves_no_files(tmp_path, source, target, message):
    with pytest.raises(UserError, match=message):
        prepare(tmp_path, source, target)
    assert not contents(tmp_path)


def test_real_text_survives_the_round_trip(shared, tmp_path):
    data = shared / "data/es-en"
    pipeline = prepare_text(data / "dev.es", data / "dev.en", raw_text("es", "en"), tmp_path).pipeline
    spanish, english = list(read_lines(data / "test.es")), list(read_lines(data / "test.en"))
    restored = list(map(pipeline.restore, map(pipeline.prepare_target, english), spanish))
    assert sum(map(str.__eq__, restored, english)) > 0.92 * len(english)
    assert sacrebleu.corpus_bleu(restored, [english]).score > 99.4

import pytest
import sacrebleu

import semdecode
from moses_wrappers.ini_writer import ini_with_weights
from semdecode.assembly import fitting
from semdecode.cli import main
from semdecode.folder.description import describe
from tests.toy_corpus import DEV, contents


@pytest.fixture
def tune(own_system, toy_texts):
    """The command, with a system whose weights reward every jump."""
    [ini] = own_system.glob("parts/phrase-model-*/moses.ini")
    ini.write_text(ini_with_weights(ini, {"Distortion0": [-1]}))
    texts = ["--source", toy_texts / "dev.es", "--target", toy_texts / "dev.en"]
    return lambda *arguments: main(list(map(str, ["tune", *texts, *arguments])))


def bleu(system):
    sources, references = zip(*DEV, strict=True)
    texts = [found.text for found in semdecode.load(system, path="phrase").translate_many(sources)]
    return sacrebleu.corpus_bleu(texts, [references]).score


def test_one_path_in_place(own_system, tune):
    before, given = describe(own_system), bleu(own_system)
    assert tune(own_system, "--path", "phrase") == 0
    assert bleu(own_system) > given
    after = describe(own_system)
    assert after["paths"]["phrase"]["search"] == before["paths"]["phrase"]["search"]
    assert after["paths"].get("chart") == before["paths"].get("chart")
    assert len(list((own_system / "parts").iterdir())) == len(before["parts"])


def test_out_is_a_system_of_its_own(own_system, tune, tmp_path):
    before, given = contents(own_system), bleu(own_system)
    assert tune(own_system, "--out", tmp_path / "tuned") == 0
    assert contents(own_system) == before
    own_system.rename(tmp_path / "gone")
    assert bleu(tmp_path / "tuned") > given


def test_out_shares_no_ini_that_a_user_might_edit(own_system, tune, tmp_path):
    assert tune(own_system, "--path", "phrase", "--out", tmp_path / "out") == 0
    assert {ini.stat().st_nlink for ini in (tmp_path / "out").rglob("*.ini")} == {1}


def test_an_interrupt_or_a_bad_request_changes_nothing(own_system, tune, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(own_system)
    monkeypatch.setattr(fitting, "ini_with_weights", interrupt)
    assert tune(own_system) == 130
    assert tune(own_system, "--genre", "all") == tune(own_system, "--target", "missing") == 1
    assert len(capsys.readouterr().err.splitlines()) == 3
    assert contents(own_system) == before

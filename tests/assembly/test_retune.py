import pytest
import sacrebleu

import semdecode
from semdecode.assembly import fitting
from semdecode.cli import main
from semdecode.folder.description import describe
from tests.toy_corpus import contents, write_pairs

# References that keep the Spanish order, which only other weights give.
LITERAL = [
    ("El gato negro come pan.", "The cat black eats bread."),
    ("El rey viejo bebe agua.", "The king old drinks water."),
]


@pytest.fixture
def tune(tmp_path):
    write_pairs(tmp_path, "literal", LITERAL)
    texts = ["--source", tmp_path / "literal.es", "--target", tmp_path / "literal.en"]
    return lambda *arguments: main(list(map(str, ["tune", *texts, *arguments])))


def bleu(system):
    system = semdecode.load(system, path="phrase")
    texts = [system.engine.decode(system.pipeline.prepare(source)).texts[0] for source, _ in LITERAL]
    references = [system.pipeline.prepare_target(target) for _, target in LITERAL]
    return sacrebleu.corpus_bleu(texts, [references], tokenize="none", smooth_method="none").score


def test_one_path_in_place(trained_system, own_system, tune):
    before = describe(own_system)
    assert tune(own_system, "--path", "phrase") == 0
    assert bleu(own_system) > bleu(trained_system)
    after = describe(own_system)
    assert after["paths"]["phrase"]["search"] == before["paths"]["phrase"]["search"]
    assert after["paths"].get("chart") == before["paths"].get("chart")
    assert len(list((own_system / "parts").iterdir())) == len(before["parts"])


def test_out_is_a_system_of_its_own(trained_system, own_system, tune, tmp_path):
    before = contents(own_system)
    assert tune(own_system, "--out", tmp_path / "tuned") == 0
    assert contents(own_system) == before
    own_system.rename(tmp_path / "gone")
    assert bleu(tmp_path / "tuned") > bleu(trained_system)


def test_an_interrupt_or_a_bad_request_changes_nothing(own_system, tune, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contents(own_system)
    monkeypatch.setattr(fitting, "ini_with_weights", interrupt)
    assert tune(own_system) == 130
    assert tune(own_system, "--genre", "all") == tune(own_system, "--target", "missing") == 1
    assert len(capsys.readouterr().err.splitlines()) == 3
    assert contents(own_system) == before

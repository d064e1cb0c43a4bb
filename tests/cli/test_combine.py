import pytest

from semdecode.cli import main
from semdecode.text.documents.files import read_documents
from tests.text.documents.samples import FIRST, SECOND, SGML_REFERENCES, SGML_SOURCE, SOURCE, WMT_XML, save


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in {"plain": SECOND, "references": SGML_REFERENCES, "source": SOURCE}.items():
        save(tmp_path, name, content)
    for name, source in {"sgml": SGML_SOURCE, "xml": WMT_XML}.items():
        read_documents(save(tmp_path, name, source)).write_submission(tmp_path / name, FIRST, name, "en")


def test_outputs_in_any_format_are_combined_untuned(files, capsys, caplog):
    assert main(["combine", "plain", "sgml", "xml"]) == 0
    assert capsys.readouterr().out.splitlines() == FIRST
    assert "untuned" in caplog.text


def test_the_augmented_form_says_which_parts_it_does_without(files, trained_system, capsys, caplog):
    tuning = "--dev plain xml --dev-target references --source source --dev-source source"
    assert main(["combine", "plain", "sgml", *tuning.split(), "--augmented", "--system", str(trained_system)]) == 0
    assert len(capsys.readouterr().out.splitlines()) == 3
    assert "no genres" in caplog.text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plain", "at least two systems"),
        ("plain sgml --dev plain sgml", "go together"),
        ("plain sgml --dev plain sgml xml --dev-target references", "an output from each system"),
        ("plain sgml --augmented --source source", "also needs --system, --dev, --dev-source"),
    ],
)
def test_a_bad_command_gets_one_message(files, capsys, arguments, message):
    assert main(["combine", *arguments.split()]) == 1
    assert message in capsys.readouterr().err

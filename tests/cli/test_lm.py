import json

import pytest

from semdecode.cli import main
from semdecode.lm.context.model import load_context_lm
from tests.lm.reference import DATA

TEXT = str(DATA / "sentences.txt")


@pytest.mark.parametrize("name", ["lm.arpa.gz", "lm.binary"])
def test_a_trained_model_has_the_perplexity_that_kenlm_finds(tmp_path, capsys, name):
    model, text = str(tmp_path / "new folder" / name), tmp_path / "test.txt"
    text.write_text("the ferry is late\n\nwe walk to the zoo\n")
    assert main(["lm", "train", "--text", TEXT, "--out", model, "--order", "4", "--kind", "ngram"]) == 0
    assert main(["lm", "perplexity", model, "--text", str(text), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"perplexity": pytest.approx(8.103804), "unknown": 1, "tokens": 12}
    assert main(["lm", "perplexity", model, "--text", str(text)]) == 0
    assert capsys.readouterr().out == "perplexity 8.10, leaving out 1 unknown of 12 tokens\n"


@pytest.mark.parametrize("options", [[], ["--recipe", "paper", "--seed", "0", "--threads", "2"]])
def test_a_context_lm_is_trained_and_measured(tmp_path, capsys, options):
    model, text = tmp_path / "en.context", tmp_path / "test.txt"
    text.write_text("the ferry is late\n\nwe walk to the zoo\n")
    assert main(["lm", "train", "--kind", "context", "--text", TEXT, "--out", str(model), *options]) == 0
    assert main(["lm", "perplexity", str(model), "--text", str(text), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["unknown"], found["tokens"]) == (1, 12) and 2 < found["perplexity"] < 20
    assert (len(load_context_lm(model).columns) == 1) == ("paper" in options)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "--text", TEXT, "--text", "absent", "--out", "lm"], "absent: cannot be read"),
        (["train", "--text", TEXT, "--out", "lm", "--memory", "lots"], "--memory"),
        (["train", "--text", TEXT, "--out", "empty/lm"], "cannot be written"),
        (["train", "--text", TEXT, "--out", "lm", "--seed", "2"], "--seed applies to --kind context"),
        (["train", "--text", TEXT, "--out", "lm", "--kind", "context", "--order", "3"], "--order applies"),
        (["train", "--text", TEXT, "--out", "lm", "--kind", "context", "--seed", "-1"], "--seed must be"),
        (["train", "--text", "empty", "--out", "lm", "--kind", "context"], "no words"),
        (["perplexity", ".", "--text", TEXT], "not a context LM"),
        (["perplexity", TEXT, "--text", TEXT], "not an ARPA file"),
        (["perplexity", str(DATA / "probing.binary"), "--text", "empty"], "empty: is empty"),
    ],
)
def test_bad_input_gets_one_message(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").touch()
    assert main(["lm", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in tmp_path.iterdir()] == ["empty"]

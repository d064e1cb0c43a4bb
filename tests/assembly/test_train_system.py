import gzip
import json
import os
import re
import threading
from pathlib import Path

import pytest

import semdecode
from semdecode.assembly import fitting
from semdecode.assembly.recipe import Recipe
from semdecode.assembly.train import train_system
from semdecode.cli import main
from semdecode.folder.description import describe
from semdecode.folder.export import export_system
from tests.toy_corpus import DEV, TRAIN, UNSEEN, contents, train, write_pairs
from tests.toy_model import write_program


def facts(system, step):
    return describe(system)["parts"][step]["facts"]


def test_every_path_translates_an_unseen_sentence(trained_system):
    for path in describe(trained_system)["paths"]:
        result = semdecode.load(trained_system, path=path).translate(UNSEEN[0])
        assert (result.text, result.path) == (UNSEEN[1], path)


def test_three_pairs_are_enough(tmp_path):
    pairs = [("la casa", "the house"), ("el gato", "the cat"), ("el niño", "the boy")]
    for name in ("train", "dev"):
        write_pairs(tmp_path, name, pairs)
    assert train(tmp_path, tmp_path / "out", "--genres", "none", "--no-context-lm") == 0
    for path in describe(tmp_path / "out")["paths"]:
        system = semdecode.load(tmp_path / "out", path=path)
        assert [system.translate(source).text for source, _ in pairs] == [target for _, target in pairs]


@pytest.mark.parametrize("threads", [1, 3])
def test_threads_and_the_form_of_files_change_no_byte(trained_system, toy_texts, tmp_path, threads):
    for file in toy_texts.iterdir():
        file.write_bytes(gzip.compress(b"\xef\xbb\xbf" + file.read_bytes().rstrip().replace(b"\n", b"\r\n")))
    assert train(toy_texts, tmp_path / "a b#é", "--threads", threads) == 0
    assert contents(tmp_path / "a b#é") == contents(trained_system)


def test_a_pipe_is_read_like_a_file(trained_system, toy_texts, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[(toy_texts / "train.es").read_bytes()], daemon=True).start()
    assert train(toy_texts, tmp_path / "out", "--source", pipe) == 0
    assert contents(tmp_path / "out") == contents(trained_system)


def test_only_steps_with_new_inputs_run_again(own_system, toy_texts):
    def steps(**changes):
        files = {"source": "train.es", "target": "train.en", "dev_source": "dev.es"}
        files = {name: toy_texts / file for name, file in files.items()}
        recipe = Recipe(
            **files,
            dev_targets=[toy_texts / "dev.en"],
            source_lang="es",
            target_lang="en",
            paths=["phrase"],
            context_lm=False,
            **changes,
        )
        return [time.step for time in train_system(recipe, own_system)]

    steps()
    assert steps() == []
    write_pairs(toy_texts, "dev", DEV[:2])
    assert steps() == ["phrase-weights", "phrase-model"]
    (toy_texts / "more.en").write_text("The queen sleeps.\n\n")
    assert steps(monolingual=[toy_texts / "more.en"] * 2) == ["monolingual", "lm", "phrase-weights", "phrase-model"]
    assert facts(own_system, "lm")["sentences"] == len(TRAIN) + 2
    assert len(list((own_system / "parts").iterdir())) == len(describe(own_system)["parts"])


def test_dropped_pairs_are_counted(toy_texts, tmp_path, caplog):
    write_pairs(toy_texts, "train", [*TRAIN, ("", "Hello"), ("pan " * 1500, "bread " * 1500)])
    assert train(toy_texts, tmp_path / "out", "--paths", "phrase") == 0
    assert f"dropped 2 of {len(TRAIN) + 2} pairs" in caplog.text
    assert facts(tmp_path / "out", "text")["dropped"] == {"an empty side": 1, "over 80 tokens on a side": 1}


def test_tokenized_text_and_outside_links_are_taken_as_they_are(tmp_path):
    for name in ("train", "dev"):
        write_pairs(tmp_path, name, [("A, b|c", "X. <y>"), ("", "dropped"), ("d", "z")])
    (tmp_path / "links").write_text("0-1 1-0\n\n0-0\n")
    assert train(tmp_path, tmp_path / "out", "--tokenized", "--alignment", tmp_path / "links") == 0
    system = semdecode.load(tmp_path / "out")
    assert [system.translate(word).text for word in ("A,", "b|c")] == ["<y>", "X."]


def test_the_lowest_limit_near_a_wide_search_and_the_better_path_are_taken(toy_texts, tmp_path, monkeypatch):
    scores = {25: 28.0, 50: 29.0, 100: 29.94, 200: 29.96, 400: 31.0, 1000: 30.0, 5000: 30.0}
    monkeypatch.setattr(fitting.Fitter, "_bleu", lambda _, ini, limit: scores[limit] + ("chart" in ini.parent.name))
    assert train(toy_texts, tmp_path / "out", "--paths", "phrase,chart") == 0
    description = describe(tmp_path / "out")
    assert description["paths"]["phrase"]["search"]["cube-pruning-pop-limit"] == [200]
    assert description["default_path"] == semdecode.load(tmp_path / "out").path == "chart"


def test_a_moses_model_is_adopted_and_needed_no_longer(trained_system, toy_texts, tmp_path):
    ini = export_system(trained_system, tmp_path / "model", "phrase")
    (cases := tmp_path / "cases").write_text("el (5/5)\nGato (1/1)\n")
    assert train(toy_texts, tmp_path / "own cases", "--phrase-ini", ini, "--truecase-model", cases) == 0
    assert semdecode.load(tmp_path / "own cases").pipeline.prepare("El gato") == "el Gato"
    assert (
        train(toy_texts, tmp_path / "out", "--phrase-ini", ini, "--truecase-model", ini.with_name("truecase.source"))
        == 0
    )
    ini.parent.rename(tmp_path / "gone")
    assert list(describe(tmp_path / "out")["parts"]) == ["text", "phrase-tables", "phrase-weights", "phrase-model"]
    assert semdecode.load(tmp_path / "out").translate(UNSEEN[0]).text == UNSEEN[1]
    (tmp_path / "filter").write_text("pan\n")
    filtered = export_system(tmp_path / "out", tmp_path / "filtered", only_for=tmp_path / "filter")
    assert semdecode.load(filtered).translate("pan").text == "bread"
    assert semdecode.load(filtered).translate("agua").text == "agua"


def test_a_failing_moses_stops_tuning(toy_texts, tmp_path, capsys):
    assert train(toy_texts, tmp_path / "out", "--moses", write_program(tmp_path / "moses", "exit 3")) == 1
    assert "exited with 3" in capsys.readouterr().err


def test_the_real_moses_tunes_and_translates(toy_texts, tmp_path, moses_bin):
    assert train(toy_texts, tmp_path / "a b", "--moses", moses_bin / "moses") == 0
    for path in describe(tmp_path / "a b")["paths"]:
        with semdecode.load(tmp_path / "a b", path=path, moses=moses_bin / "moses") as system:
            assert system.translate(UNSEEN[0]).text == UNSEEN[1]


def test_inspect(trained_system, capsys):
    assert main(["inspect", str(trained_system)]) == 0
    assert f"pairs: {len(TRAIN)};" in capsys.readouterr().out
    assert main(["inspect", str(trained_system), "--json"]) == 0
    weights = json.loads(capsys.readouterr().out)["paths"]["phrase"]["weights"]
    assert weights == {name: list(row) for name, row in semdecode.load(trained_system, path="phrase").weights.items()}


def test_demo(tmp_path, capsys):
    assert main(["demo", "--out", str(tmp_path / "demo")]) == 0
    scores = [line for line in capsys.readouterr().out.splitlines() if "BLEU" in line]
    assert len(scores) == len(describe(tmp_path / "demo")["paths"])
    assert all(float(line.split()[3]) > 60 and "tok:13a" in line for line in scores)


def test_the_documented_example_runs(toy_texts, monkeypatch):
    monkeypatch.chdir(toy_texts)
    page = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0], names)
    assert names["result"].text == "The cat eats bread."

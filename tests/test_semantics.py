"""Genres, routing and the context LM together, through the commands and from Python."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import semdecode
from semdecode.cli import main
from semdecode.combination.combine import Outputs, combine
from semdecode.decoder.worker import IdleWorkers
from semdecode.folder.description import describe
from semdecode.folder.export import export_system
from tests import toy_genres
from tests.local_cluster import LocalCluster
from tests.toy_corpus import contents, train
from tests.toy_genres import TEST
from tests.toy_model import our_command_as_moses
from tests.toy_parser import parser_folder  # noqa: F401

SOURCES, REFERENCES = map(list, zip(*TEST, strict=True))
PLAIN = {"path": "phrase", "genre": "none", "context_lm": False}
ALL_ON = {"path": "route", "genre": "infer", "context_lm": True}


def texts(system, lines=SOURCES, **choices):
    with semdecode.load(system, **choices) as loaded:
        return [found.text for found in loaded.translate_many(lines)]


def command(*arguments, lines=()):
    given = "".join(f"{line}\n" for line in lines)
    return subprocess.run(
        [sys.executable, "-m", "semdecode", *map(str, arguments)], input=given, capture_output=True, text=True
    )


def right(found):
    return sum(map(str.__eq__, found, REFERENCES))


def nearly_all_right(found):
    """Without genres, about half are."""
    return right(found) >= 0.9 * len(TEST)


def test_genres_win_and_are_on_by_default(semantic_system):
    assert all(nearly_all_right(texts(semantic_system, **choices)) for choices in ({}, ALL_ON, {"path": "chart"}))
    assert right(texts(semantic_system, **PLAIN)) < 0.8 * len(TEST)
    gains = {row["part"]: row for row in describe(semantic_system)["gains"]}
    assert gains["phrase + genres"]["gain"] > 1 and gains["phrase + genres"]["used"]
    assert not gains["router"]["used"] and not gains["phrase + genres + context LM"]["used"]


def test_the_router_learns_from_text_that_the_paths_lack(semantic_system):
    parts = describe(semantic_system)["parts"]
    assert parts["text"]["facts"]["held_out"] == parts["router"]["facts"]["sentences"] == 50
    assert parts["text"]["facts"]["pairs"] == parts["lm"]["facts"]["sentences"] == 950


def test_a_line_depends_on_neither_neighbours_nor_threads(semantic_system):
    with semdecode.load(semantic_system, threads=4, **ALL_ON) as system:
        together = list(system.translate_many([*SOURCES, "banco hoy", "xyz"]))
    alone = semdecode.load(semantic_system, threads=1, **ALL_ON)
    assert together[-2] == alone.translate("banco hoy")
    assert (together[-1].genre, together[-1].topics) == (None, alone.analyse("").topics)


def test_a_document_gives_its_lines_one_genre(semantic_system, tmp_path):
    lines, docs = ["banco hoy.", "dinero deuda.", "banco hoy.", "flor rama."], ["a", "a", "b", "b"]
    (tmp_path / "docs").write_text("\r\n".join([*docs, " ", ""]))
    done = command(
        "translate", semantic_system, "--docs", tmp_path / "docs", "--explain", tmp_path / "why", lines=lines
    )
    assert done.stdout.splitlines()[::2] == ["bank today.", "bench today."]
    rows = list(map(json.loads, (tmp_path / "why").read_text().splitlines()))
    assert rows[0]["genre"] == rows[1]["genre"] == np.argmax(rows[0]["topics"]) != rows[2]["genre"]
    assert set(rows[0]["predicted"]) == {"phrase", "chart"} and rows[0]["source_features"]["length"] == 3
    short = command("translate", semantic_system, "--docs", tmp_path / "docs", lines=lines[1:])
    assert (short.stdout, short.returncode) == ("", 1) and "5 document ids for 3 lines" in short.stderr
    with pytest.raises(semdecode.UserError, match="fewer document ids"):
        list(semdecode.load(semantic_system).translate_many(lines, docs=docs[1:]))


def test_training_ids_may_end_in_blank_lines(toy_texts, tmp_path):
    count = len((toy_texts / "train.es").read_text("utf-8").splitlines())
    (tmp_path / "docs").write_text("".join(f"{number // 5}\n" for number in range(count)) + "\n\n")
    assert train(toy_texts, tmp_path / "out", "--paths", "phrase", "--genres", 2, "--docs", tmp_path / "docs") == 0
    assert sum(genre["sentences"] for genre in describe(tmp_path / "out")["genres"]) == count


def test_a_text_of_one_document_gets_no_genres(toy_texts, tmp_path, caplog):
    (tmp_path / "docs").write_text("all\n" * len((toy_texts / "train.es").read_text("utf-8").splitlines()))
    assert train(toy_texts, tmp_path / "out", "--paths", "phrase", "--docs", tmp_path / "docs") == 0
    assert not describe(tmp_path / "out")["genres"] and "docs makes the text one document" in caplog.text


def test_rescored_lists_are_sorted_by_weights_times_features(semantic_system):
    system = semdecode.load(semantic_system, path="phrase", genre=0, context_lm=True)
    ones = [1.0] * len(system.weights["ContextLM0"])
    for weights in ({}, {"ContextLM0": ones}, {"ContextLM0": [-50 * one for one in ones]}):
        changed = system.with_weights(weights)
        found = changed.nbest(SOURCES[0], 20)
        sums = [sum(np.dot(changed.weights[name], values) for name, values in each.features.items()) for each in found]
        assert [each.score for each in found] == pytest.approx(sorted(sums, reverse=True), abs=0.01)
    assert found[0].text != system.translate(SOURCES[0]).text


@pytest.mark.parametrize("path", ["phrase", "chart"])
def test_an_exported_genre_is_an_ordinary_moses_model(semantic_system, tmp_path, path):
    system = semdecode.load(semantic_system, path=path, genre=1, context_lm=False, escape=False)
    assert main(["export", str(semantic_system), "--path", path, "--genre", "1", "--out", str(tmp_path / "out")]) == 0
    exported = semdecode.load(tmp_path / "out" / "moses.ini")
    for line in SOURCES[8:12]:
        ours, theirs = system.translate(line[:-1]), exported.translate(line[:-1])
        assert (ours.text, ours.score) == (theirs.text, pytest.approx(theirs.score, abs=1e-3))


def test_the_drop_in_chooses_for_each_line(semantic_system, tmp_path):
    lines = [f"{line[:-1]} ." for line in SOURCES[8:12]]
    flags = ["--context-lm", "-print-id", "-threads", "2", "-alignment-output-file", tmp_path / "links"]
    done = command("-f", semantic_system, *flags, lines=[*lines, "a " * 10_001])
    assert done.stdout.splitlines() == [*(f"{at} {text[:-1]} . " for at, text in enumerate(REFERENCES[8:12])), ""]
    assert (tmp_path / "links").read_text().startswith("0-0 1-1")
    assert "needs one model" in command("-f", semantic_system, "-n-best-list", "-", "2").stderr
    one = command("-f", semantic_system, "--genre", "0", "--context-lm", "-n-best-list", "-", "2", lines=lines[:1])
    assert [line.count("ContextLM0=") for line in one.stdout.splitlines()] == [1, 1]


def test_inspect_shows_words_sizes_and_gains(semantic_system, capsys):
    assert main(["inspect", str(semantic_system)]) == 0
    shown, genres = capsys.readouterr().out, describe(semantic_system)["genres"]
    assert "dinero" in shown and "phrase + genres" in shown
    assert [sum(genre[size] for genre in genres) for size in ("sentences", "dev_sentences")] == [950, 60]


def test_genres_share_the_tables(semantic_system):
    dispatcher = semdecode.load(semantic_system, context_lm=False).dispatcher
    first, *others = (dispatcher.engine("phrase", genre).model.tables[0] for genre in (None, 0, 1))
    assert all(table.scores is first.scores and table.index is first.index for table in others)


def test_idle_workers_of_all_genres_stay_within_one_bound():
    class Worker:
        stored_bytes = 40

        def __init__(self):
            self.settings = object()

    idle, workers = IdleWorkers(100), [Worker() for _ in range(3)]
    for worker in workers:
        idle.put(worker)
    assert [idle.take(worker.settings) for worker in workers] == [None, *workers[1:]]


@pytest.mark.parametrize("genre", ["1", "all", None])
def test_tuning_changes_only_the_genres_that_are_named(semantic_system, tmp_path, genre):
    dev = ["--source", semantic_system.parent / "dev.es", "--target", semantic_system.parent / "dev.en"]
    flags = ["--path", "phrase", "--rounds", "1", "--out", tmp_path / "out", *(["--genre", genre] if genre else [])]
    assert main(list(map(str, ["tune", semantic_system, *dev, *flags]))) == 0
    before, after = (
        {name.split("/")[1][:-17] for name in contents(semantic_system).keys() & contents(folder).keys() if "/" in name}
        for folder in (semantic_system, tmp_path / "out")
    )
    changed = before - after
    assert changed == {"phrase-genres"} if genre else {"phrase-model", "phrase-genres", "phrase-rescoring"} <= changed
    assert nearly_all_right(texts(tmp_path / "out"))
    assert len(describe(tmp_path / "out")["gains"]) == len(describe(semantic_system)["gains"])


def test_the_script_tunes_every_genre(semantic_system, tmp_path):
    script, texts = Path(__file__).parents[1] / "scripts" / "tune-genres.sh", semantic_system.parent
    our_command_as_moses(tmp_path).rename(tmp_path / "semdecode")
    arguments = [semantic_system, texts / "dev.es", texts / "dev.en", "--rounds", "1", "--out", tmp_path / "out"]
    subprocess.run([script, *arguments], check=True, env=os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert describe(tmp_path / "out")["parts"]["chart-genres"]["facts"]["retuned"] == [0, 1]


def test_a_cluster_trains_the_same_system(semantic_system, tmp_path):
    pytest.importorskip("distributed")
    flags = ["--context-lm", "--docs", semantic_system.parent / "train.doc", "--threads", 1]
    with closing(LocalCluster(tmp_path)) as cluster:
        cluster.add_workers(2)
        assert train(semantic_system.parent, tmp_path / "out", *flags, "--scheduler", cluster.address) == 0
    assert contents(tmp_path / "out") == contents(semantic_system)


@pytest.mark.parametrize(
    "pattern", ["phrase-tables-*/phrase-table/run_rows.npy", "genres-*/topics.json", "genre-lms-*/*0.binary"]
)
def test_damage_that_keeps_the_size_is_named(semantic_system, tmp_path, pattern):
    [file] = shutil.copytree(semantic_system, tmp_path / "system").glob(f"parts/{pattern}")
    file.write_bytes(file.read_bytes()[:-9] + b"123456789")
    with pytest.raises(semdecode.UserError, match=f"{file.name}: is missing or damaged"):
        texts(tmp_path / "system", path="phrase")


def test_the_papers_form_has_every_part_on(tmp_path, monkeypatch):
    monkeypatch.setattr("semdecode.assembly.genre_fitting.FEWEST_IN_PAPER", 10)
    folder = toy_genres.write_corpus(tmp_path)
    assert train(folder, tmp_path / "out", "--recipe", "paper", "--context-lm", "--docs", folder / "train.doc") == 0
    assert all(row["used"] for row in describe(tmp_path / "out")["gains"])
    found = list(semdecode.load(tmp_path / "out").translate_many(SOURCES))
    assert right(each.text for each in found) == len(TEST)
    assert found[0].predicted and "ContextLM0" in found[0].features and "GenreLM0" not in found[0].features


@pytest.fixture
def plugin(semantic_system, tmp_path):
    """Train around a Moses model."""
    ini = export_system(semantic_system, tmp_path / "model", "phrase")
    (tmp_path / "more.en").write_text("bench tree flower.\n")
    flags = ["--phrase-ini", ini, "--truecase-model", ini.with_name("truecase.source"), "--genres", "2"]
    flags += ["--monolingual", tmp_path / "more.en"]
    return lambda *more: train(semantic_system.parent, tmp_path / "out", *flags, *more)


def test_a_moses_model_gains_genres(plugin, tmp_path):
    assert plugin() == 0
    assert nearly_all_right(texts(tmp_path / "out"))
    assert sorted(describe(tmp_path / "out")["parts"]["genre-lms"]["facts"]["monolingual_sentences"]) == [0, 1]


def test_a_users_kenlm_file_rescores(plugin, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    assert plugin("--rescoring-lm", lm := tmp_path / "model" / "lm.binary") == 0
    found = semdecode.load(tmp_path / "out", context_lm=True).translate("hoy dinero")
    assert found.features["RescoringLM0"][0] == pytest.approx(
        kenlm.Model(str(lm)).score("today money") * np.log(10), abs=1e-3
    )


def test_the_real_moses_decodes_each_genre(plugin, semantic_system, tmp_path, moses_bin):
    assert plugin("--moses", moses_bin / "moses", "--context-lm") == 0
    assert nearly_all_right(texts(tmp_path / "out", moses=moses_bin / "moses", context_lm=True))
    assert texts(semantic_system, moses=moses_bin / "moses", path="chart") == texts(semantic_system, path="chart")
    lines = [f"{line[:-1]} ." for line in SOURCES[8:12]]
    flags = ["-output-hypo-score", "-t", "-dl", 2, "-cbp", 5000]  # so that Moses makes no search error
    ours, real = (
        command("-f", semantic_system, *flags, *more, lines=lines).stdout.split()
        for more in ([], ["--moses", moses_bin / "moses"])
    )
    assert ours[1:3] == real[1:3] and float(ours[0]) == pytest.approx(float(real[0]), abs=0.01)


def conllu(lines):
    rows = (
        [f"{at}\t{word}\t_\tX\t_\t_\t{at - 1}\tdep\t_\t_\n" for at, word in enumerate(line.split(), 1)]
        for line in lines
    )
    return "".join("".join(words) + "\n" for words in rows)


def test_a_router_of_parses_never_does_without(toy_texts, tmp_path):
    (tmp_path / "train.conllu").write_text(conllu((toy_texts / "train.es").read_text("utf-8").splitlines()), "utf-8")
    assert train(toy_texts, tmp_path / "out", "--conllu", tmp_path / "train.conllu") == 0
    system = semdecode.load(tmp_path / "out", path="route")
    with pytest.raises(semdecode.UserError, match="trained on dependency parses"):
        system.translate("El gato come pan.")
    (tmp_path / "new.conllu").write_text(conllu(["El gato come pan."]))
    [found] = system.translate_many(["El gato come pan."], conllu=tmp_path / "new.conllu")
    assert found.text == "The cat eats bread." and found.source_features["depth"] >= 3
    outputs = Outputs({"phrase": [found.text], "chart": [found.text]}, ["El gato come pan."])
    combined = combine(outputs, outputs, [[found.text]], system=tmp_path / "out", augmented=True)
    assert combined.lines == [found.text] and "no router for these outputs" in combined.unused[0]


def test_a_system_keeps_its_parser(toy_texts, tmp_path, parser_folder):  # noqa: F811
    assert train(toy_texts, tmp_path / "out", "--parser", shutil.copytree(parser_folder, tmp_path / "parser")) == 0
    shutil.rmtree(tmp_path / "parser")
    assert "depth" in semdecode.load(tmp_path / "out", path="route").translate("El gato come pan.").source_features


def test_genres_are_found_without_gensim(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    folder = toy_genres.write_corpus(tmp_path)
    assert train(folder, tmp_path / "out", "--paths", "phrase", "--genres", 2, "--docs", folder / "train.doc") == 0
    assert nearly_all_right(texts(tmp_path / "out", genre="infer"))


def test_gensim_is_for_training_only(semantic_system):
    code = "import sys; sys.modules['gensim'] = sys.modules['sklearn'] = None; import semdecode\n"
    code += f"print(semdecode.load({str(semantic_system)!r}, **{ALL_ON}).translate({SOURCES[0]!r}).text)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == f"{REFERENCES[0]}\n"

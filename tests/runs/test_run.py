import hashlib
import json
import random
import re
import shutil
import subprocess
import sys
import time
from contextlib import closing
from xml.etree import ElementTree

import pytest
import sacrebleu

import semdecode
from semdecode.cli import main
from semdecode.runs.folder import open_run_folder
from semdecode.text.documents.files import read_documents
from tests.local_cluster import LocalCluster
from tests.runs.experiments import TEST, sgml, write_data, write_experiment
from tests.toy_corpus import train

ROWS = ["ours", "phrase", "chart", "combination", "augmented"]
PLAIN = {"name": "plain", "source": "test.es", "references": "test.en"}
SGML = {"name": "sgml", "source": "src.sgm", "references": ["ref.sgm"]}
XML = {"name": "xml", "source": "test.xml"}


@pytest.fixture(scope="module")
def finished(tmp_path_factory, private_cache):
    folder = write_data(tmp_path_factory.mktemp("run"))
    assert main(["run", str(write_experiment(folder))]) == 0
    return folder


@pytest.fixture
def own(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "moved año")


@pytest.fixture
def rerun(own, caplog):
    """Run with some changes, and return the steps that had to be done."""

    def run(*flags, **changes):
        caplog.clear()
        assert main(["run", str(write_experiment(own, **changes)), *flags]) == 0
        return {found[1] for line in caplog.messages if (found := re.fullmatch(r"(\S+): [\d.]+ s .*", line))}

    return run


def results(folder):
    files = [folder / "out" / "results.md", *(folder / "out" / "plain").iterdir()]
    return {file.name: file.read_bytes() for file in files if file.suffix != ".html"}


def test_the_table_has_every_row_and_sacrebleus_scores(finished):
    scores = json.loads((finished / "out/plain/scores.json").read_text())
    table = (finished / "out/results.md").read_text("utf-8")
    assert [(row["system"], row["baseline"]) for row in scores] == [(row, "phrase") for row in ROWS]
    for row in scores:
        lines = (finished / f"out/plain/{row['system']}.txt").read_text("utf-8").splitlines()
        assert row["bleu"] == pytest.approx(sacrebleu.corpus_bleu(lines, [[target for _, target in TEST]]).score)
        assert re.search(rf"\| {row['system']} +\| {row['bleu']:.2f}", table)
    assert "<script>pan" not in (finished / "out/plain/report.html").read_text("utf-8")


def test_rows_are_what_translate_gives(finished):
    for row, options in {"ours": {}, "chart": {"path": "chart", "genre": "none", "context_lm": False}}.items():
        expected = semdecode.load(finished / "out/system", **options).translate_many([source for source, _ in TEST])
        assert (finished / f"out/plain/{row}.txt").read_text("utf-8").splitlines() == [each.text for each in expected]


def test_the_record_has_versions_seed_and_hashes(finished):
    record = json.loads((finished / "out/run.json").read_text())
    assert (record["versions"]["sacrebleu"], record["seed"]) == (sacrebleu.__version__, 1)
    assert len(record["inputs"]) == 6 and "plain/ours.txt" in record["outputs"]
    for name, digest in (record["inputs"] | record["outputs"]).items():
        assert hashlib.sha256((finished / "out" / name).read_bytes()).hexdigest() == digest


def test_submissions_have_the_format_of_their_source(own, rerun):
    rerun(test=[PLAIN, SGML, XML], rows=["phrase"], name="team")
    lines = (own / "out/plain/phrase.txt").read_text("utf-8").splitlines()
    assert "script" in lines[-1] and "&" in lines[-1]
    [submitted] = read_documents(own / "out/sgml/phrase.sgm").texts
    assert (submitted.lines, submitted.name, submitted.docs[-1]) == (lines, "team-phrase", "b/c")
    assert [segment.text for segment in ElementTree.parse(own / "out/xml/phrase.xml").findall(".//hyp//seg")] == lines
    assert len({(own / "out" / name / "scores.json").read_text() for name in ("plain", "sgml", "xml")}) == 1


@pytest.mark.parametrize(("padded", "references"), [("test.es", "test.en"), ("test.en", "test.en"), ("test.es", "ref")])
def test_a_blank_line_at_the_end_of_a_test_file_does_no_harm(own, rerun, padded, references):
    (own / "ref").write_text(sgml("refset", 1, {"a": TEST}), "utf-8")
    (own / padded).write_bytes((own / padded).read_bytes() + b"\n")
    before = json.loads((own / "out/plain/scores.json").read_bytes())[0]
    rerun(test=[PLAIN | {"references": references}], rows=["ours"])
    assert json.loads((own / "out/plain/scores.json").read_bytes())[0]["bleu"] == before["bleu"]
    assert (own / "out/plain/ours.txt").read_bytes().count(b"\n") == (own / "test.es").read_bytes().count(b"\n")


def test_only_what_a_change_touches_is_done_again(own, rerun):
    (own / "train.es").write_bytes((own / "train.es").read_bytes().replace(b"\n", b"\r\n"))
    assert rerun("--threads", "1") == set()
    assert rerun(dev={"source": "dev.xml"}) <= {"test.plain-combination", "test.plain-augmented"}  # it has documents
    rerun()
    assert rerun(translate={"path": "chart"}) <= {"test.plain-ours", "test.plain-scores"}
    assert "test.plain-ours" in rerun()
    (own / "test.en").write_text((own / "test.en").read_text().replace("cat", "lion"))
    assert rerun() == {"test.plain-scores"}
    (own / "test.es").write_text((own / "test.es").read_text("utf-8").replace("gato", "rey"), "utf-8")
    assert rerun() == {f"test.plain-{step}" for step in [*ROWS, "scores"]}
    done = rerun("--seed", "2", rows=["phrase"])
    assert {"phrase-weights", "test.plain-phrase"} <= done and not {"text", "alignment", "lm"} & done


def test_results_that_are_no_longer_wanted_go_and_lost_ones_return(own, rerun):
    before = results(own)
    shutil.rmtree(own / "out/plain")
    assert rerun() == set() and results(own) == before
    (own / "out/plain/notes").write_text("mine")
    rerun(rows=["ours"], test=[{"name": "plain", "source": "test.es"}])
    assert sorted(file.name for file in (own / "out/plain").iterdir()) == ["notes", "ours.txt"]
    assert len(list((own / "out/steps/parts").iterdir())) == 1


def test_a_system_from_train_is_up_to_date_when_copied_in(own, rerun):
    shutil.rmtree(own / "out")
    assert train(own, own / "trained", "--genres", "none", "--no-context-lm") == 0
    shutil.copytree(own / "trained", own / "out/system")
    assert rerun(rows=["ours"]) == {"test.plain-ours", "test.plain-scores"}
    assert rerun(rows=["ours"], system="trained", train=None, dev=None) == set()


def test_an_edited_ini_of_a_given_system_is_noticed(own, rerun):
    given = {"rows": ["phrase", "chart"], "system": "out/system", "train": None, "dev": None}
    rerun(**given)
    [ini] = own.glob("out/system/parts/phrase-model-*/moses.ini")
    ini.write_text(re.sub(r"WordPenalty0= \S+", "WordPenalty0= 9", ini.read_text()))
    assert rerun(**given) == {"test.plain-phrase", "test.plain-scores"}
    assert rerun(**given) == set()


def test_two_runs_cannot_share_a_folder(own, capsys):
    with open_run_folder(own / "out"):
        assert main(["run", str(own / "toy.toml")]) == 1
    assert "another semdecode is writing" in capsys.readouterr().err


def test_a_run_that_is_killed_again_and_again_ends_like_a_whole_one(finished, tmp_path):
    file, rng, kills = write_experiment(write_data(tmp_path)), random.Random(1), 0
    while True:
        with subprocess.Popen([sys.executable, "-m", "semdecode", "run", file], stderr=subprocess.PIPE) as process:
            steps = rng.randint(2, 6)
            for line in process.stderr:
                steps -= b"of CPU" in line and b"is ready" not in line
                if not steps:
                    time.sleep(rng.uniform(0, 0.05))
                    process.kill()
                    break
        if steps:
            break
        kills += 1
    assert process.returncode == 0 and kills >= 2
    assert results(tmp_path) == results(finished)
    assert not list(tmp_path.rglob("*.partial"))


def test_a_cluster_gives_the_same_results(finished, tmp_path):
    pytest.importorskip("distributed")
    with closing(LocalCluster(tmp_path)) as cluster:
        cluster.add_workers(1)
        assert main(["run", str(write_experiment(write_data(tmp_path))), "--scheduler", cluster.address]) == 0
    assert results(tmp_path) == results(finished)

import json
import runpy
from pathlib import Path

import pytest

from semdecode.cli import main
from semdecode.runs.plan import make_plan
from semdecode.runs.reading import read_experiment
from tests.runs.experiments import write_data, write_experiment
from tests.toy_corpus import ALL_PAIRS, write_pairs

CONFIGS = Path(__file__).parents[2] / "configs" / "speech"
FILES = {"asr": "said.jsonl", "references": "said.en"}
TRAIN = {"source": "train.es", "target": "train.en", "paths": "phrase", "genres": "none", "context_lm": False}


@pytest.fixture
def data(tmp_path):
    """The recogniser's second guess is always right."""
    write_pairs(write_data(tmp_path), "said", ALL_PAIRS)
    lists = [{"hypotheses": [source.replace("El", "Él"), source]} for source, _ in ALL_PAIRS]
    (tmp_path / "said.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in lists))
    return tmp_path


def test_a_speech_experiment_runs_once(data, capsys, caplog):
    file = write_experiment(data, train=TRAIN, test=None, speech=FILES | {"test": [FILES | {"name": "said"}]})
    assert main(["run", str(file)]) == 0
    results = capsys.readouterr().out
    rows = {cells[1].strip(): cells[2] for line in results.splitlines() if len(cells := line.split("|")) > 2}
    assert float(rows["best"].strip(" †")) > float(rows["no-rerank"]) + 10
    assert "Él" not in (data / "out/speech/said/best.txt").read_text("utf-8")
    lms = {file.stat().st_ino for file in (data / "out").rglob("parts/lm-*/*.binary")}
    inis = [file.stat().st_ino for file in (data / "out").rglob("parts/phrase-model-*/moses.ini")]
    assert len(lms) == 1 and len(set(inis)) == 2
    caplog.clear()
    assert main(["run", str(file)]) == 0
    assert capsys.readouterr().out == results and "speech-best: up to date" in caplog.text


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"references": "dev.en"}, "has 3 lines for 36 utterances"),
        ({"learners": "pairwise", "k": 1}, "speech: learner pairwise compares hypotheses"),
        ({"test": [FILES | {"name": "a"}] * 2}, "the same name"),
    ],
)
def test_mistakes_are_named_before_any_work(data, change, message, capsys):
    assert main(["run", str(write_experiment(data, speech=FILES | change))]) == 1
    assert message in capsys.readouterr().err and not (data / "out").exists()


def test_the_speech_demo_is_valid():
    assert len(make_plan(read_experiment(CONFIGS / "demo.toml")).speech.tests["test"].utterances) == 124


def test_the_fisher_experiments_find_their_data(shared, tmp_path):
    prepare = runpy.run_path(str(CONFIGS / "prepare.py"))["prepare"]
    prepare(shared / "data/slt/fisher-callhome", shared / "data/es-en", tmp_path)
    files = {path.stem: read_experiment(path, data=str(tmp_path)) for path in CONFIGS.glob("[fs]*.toml")}
    plan = make_plan(files["setting-c"])
    assert len(files) == 4 and (len(plan.dev.lines), len(plan.speech.training.utterances)) == (1611, 2368)

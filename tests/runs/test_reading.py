import gzip
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.cli import main
from semdecode.runs.experiment import Experiment
from semdecode.runs.plan import make_plan
from semdecode.runs.reading import read_experiment
from tests.runs.experiments import write_data, write_experiment

CONFIGS = Path(__file__).parents[2] / "configs"
TRAIN = {"source": "train.es", "target": "train.en"}
TEST = {"name": "a", "source": "test.es"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_data(tmp_path_factory.mktemp("datos de año"))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"source_lang": None}, "source_lang: is missing"),
        ({"target_lang": "English"}, "target_lang: 'English' is not a language code"),
        ({"sead": 2}, "sead: is not a known key; did you mean seed?"),
        ({"seed": "1"}, "seed: should be a valid integer, not '1'"),
        ({"data": "nowhere"}, "data: there is no folder"),
        ({"train": None}, "give either a [train] section"),
        ({"train": "train.es"}, "train: should be a table"),
        ({"train": TRAIN | {"target": "train.fr"}}, "train.target: there is no file"),
        ({"train": TRAIN | {"genres": True}}, 'train.genres: should be "auto", "none" or a number'),
        ({"train": TRAIN | {"memory": "lots"}}, "train.memory: the value is 'lots', which is not a size"),
        ({"train": TRAIN | {"paths": ["hiero"]}}, "train.paths[1]: should be 'phrase' or 'chart', not 'hiero'"),
        ({"train": TRAIN | {"paths": "phrase"}, "rows": ["combination"]}, "rows: combination needs both paths"),
        ({"train": TRAIN | {"paths": "phrase"}, "translate": {"path": "route"}}, "translate.path: route is not"),
        ({"train": TRAIN | {"genres": "none"}, "translate": {"genre": "infer"}}, "translate.genre: infer needs genres"),
        ({"train": TRAIN | {"context_lm": False}, "translate": {"context_lm": True}}, "translate.context_lm: needs"),
        ({"train": TRAIN | {"genres": 100}}, "a number from 1 to 64"),
        ({"dev": None}, "dev: is missing"),
        ({"dev": {"source": "dev.es"}}, "dev.references: is missing"),
        ({"tune": {"rounds": 0}}, "tune.rounds: should be greater than or equal to 1, not 0"),
        ({"score": {"metrics": ["blue"]}}, "score.metrics[1]: there is no metric 'blue'; choose from bleu"),
        ({"rows": ["ours"], "score": {"baseline": "chart"}}, "score.baseline: chart is not among the rows"),
        (
            {"test": [TEST, TEST | {"reference": "x"}]},
            "test[2].reference: is not a known key; did you mean references?",
        ),
        ({"test": [TEST, TEST | {"name": "A"}]}, "test[2].name: A is taken"),
        ({"test": [TEST | {"name": "system"}]}, "test[1].name: system is taken"),
        ({"test": [TEST | {"name": "../a"}]}, "test[1].name: '../a' cannot name a folder"),
        ({"test": [TEST | {"references": ["dev.en"]}]}, "dev.en: has 3 sentences, but"),
        ({"test": [TEST | {"docs": "dev.en"}]}, "dev.en: has 3 document ids for 5 lines"),
        ({"out": "."}, "is not the folder of a run"),
    ],
)
def test_mistakes_are_named_before_any_work(data, changes, message, capsys):
    for flags in ([], ["--check"]):
        assert main(["run", str(write_experiment(data, **changes)), *flags]) == 1
        assert message in capsys.readouterr().err
    assert not (data / "out").exists() and not (data / "steps").exists()


def test_a_line_without_an_id_is_a_document_of_its_own(data):
    (data / "ids").write_text("a\na\n\n\nb\n")
    [test] = make_plan(read_experiment(write_experiment(data, test=[TEST | {"docs": "ids"}]))).tests
    assert len(set(test.docs)) == 4


def test_all_mistakes_come_in_one_message(data):
    with pytest.raises(UserError, match=r"has 3 problems\n  train\.sorce: .*\n  seed: .*\n  train\.source: is missing"):
        read_experiment(write_experiment(data, seed=-1, train={"sorce": "train.es", "target": "train.en"}))


@pytest.mark.parametrize(
    ("text", "message"),
    [("seed = 1\nname = “a”", "at line 2"), ("a = " + "[" * 5000, "not valid TOML"), ("#\n" * 40_000, "is over 64 KB")],
    ids=["quotes", "nesting", "size"],
)
def test_files_that_are_not_toml(tmp_path, text, message):
    (tmp_path / "bad.toml").write_text(text, "utf-8")
    with pytest.raises(UserError, match=message):
        read_experiment(tmp_path / "bad.toml")


def test_the_file_may_be_saved_in_any_usual_way(data):
    file = write_experiment(data)
    clean, text = read_experiment(file), file.read_bytes()
    for variant in (b"\xef\xbb\xbf" + text.replace(b"\n", b" \r\n").rstrip(), gzip.compress(text)):
        file.write_bytes(variant)
        assert read_experiment(file) == clean


def test_paths_start_from_the_file_and_flags_from_the_working_folder(data, tmp_path, monkeypatch):
    (tmp_path / "configs").mkdir()
    monkeypatch.chdir(data.parent)
    file = write_experiment(tmp_path / "configs", data="absent", out="../kept")
    experiment = read_experiment(file, data=data.name, seed=5).experiment
    assert (experiment.train.source, experiment.out, experiment.seed) == (data / "train.es", tmp_path / "kept", 5)
    assert read_experiment(write_experiment(data, out=None)).experiment.out == data.parent / "runs" / "toy"


WORDS = st.sampled_from(["", "auto", "phrase", "test.es", "src.sgm", "a\0", "~nobody-here", "x" * 300, "ours"])
KEYS = st.sampled_from(["source", "target", "name", "references", "docs", "paths", "genres", "memory", "metrics"])
VALUES = st.recursive(
    WORDS | st.integers(-1, 2**40) | st.booleans() | st.floats() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(st.sampled_from(list(Experiment.model_fields)), VALUES)
def test_any_value_is_taken_or_refused_by_its_key(data, key, value):
    try:
        assert read_experiment(write_experiment(data, **{key: value})).experiment.train.source == data / "train.es"
    except UserError as error:
        assert key in error.message


def test_the_demo_is_valid(capsys):
    assert main(["run", str(CONFIGS / "demo.toml"), "--check"]) == 0
    assert "rows: ours, phrase, chart, combination, augmented; test sets: test (124" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "first_word"), [("es-en", "Una"), ("en-es", "A")])
def test_the_wmt_examples_are_valid(shared, name, first_word):
    news = make_plan(read_experiment(CONFIGS / f"{name}.toml")).tests[0]
    assert (news.file.format, len(news.references.sentences), news.lines[0].split()[0]) == ("sgml", 3000, first_word)
    assert news.references.sentences[0] != [news.lines[0]]

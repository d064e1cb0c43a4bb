import json
import random
import shutil
import subprocess
import sys

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.evaluation.bleu import corpus_bleu, count_matches, sentence_bleu
from semdecode.routing.comparison import compare_routes
from semdecode.routing.router import load_router
from semdecode.routing.training import train_router
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.syntax import ROOT, Parse

WORDS = [f"w{number}" for number in range(30)]


def chart_knows_brackets(path, line):
    return 0.05 if (path == "chart") == ("(" in line) else 0.3


def translated(size, error_rate, seed=0):
    """Lines, a third of them with brackets, and the counts of paths that copy them with errors. The better is first."""
    draw = random.Random(seed)
    lines = [" ".join(draw.choices(WORDS, k=draw.randint(8, 16))) + " ( w1 )" * (at % 3 == 0) for at in range(size)]

    def counts(path, line):
        words = ["x" if draw.random() < error_rate(path, line) else word for word in line.split()]
        return count_matches([" ".join(words)], [line])[0]

    statistics = {path: np.array([counts(path, line) for line in lines]) for path in ("phrase", "chart")}
    return lines, dict(sorted(statistics.items(), key=lambda item: -corpus_bleu(item[1])))


def train(folder, lines, statistics, **options):
    options = {"language": "es", "known_words": dict.fromkeys(statistics, frozenset(WORDS))} | options
    return train_router(folder, corpus=corpus_from_lines(WORDS), lines=lines, statistics=statistics, **options)


def route(folder, lines):
    router = load_router(folder)
    return [router.route(line.split()) for line in lines]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("router")
    return folder, train(folder, *translated(150, chart_knows_brackets))


@pytest.mark.parametrize("form", ["paper", "best"])
def test_a_real_difference_is_learnt(tmp_path, form):
    facts = train(tmp_path, *translated(150, chart_knows_brackets), form=form)
    assert facts["gain"] == pytest.approx(facts["comparison"]["routed"] - facts["comparison"]["fixed"]["phrase"])
    assert facts["gain"] > 10 and json.loads(json.dumps(facts)) == facts
    assert len(facts["trials"]) == (1 if form == "paper" else 3)
    lines, statistics = translated(90, chart_knows_brackets, seed=1)
    routes = route(tmp_path, lines)
    assert [found.path for found in routes] == ["chart" if "(" in line else "phrase" for line in lines]
    for path, counts in statistics.items():
        errors = [found.predicted[path] for found in routes] - 100 * sentence_bleu(counts)
        assert abs(errors.mean()) < 8 and errors.std() < 85 * sentence_bleu(counts).std()


@pytest.mark.parametrize("method", ["difference-svr", "difference-ridge"])
def test_each_difference_method_routes_once_saved(tmp_path, monkeypatch, method):
    monkeypatch.setattr("semdecode.routing.training.best_proven", lambda trials: method)
    train(tmp_path, *translated(90, chart_knows_brackets))
    lines, statistics = translated(90, chart_knows_brackets, seed=1)
    scores = compare_routes(statistics, [found.path for found in route(tmp_path, lines)])
    assert list(load_router(tmp_path).margins) == ["chart"]
    assert scores["routed"] > scores["fixed"]["phrase"] + 10


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_no_reason_to_leave_the_better_path(tmp_path, seed):
    lines, statistics = translated(100, lambda path, line: 0.2, seed)
    facts = train(tmp_path, lines, statistics, seed=seed)
    assert (facts["method"], facts["gain"]) == ("fixed", 0)
    assert {found.path for found in route(tmp_path, lines)} == {next(iter(statistics))}


@pytest.mark.parametrize("form", ["paper", "best"])
@pytest.mark.parametrize("size", [1, 3, 20])
def test_ties_and_few_lines_go_to_the_first_path(tmp_path, form, size):
    lines, statistics = translated(size, lambda path, line: 0)
    train(tmp_path, lines, dict.fromkeys(["chart", "phrase"], statistics["phrase"]), form=form, language=None)
    for found in route(tmp_path, ["", *lines]):
        assert (found.path, found.predicted) == ("chart", {"chart": 100, "phrase": 100})


def test_no_lines_are_refused(tmp_path):
    with pytest.raises(UserError, match="no held-out sentence"):
        train(tmp_path, [], {"phrase": [], "chart": []})


def test_threads_change_no_byte(trained, tmp_path):
    folder, facts = trained
    assert train(tmp_path, *translated(150, chart_knows_brackets), threads=3) == facts
    assert all(file.read_bytes() == (tmp_path / file.name).read_bytes() for file in folder.iterdir())


def test_known_words_and_word_lists_are_stored(tmp_path):
    lists = tmp_path / "lists.toml"
    lists.write_text('conjunctions = ["ja"]')
    known = {"phrase": {"w1"}, "chart": {"w1", "w2", "ja"}}
    train(tmp_path, *translated(3, chart_knows_brackets), known_words=known, word_lists=lists)
    lists.unlink()
    (found,) = route(tmp_path, ["w1 ja w2 w3"])
    assert [found.features[name] for name in ("unknown_phrase", "unknown_chart", "coordinations")] == [3, 1, 1]


def test_a_router_keeps_its_kind(trained, tmp_path):
    def parse(length, relation):
        return Parse((ROOT,) + (0,) * (length - 1), ("root",) + (relation,) * (length - 1), ("X",) * length)

    lines, statistics = translated(90, chart_knows_brackets)
    parses = [parse(12, "conj" if "(" in line else "dep") for line in lines]
    assert train(tmp_path, ["w1 " * 12] * 90, statistics, parses=parses)["kind"] == "parse"
    deep, surface, tokens = load_router(tmp_path), load_router(trained[0]), ["w1"] * 12
    assert (deep.kind, surface.kind) == ("parse", "surface")
    assert [deep.route(tokens, parse(12, relation)).path for relation in ("conj", "dep")] == ["chart", "phrase"]
    assert surface.route(tokens, parse(12, "conj")) == surface.route(tokens)
    with pytest.raises(UserError, match="--parser or --conllu"):
        deep.route(tokens)
    with pytest.raises(UserError, match="the parse has 3 tokens"):
        deep.route(tokens, parse(3, "dep"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "format 2"),
        ({"features": ["length"]}, "other features"),
        ({"kind": "parse"}, "other features"),
        ({"means": [0]}, "damaged"),
        ({"quality": {}}, "damaged"),
        ({"threshold": "high"}, "damaged"),
    ],
)
def test_a_changed_record_is_refused(trained, tmp_path, change, cause):
    record = shutil.copytree(trained[0], tmp_path / "router") / "router.json"
    record.write_text(json.dumps(json.loads(record.read_bytes()) | change))
    with pytest.raises(UserError, match=cause):
        load_router(record.parent)


def test_any_file_cut_short_is_refused(trained, tmp_path):
    for file in trained[0].iterdir():
        copy = shutil.copytree(trained[0], tmp_path / file.name)
        (copy / file.name).write_bytes(file.read_bytes()[:-9])
        with pytest.raises(UserError, match="damaged"):
            load_router(copy)


def test_routing_imports_no_learning_library(trained):
    code = (
        "import sys, pathlib; from semdecode.routing.router import load_router;"
        "print(load_router(pathlib.Path(sys.argv[1])).route('w1 w2 w3 w4 w5 w6 w7 w8 w9 ( w1 )'.split()).path,"
        "{'sklearn', 'nltk', 'stanza'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, trained[0]], text=True) == "chart set()\n"

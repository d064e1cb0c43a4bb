import os
import socket
import sys
from contextlib import closing
from functools import partial
from itertools import count, islice
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import semdecode
from moses_wrappers.errors import UnsupportedError, UserError
from semdecode.decoder.engine import open_engine
from semdecode.folder.layout import SystemFolder
from semdecode.runs.remote import _batches, translate_on
from semdecode.workers import BATCH_LINES, MOST_RESIDENTS, Resident, Workers
from tests.local_cluster import LocalCluster
from tests.toy_corpus import ALL_PAIRS

LINES = [source for source, _ in ALL_PAIRS]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, private_cache):
    pytest.importorskip("distributed")
    with closing(LocalCluster(tmp_path_factory.mktemp("cluster"))) as started:
        started.add_workers(1)
        yield started


@pytest.fixture
def remote(cluster):
    with Workers(1, cluster.address) as workers:
        yield workers


@pytest.fixture(params=["threads", "cluster"])
def workers(request):
    return Workers(2) if request.param == "threads" else request.getfixturevalue("remote")


def test_results_come_in_order_and_items_are_drawn_lazily(workers):
    items = count()
    assert list(islice(workers.map(str, items), 20)) == [str(number) for number in range(20)]
    assert next(items) < 30


def test_items_that_look_like_tasks_stay_as_they_are(workers):
    assert list(workers.map(len, [(abs, -1, 2), [(abs, -1)]])) == [3, 1]


def test_errors_cross_intact(workers, tmp_path):
    def refuse(number):
        if number == 2:
            raise UnsupportedError("sparse features", Path("moses.ini"), 7)
        return number

    results = workers.map(refuse, range(5))
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(UnsupportedError) as caught:
        next(results)
    assert str(caught.value) == str(UnsupportedError("sparse features", Path("moses.ini"), 7))
    with pytest.raises(FileNotFoundError, match="absent"):
        list(workers.map(Path.read_text, [tmp_path / "absent"]))


def test_a_resident_is_loaded_once_until_it_is_released(workers):
    resident = Resident(partial(os.urandom, 16))
    [first] = set(workers.map(Resident.get, [resident] * 8))
    workers.release(resident)
    assert list(workers.map(Resident.get, [resident])) != [first]


def test_residents_that_nobody_released_make_way():
    old, used = Resident(object), Resident(object)
    before = old.get(), used.get()
    for _ in range(MOST_RESIDENTS):
        Resident(object).get()
        used.get()
    assert old.get() is not before[0] and used.get() is before[1]


@pytest.mark.parametrize("path", ["phrase", "chart"])
def test_a_remote_engine_decodes_like_a_local_one(remote, trained_system, path, monkeypatch):
    monkeypatch.chdir(trained_system)
    arguments = ["-f", os.path.relpath(SystemFolder(trained_system).ini(path))]
    lines = [line.lower().replace(".", " .") for line in LINES]
    near, far = (open_engine(arguments, None, 1, True, workers) for workers in (None, remote))
    for weights in (None, {"WordPenalty0": [-3.0]}):
        engines = [engine.with_weights(weights) if weights else engine for engine in (near, far)]
        for here, there in zip(*(engine.decode_many(lines, 5, True) for engine in engines), strict=True):
            assert (here.texts, here.scores) == (there.texts, there.scores)
            assert np.array_equal(here.features, there.features)
        assert list(here.derivations) == list(there.derivations)
        engines[1].close()
    results = far.decode_many([*lines, "a\udcffb"])
    assert len(list(islice(results, len(lines)))) == len(lines)
    with pytest.raises(UserError, match=f"line {len(lines) + 1}"):
        next(results)


def test_a_real_moses_decodes_on_the_workers(remote, moses_bin):
    arguments = ["-f", str(Path(__file__).parents[1] / "configs" / "toy" / "moses.ini")]
    with closing(open_engine(arguments, moses_bin / "moses", 1, workers=remote)) as engine:
        assert engine.decode("la casa").texts == open_engine(arguments).decode("la casa").texts


def test_bad_lines_keep_their_numbers(workers, trained_system):
    lines, errors = [*LINES, "a\udcffb", LINES[0]], []
    translations = list(translate_on(workers, trained_system, lines, on_bad_line=errors.append))
    assert [error.line for error in errors] == [len(LINES) + 1]
    assert [translation.text for translation in translations[-2:]] == ["", translations[0].text]
    with pytest.raises(UserError, match=f"line {len(LINES) + 1}"):
        list(translate_on(workers, trained_system, lines))


def test_a_document_stays_in_one_batch():
    docs = ["a"] * (BATCH_LINES - 1) + ["b"] * 5 + ["c"] * 2
    assert [batch.docs for batch in _batches(docs, docs)] == [docs[:-2], docs[-2:]]
    with pytest.raises(UserError, match="fewer document ids"):
        list(_batches(docs, docs[1:]))
    with pytest.raises(UserError, match="more document ids"):
        list(_batches(docs[1:], docs))


def test_workers_get_absolute_paths(monkeypatch):
    loads = []
    monkeypatch.setattr("semdecode.runs.remote.Resident", loads.append)
    cluster = SimpleNamespace(scheduler="elsewhere", map=map, release=id)
    assert list(translate_on(cluster, "es-en", [], parser="models")) == []
    assert (loads[0].args, loads[0].keywords["parser"]) == ((Path.cwd() / "es-en",), Path.cwd() / "models")


def test_killing_a_worker_midway_changes_nothing(cluster, remote, trained_system):
    [victim] = cluster.add_workers(1)
    lines = LINES * 30
    results = translate_on(remote, trained_system, lines)
    found = list(islice(results, len(lines) // 3))
    victim.kill()
    assert [*found, *results] == list(semdecode.load(trained_system).translate_many(lines))


def test_a_worker_of_another_version_is_refused(remote, monkeypatch):
    monkeypatch.setattr(semdecode, "__version__", "0.0.1")
    with pytest.raises(UserError, match=r"install 0\.0\.1 there"):
        list(remote.map(str, [1]))


def test_a_cluster_without_workers_and_then_without_a_scheduler(tmp_path, monkeypatch):
    pytest.importorskip("distributed")
    for name, seconds in {"POLL_SECONDS": 0.1, "MOST_SECONDS_WITHOUT_WORKERS": 0.2, "CONNECT_SECONDS": 2}.items():
        monkeypatch.setattr(f"semdecode.cluster.{name}", seconds)
    with closing(LocalCluster(tmp_path)) as empty, Workers(1, empty.address) as workers:
        with pytest.raises(UserError, match="start one with: dask worker"):
            list(workers.map(str, [1]))
        empty.close()
        with pytest.raises(UserError, match="lost the Dask scheduler"):
            list(workers.map(str, [1]))


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("semdecode.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{unused.getsockname()[1]}", "nonsense://127.0.0.1", ""):
            with pytest.raises(UserError, match="give the address that `dask scheduler` prints"):
                Workers(1, address)


def test_without_dask_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "semdecode.cluster", raising=False)
    monkeypatch.delattr(semdecode, "cluster", raising=False)
    with pytest.raises(UserError, match=r"semdecode\[cluster\]"):
        Workers(1, "")

import gzip
import json
import os
import select
import sys
from pathlib import Path

import pytest

from moses_wrappers.config import read_config
from moses_wrappers.errors import UserError
from moses_wrappers.scripts import MertMosesOptions, TrainModelOptions, mert_moses, train_model

RECORDER = """
Path("arguments").write_text(json.dumps(sys.argv[1:]))
Path("model/moses.ini" if "train" in Path(sys.argv[0]).name else "moses.ini").touch()
"""
INI = "[feature]\nPhraseDictionaryMemory num-features=1 path=table\n[weight]\nPhraseDictionaryMemory0= 1\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("scripts/training").mkdir(parents=True)
    stand_in(RECORDER)
    Path("my text; ñ.gz").write_bytes(gzip.compress("\ufeffla casa\r\nel gato".encode()))
    for name, text in {"en": "the house\nthe cat\n", "links": "0-0\n1-1\n", "lm": "", "table": "", "ini": INI}.items():
        Path(name).write_text(text)


def stand_in(code):
    for name in ("train-model.perl", "mert-moses.pl"):
        script = Path("scripts/training", name)
        script.write_text(f"#!{sys.executable}\nimport json, subprocess, sys\nfrom pathlib import Path\n{code}")
        script.chmod(0o755)


def train(folder="work", scripts="scripts", **changes):
    paths = {"source": Path("my text; ñ.gz"), "target": Path("en"), "lm": Path("lm"), "alignment": Path("links")}
    return train_model(Path(scripts), Path(folder), **paths | changes)


def tune(**changes):
    paths = {"decoder": Path(sys.executable), "ini": Path("ini"), "source": Path("my text; ñ.gz")}
    return mert_moses(Path("scripts"), Path("work"), **paths | {"references": [Path("en")]} | changes)


def arguments():
    return json.loads(Path("work/arguments").read_text())


def test_training_gets_clean_texts_and_its_options(tmp_path):
    ini = train(options=TrainModelOptions(lm_order=3, hierarchical=True, good_turing=True, max_phrase_length=4))
    assert ini == tmp_path / "work/model/moses.ini"
    assert Path("work/corpus.source").read_bytes() == b"la casa\nel gato\n"
    assert Path("work/aligned.grow-diag-final-and").read_text() == "0-0\n1-1\n"
    given = " ".join(arguments())
    for part in (f"-lm 0:3:{tmp_path}/lm:8", "-hierarchical", "--GoodTuring", "-max-phrase-length 4", "-first-step 4"):
        assert part in given
    assert "-reordering" not in given


def test_training_without_links_uses_the_aligner(tmp_path):
    train(alignment=None, options=TrainModelOptions(aligner_folder=Path("scripts"), mgiza=True, cores=3))
    assert " ".join(arguments()).endswith(f"-external-bin-dir {tmp_path}/scripts -mgiza -mgiza-cpus 3")


def test_tuning_gets_numbered_references_and_an_ini_with_absolute_paths(tmp_path):
    options = MertMosesOptions(optimizer="mira", rounds=3, decoder_flags=["-threads", "2"])
    assert tune(references=[Path("en"), Path("links")], options=options) == tmp_path / "work/moses.ini"
    source, references, decoder, ini, *flags = arguments()
    assert Path(source).read_text() == "la casa\nel gato\n"
    assert [Path(references + number).read_text() for number in "01"] == ["the house\nthe cat\n", "0-0\n1-1\n"]
    assert decoder == sys.executable
    assert f"path={tmp_path}/table\n" in Path(ini).read_text()
    assert {"--batch-mira", "--decoder-flags=-threads 2"} <= set(flags)
    assert flags[flags.index("--maximum-iterations") + 1] == "3"


def test_confusion_networks_are_not_counted_or_filtered_as_text():
    Path("ini").write_text(f"[inputtype]\n1\n{INI}")
    Path("networks").write_text("la 1\ncasa 1\n\ngato 1\n\n")
    tune(source=Path("networks"))
    assert "--inputtype 1 --no-filter-phrase-table" in " ".join(arguments())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train(folder="my work"), "shell unquoted"),
        (lambda: tune(options=MertMosesOptions(decoder_flags=["-s", "$N"])), "shell unquoted"),
        (lambda: train(folder="scripts"), "already exists"),
        (lambda: train(scripts="nowhere"), "train-model.perl: not an executable"),
        (lambda: train(lm=Path("missing")), "missing: does not exist"),
        (lambda: train(alignment=None), "needs word links"),
        (lambda: train(target=Path("ini")), "same number of lines"),
        (lambda: tune(references=[Path("missing")]), "missing: cannot be read"),
        (lambda: tune(references=[]), "at least one file"),
        (lambda: tune(decoder=Path("en")), "en: not an executable"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(call, message):
    before = sorted(Path().rglob("*"))
    with pytest.raises(UserError, match=message):
        call()
    assert sorted(Path().rglob("*")) == before


@pytest.mark.parametrize("call", [train, tune])
@pytest.mark.parametrize(("status", "message"), [(3, "failed with status 3"), (0, "wrote no")])
def test_a_failure_is_reported_with_the_last_words(call, status, message):
    stand_in(f"print('ERROR: no luck', file=sys.stderr); sys.exit({status})")
    with pytest.raises(UserError, match=f"{message}.*ERROR: no luck.*work/log"):
        call()


def test_what_a_script_started_ends_with_it():
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        stand_in("subprocess.Popen(['sleep', '600'], stdout=open('../pipe', 'w')); sys.exit(1)")
        with pytest.raises(UserError):
            train()
        assert select.select([pipe], [], [], 60)[0], "the sleeper still holds the pipe"


@pytest.fixture
def trained(moses_bin, shared):
    recorded = shared / "moses-goldens/training"
    return train_model(
        moses_bin.parent / "scripts",
        Path("trained"),
        source=recorded / "corpus.es",
        target=recorded / "corpus.en",
        lm=recorded / "lm/lm5.probing",
        alignment=recorded / "alignments/aligned.grow-diag-final-and",
        options=TrainModelOptions(good_turing=True, cores=1),
    )


def test_the_real_training_script_gives_the_recorded_table(trained, shared):
    tables = trained.parent / "phrase-table.gz", shared / "moses-goldens/training/phrase-table.good-turing.gz"
    ours, recorded = (gzip.decompress(table.read_bytes()) for table in tables)
    assert ours == recorded


@pytest.mark.parametrize("optimizer", ["mert", "mira"])
def test_the_real_tuning_script_runs_semdecode(trained, moses_bin, shared, optimizer):
    if not all((moses_bin / name).exists() for name in ("mert", "extractor", "kbmira", "pro", "evaluator")):
        pytest.skip("MOSES_BIN lacks some of the programs that mert-moses.pl demands")
    tuned = mert_moses(
        moses_bin.parent / "scripts",
        Path("tuned"),
        decoder=Path(sys.executable).with_name("semdecode"),
        ini=trained,
        source=shared / "moses-goldens/mert/source",
        references=[shared / "moses-goldens/mert/reference"] * 2,
        options=MertMosesOptions(optimizer=optimizer, rounds=2, nbest_size=20, mert_folder=moses_bin),
    )
    before, after = (read_config(["-f", str(ini)]) for ini in (trained, tuned))
    assert after.model == before.model
    assert after.weights != before.weights

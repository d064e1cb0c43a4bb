import contextlib
import gzip
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.config import read_config
from moses_wrappers.errors import UnsupportedError, UserError
from moses_wrappers.ini_writer import format_ini, ini_with_weights
from moses_wrappers.model import DecodingPath
from moses_wrappers.weights import read_shown_weights, show_weights
from tests.toy_model import INI, write_model

OLD_INI = """\
[ttable-file]
0 0 0 2 table
[ttable-limit]
7
[lmodel-file]
8 0 2 lm.arpa
[weight-d]
0.3
[weight-l]
0.5
[weight-t]
1
0.25
[weight-w]
-0.5
"""
REORDERING = "LexicalReordering input-factor=0 output-factor=0 path=table type="


@pytest.fixture
def read(tmp_path):
    return lambda *flags, ini=INI: read_config(["-f", str(write_model(tmp_path, ini)), *flags])


def test_features_come_in_nbest_order_with_their_weights(read):
    config = read()
    assert show_weights(config.model.features, config.weights) == (
        "Distortion0= 0.300000\nLM= 0.500000\nUnknownWordPenalty0 UNTUNEABLE\nWordPenalty0= -0.500000\n"
        "TM= 1.000000 0.250000\n"
    )


@pytest.mark.parametrize(
    ("flags", "stack"),
    [("", 200), ("--stack 5", 5), ("-s 5 -s 6", 5), ("-s 5 -stack 6", 5), ("-stack 6 -s 5", 5), ("-s 0 -dl -1", 0)],
)
def test_flag_precedence(read, flags, stack):
    assert read(*flags.split()).search.stack == stack


def test_flags_override_line_by_line(read):
    ini = INI + "[mapping]\nT 0\n1 T 0\n[max-chart-span]\n20\n1000\n[dpb]\n3\n[v]\n0\n"
    assert read("-max-chart-span", "5", ini=ini).model.paths == (
        DecodingPath((0, 0), 0, 5),
        DecodingPath((0,), 0, 1000),
    )


def test_weight_flags(read):
    flags = ["-weight-overwrite", "TM= x -1e-05", "-feature-add", "PhrasePenalty", "WordPenalty name=W"]
    weights = read(*flags, "-weight-add", "LM= 9", "W= 2").weights
    assert [weights[name] for name in ("TM", "LM", "W", "PhrasePenalty0")] == [(1, -1e-05), (0.5,), (2,), (1,)]


def test_old_format(read):
    config = read("-lm", "0.4", ini=OLD_INI)
    assert list(config.weights.values()) == [(0.4,), (0.3,), (-0.5,), (1,), (1, 0.25)]
    assert config.model.features[-1].table_limit == 7
    assert read("-search-algorithm", "3", ini=OLD_INI).weights["KENLM0"] == pytest.approx([0.5 / math.log(10)])


@pytest.mark.parametrize(
    "save", [lambda data: data.replace(b"\n", b" \r\n"), lambda data: b"\xef\xbb\xbf" + data.rstrip(), gzip.compress]
)
def test_ini_as_users_save_it(read, tmp_path, save):
    clean = read()
    (tmp_path / "moses.ini").write_bytes(save(INI.encode()))
    assert read_config(["-f", str(tmp_path / "moses.ini")]) == clean


def test_working_directory_comes_before_the_folder_of_the_ini(tmp_path, monkeypatch):
    ini = write_model(tmp_path / "año 1")
    (tmp_path / "table.gz").touch()
    monkeypatch.chdir(tmp_path)
    features = read_config(["-f", str(ini)]).model.features
    assert (features[1].path, features[4].path) == (ini.parent / "lm.arpa", tmp_path / "table.gz")


@pytest.mark.parametrize(
    ("old", "new", "error", "message"),
    [
        ("PhraseDictionaryMemory", "PhraseDictionaryCompact", UnsupportedError, ":12: .*compact.*--moses"),
        ("KENLM", "SRILM", UnsupportedError, ":14: .*SRILM KENLM"),
        ("Distortion\n", "OpSequenceModel path=x\n", UnsupportedError, ":13: .*operation sequence"),
        ("output-factor=0", "output-factor=0,1", UnsupportedError, ":12: .*factor"),
        ("0 T 0", "0 G 0", UnsupportedError, ":5: .*generation"),
        ("LM= 0.5", "TM_rare= 1", UnsupportedError, ":21: .*sparse"),
        ("LM= 0.5", "LM0= 1", UserError, ":21: .*LM0"),
        ("LM= 0.5", "LM= 1 2", UserError, ":21: LM needs 1 weights"),
        ("LM= 0.5", "LM= nan", UserError, ":21: expected a number"),
        ("order=2", "colour=2", UserError, ":14: KENLM has no key colour"),
        ("path=table", "path=absent", UserError, ":12: there is no file absent"),
        ("0 T 0", "0 T 1", UserError, ":5: there is no phrase table 1"),
        ("[distortion-limit]", "[distorton-limit]", UserError, r":6: .*did you mean \[distortion-limit\]"),
        ("[distortion-limit]", "[ttable-limit]", UserError, ":6: .*old ini format"),
        ("Distortion\n", REORDERING + "wbe-fe\n", UserError, ":13: type= needs one of msd"),
    ],
)
def test_bad_ini_is_named_with_its_line(read, old, new, error, message):
    with pytest.raises(UserError, match=r"moses\.ini" + message) as raised:
        read(ini=INI.replace(old, new))
    assert raised.type is error


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-ttl 5", "no option -ttl"),
        ("-osg graph", "-output-search-graph.*--moses"),
        ("-s many", "-stack: expected a whole number"),
        ("-s", "-stack needs a value"),
        ("-n-best-list f 100001", "from 1 to 100000"),
        ("-inputtype 2", "InputFeature"),
    ],
)
def test_bad_flag_is_named(read, flags, message):
    with pytest.raises(UserError, match=message):
        read(*flags.split())


def test_binary_table_is_found_by_its_suffix(read, tmp_path):
    (tmp_path / "table.minlexr").touch()
    with pytest.raises(UnsupportedError, match=r"table\.minlexr"):
        read("-feature-add", REORDERING + "msd-fe")


def test_fresh_ini_reads_back(read):
    features = [
        REORDERING + "hier-mslr-bidirectional-fe-collapseff tuneable-components=1,0",
        "LexicalReordering input-factor=0 path=table type=leftright-forward-f default-scores=1,1",
        "KENLM path=lm.arpa oov-feature=1 tuneable=false",
        "InputFeature num-features=3 num-input-features=2 real-word-count=1",
    ]
    config = read("-feature-add", *features, "-search-algorithm", "1", "-du", "-b", "0.5", "-dpb", "2")
    assert read(ini=format_ini(config.model, config.weights, config.search)) == config


@pytest.mark.parametrize("ini", [INI, OLD_INI])
def test_new_weights_change_nothing_else(read, tmp_path, ini):
    config = read(ini=ini)
    (tmp_path / "elsewhere").mkdir()
    tuned = tmp_path / "elsewhere" / "tuned.ini"
    tuned.write_text(ini_with_weights(tmp_path / "moses.ini", {"Distortion0": [1 / 3]}, absolute_paths=True))
    assert read_config(["-f", str(tuned)]) == replace(config, weights={**config.weights, "Distortion0": (1 / 3,)})


def test_shown_weights_are_read_back():
    features, weights = read_shown_weights("log\nA= 0.5 UNTUNEABLECOMPONENT\nB UNTUNEABLE\n", {}, "moses")
    assert [(feature.name, feature.tuneable) for feature in features] == [("A", (True, False)), ("B", (False,))]
    assert weights == {"A": (0.5, 1), "B": (1,)}


@given(
    st.sampled_from([INI, OLD_INI]), st.integers(0, len(INI)), st.integers(0, 9), st.text("[]=# \n-0,.xT", max_size=4)
)
def test_damaged_ini_gives_no_other_exception(tmp_path_factory, ini, at, length, inserted):
    path = write_model(tmp_path_factory.getbasetemp() / "damaged model", ini[:at] + inserted + ini[at + length :])
    with contextlib.suppress(UserError):
        config = read_config(["-f", str(path)])
        assert [len(config.weights[f.name]) for f in config.model.features] == [f.size for f in config.model.features]


def test_a_path_that_no_file_can_have_is_missing(tmp_path):
    ini = write_model(tmp_path, INI.replace("path=table", "path=" + "9" * 5000))
    with pytest.raises(UserError, match=r"moses.ini:12: there is no file 999"):
        read_config(["-f", str(ini)])


def test_bare_carriage_returns_are_named(tmp_path):
    with pytest.raises(UserError, match="bare carriage return"):
        read_config(["-f", str(write_model(tmp_path, INI.replace("\n", "\r")))])

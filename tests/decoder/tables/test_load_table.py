import json
import math
import random
import re
from functools import reduce

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba import njit

from moses_wrappers.errors import UnsupportedError, UserError
from semdecode.decoder.tables import indexing
from semdecode.decoder.tables.conversion import convert_table
from semdecode.decoder.tables.index import ABSENT, find_run
from semdecode.decoder.tables.load import load_table
from semdecode.decoder.tables.table import PREFIX_ONLY
from semdecode.kernels.hashing import EMPTY_KEY, extend_key, hash_word
from semdecode.storage.arrays import save_array
from semdecode.storage.atomic import write_lines

_extend = njit(lambda key, word: extend_key(key, hash_word(word, 0, len(word))))
_find = njit(lambda index, key: find_run(index, len(index) // 2, key))


def first_run(table, source):
    words = [np.frombuffer(word.encode(), np.uint8) for word in source.split()]
    return _find(table.index.reshape(-1), reduce(_extend, words, EMPTY_KEY))


def look_up(table, source):
    """The target, alignment and scores of each row, as the decoder would find them."""
    rows, run = [], first_run(table, source)
    while run >= 0:
        for row in range(*table.run_rows[run : run + 2]):
            words = table.target_words[slice(*table.target_offsets[row : row + 2])]
            alignment = table.alignment_vocabulary[table.alignments[row]] if len(table.alignments) else None
            rows.append((" ".join(table.target_vocabulary[word] for word in words), alignment, *table.scores[row]))
        run = table.next_run[run]
    return rows


def ln(probability):
    return pytest.approx(math.log(probability), rel=1e-6)


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "table"

    def load(text, columns=1, kind="phrases", **settings):
        path.write_bytes(text.encode())
        return load_table(path, columns, kind, **settings)

    return load


def test_every_shape_of_line_that_moses_reads(load):
    table = load(
        "\ufeffla casa ||| the house ||| 0.5 2.718 ||| 0-0  01-1 0-0 ||| 2 2 1 ||| ||| {{Tree x}}\r\n"
        "\n"
        " ||| skipped ||| 1 1\n"
        "el|||the|||0 1e-60\n"
        "la\tcasa  |||  ||| 1 1 |||\n"
        "de [X][X] [X] ||| [X][X] [X] ||| 1 1 ||| 1-0",
        columns=2,
    )
    assert look_up(table, "la casa") == [("the house", "0-0 1-1", ln(0.5), ln(2.718)), ("", "", 0, 0)]
    assert look_up(table, "el") == [("the", "", -100, -100)]
    assert look_up(table, "de [X][X] [X]") == [("[X][X] [X]", "1-0", 0, 0)]
    assert (first_run(table, "la"), first_run(table, "casa")) == (PREFIX_ONLY, ABSENT)
    assert len(table.scores) == 4


def test_reordering_tables_and_an_empty_table(load):
    assert look_up(load("a ||| b|c ||| 0.25 1\n", 2, "reordering"), "a") == [("b|c", None, ln(0.25), 0)]
    assert look_up(load("a b ||| 0.25 1\n", 2, "source-reordering"), "a b") == [("", None, ln(0.25), 0)]
    assert first_run(load(""), "a") == ABSENT


def test_only_the_first_factor_counts(load):
    text = "casa|N ||| house|N ||| 1\ncasa|V ||| weds ||| 1\n"
    assert [row[0] for row in look_up(load(text), "casa")] == ["house", "weds"]
    assert [row[0] for row in look_up(load(text, factor_delimiter="#"), "casa|N")] == ["house|N"]


@pytest.mark.parametrize(("is_sorted", "memory"), [(True, 1 << 26), (False, 1 << 26), (False, 1)])
def test_a_large_table_in_any_order(tmp_path, monkeypatch, is_sorted, memory):
    monkeypatch.setattr(indexing, "_MEMORY", memory)
    monkeypatch.setattr(indexing, "_RUNS_PER_BLOCK", 500)
    draw = random.Random(memory)
    sources = [" ".join(draw.choices("abcdefghijkl", k=draw.randint(2, 3))) for _ in range(40_000)]
    sources = sorted(sources) if is_sorted else sources
    write_lines(tmp_path / "t.gz", (f"{source} ||| the-row-number-is-{n} ||| 1" for n, source in enumerate(sources)))
    table = load_table(tmp_path / "t.gz", 1, "phrases")
    expected = {}
    for n, source in enumerate(sources):
        expected.setdefault(source, []).append(f"the-row-number-is-{n}")
    assert {source: [row[0] for row in look_up(table, source)] for source in expected} == expected
    assert {first_run(table, word) for word in "abcdefghijkl"} == {PREFIX_ONLY}
    assert not is_sorted or len(table.next_run) == len(expected)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ||| b", "expected 'source ||| target ||| scores'"),
        ("a ||| b ||| ", "0 scores, but the configuration declares num-features=1"),
        ("a ||| b ||| 1 1 1", "3 scores, but"),
        ("a ||| b ||| nan", "'nan' is not a probability"),
        ("a ||| b ||| inf", "'inf' is not a probability"),
        ("a ||| b ||| -0.5", "'-0.5' is not a probability"),
        ("a ||| b ||| 0,5", "'0,5' is not a probability"),
        ("a ||| b ||| 1 ||| 1-0", "the alignment '1-0' does not fit 1 source and 1 target words"),
        ("a ||| ||| 1 ||| 0-0", "the alignment '0-0' does not fit 1 source and 0 target words"),
        ("a [X] ||| b [X] ||| 1 ||| 0-1", "the alignment '0-1' does not fit"),
        ("a ||| b ||| 1 ||| 0-0 0-", "the alignment '0-0 0-' does not fit"),
        ("a ||| b ||| 1 ||| 0-99999999999999999999", "the alignment '0-9"),
    ],
)
def test_a_bad_line_is_named(load, line, message):
    with pytest.raises(UserError, match=re.escape(f"table:3: {message}")):
        load(f"a ||| b ||| 1\n\n{line}\n")


def test_sparse_features_need_the_real_moses(load):
    with pytest.raises(UnsupportedError, match=r"table:1: .*sparse features"):
        load("a ||| b ||| 1 ||| 0-0 ||| 1 1 1 ||| name 2\n")


@given(st.lists(st.sampled_from(["|||", "|", " ", "\n", "a", "[X]", "1", "0-0", "1-2", "a|||b|||1|||", "\0", "ñ"])))
def test_any_text_gives_a_sound_table_or_a_message(load, pieces):
    try:
        table = load("".join(pieces))
    except UserError as error:
        assert error.line >= 1
    else:
        assert np.all(np.diff(table.source_offsets) > 0)
        assert np.all(table.target_words < len(table.target_vocabulary))
        for row, length in enumerate(np.diff(table.target_offsets)):
            points = table.alignment_vocabulary[table.alignments[row]].split()
            assert all(int(point.split("-")[1]) < length for point in points)


def test_a_stored_table_is_mapped_only_if_it_is_what_was_asked_for(tmp_path):
    write_lines(tmp_path / "text", ["a ||| b ||| 1"])
    (folder := tmp_path / "stored").mkdir()

    def assert_refused(message, columns=1, kind="phrases"):
        with pytest.raises(UserError, match=message):
            load_table(folder, columns, kind)

    assert_refused("no readable table.json")
    convert_table(tmp_path / "text", folder, 1, "phrases", "|")
    assert look_up(load_table(folder, 1, "phrases"), "a") == [("b", "", 0)]
    assert_refused("num-features=4", columns=4)
    assert_refused("not 'reordering'", kind="reordering")
    save_array(folder, "target_words", np.zeros(0, np.int32))
    assert_refused("do not belong together")
    (folder / "table.json").write_text(json.dumps({"version": 99, "kind": "phrases"}))
    assert_refused("table format 99")

"""Our tables against those that Moses's train-model.perl made from the same alignment."""

import numpy as np
import pytest

from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.stored import map_counts, map_table, stored_kind
from semdecode.storage.sorting import Resources
from semdecode.text.corpus import read_corpus
from semdecode.text.lines import read_lines
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.phrase_tables import PHRASE_TABLE, REORDERING_TABLE, train_phrase_tables
from semdecode.training.reordering import ReorderingModel
from semdecode.training.word_tables import count_word_tables


@pytest.fixture(scope="module")
def goldens(shared):
    return shared / "moses-goldens"


@pytest.fixture(scope="module")
def bitext(goldens):
    source, target = (read_corpus(goldens / "training" / f"corpus.{side}") for side in ("es", "en"))
    links = read_alignments(goldens / "training/alignments/aligned.grow-diag-final-and", source, target)
    return Bitext(source, target, links)


def assert_same_table(folder, golden, is_filtered=False, has_fractions=False):
    """Every byte is the same, but for the last digit of scores. Moses rounds fractional counts before it adds them."""
    kind, text = stored_kind(folder), folder.with_suffix(".gz")
    export_table(map_table(folder), kind, text, map_counts(folder))
    ours, theirs = ([line.rstrip().split(" ||| ") for line in read_lines(path)] for path in (text, golden))
    if is_filtered:
        sources = {row[0] for row in theirs}
        ours = [row for row in ours if row[0] in sources]
    for field in (4, 2) if has_fractions else (1 if kind == "source-reordering" else 2,):
        numbers = [np.array([row.pop(field).split() for row in rows], float) for rows in (ours, theirs)]
        np.testing.assert_allclose(*numbers, rtol=3e-5 if has_fractions else 1.1e-5)
    assert [pair for pair in zip(ours, theirs, strict=True) if pair[0] != pair[1]][:3] == []


def test_word_tables(goldens, bitext, tmp_path):
    tables = count_word_tables(bitext, Resources(tmp_path, 1 << 20))
    spellings = [*bitext.source.vocabulary, "NULL"], [*bitext.target.vocabulary, "NULL"]
    for side, name in enumerate(("lex.e2f", "lex.f2e")):
        rows = zip(tables.words[:, side], tables.words[:, 1 - side], tables.probabilities[:, side], strict=True)
        lines = [f"{spellings[side][word]} {spellings[1 - side][given]} {p:.7f}" for word, given, p in rows]
        assert sorted(lines) == sorted(read_lines(goldens / "training" / name))


@pytest.mark.parametrize("name", ["phrase-table.gz", "phrase-table.good-turing.gz"])
def test_phrase_table(goldens, bitext, tmp_path, name):
    train_phrase_tables(bitext, tmp_path, good_turing="turing" in name, reordering=None)
    assert_same_table(tmp_path / PHRASE_TABLE, goldens / "training" / name)


@pytest.mark.parametrize(
    "name",
    [
        "wbe-msd-bidirectional-fe",
        "wbe-mslr-bidirectional-fe",
        "wbe-monotonicity-bidirectional-fe",
        "wbe-leftright-bidirectional-fe",
        "wbe-msd-backward-fe",
        "wbe-msd-forward-fe",
        "wbe-msd-bidirectional-f",
        "phrase-msd-bidirectional-fe",
        "hier-msd-bidirectional-fe",
        "hier-mslr-bidirectional-fe",
    ],
)
def test_reordering_table(goldens, bitext, tmp_path, name):
    train_phrase_tables(bitext, tmp_path, reordering=ReorderingModel.parse(name))
    trained = goldens / "training" / f"reordering-table.{name}.gz"
    golden = trained if trained.exists() else goldens / "decoding/models" / trained.name
    assert_same_table(tmp_path / REORDERING_TABLE, golden, is_filtered=golden != trained)

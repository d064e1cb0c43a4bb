"""A genre's scores, against tables that are trained on each cluster alone."""

import gzip
import math

import numpy as np
import pytest

from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.stored import map_counts, map_table, stored_kind
from semdecode.decoder.tables.table import STEP
from semdecode.genres.relevance import STRENGTH
from semdecode.genres.row_counts import phrase_finder, rule_finder
from semdecode.genres.tables import TableAdapter
from semdecode.storage.sorting import Resources
from semdecode.text.corpus import corpus_from_lines
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.phrase_tables import PHRASE_TABLE, REORDERING_TABLE, train_phrase_tables
from semdecode.training.reordering import ReorderingModel
from semdecode.training.rules.model import RULE_TABLE
from semdecode.training.rules.table import DEFAULT_LIMITS, train_rule_table

PAIRS = [("el banco viejo", "the bank old", "0-0 1-1 2-2")] * 5 + [("el río", "the river", "0-0 1-1")]
PAIRS += [("el banco viejo", "the old bench", "0-0 1-2 2-1")] * 3 + [("el banco", "that bank", "0-0 1-1")]
CLUSTERS = np.array([0] * 6 + [1] * 4)
RELEVANCE = np.array([[1, 0.25, 1], [0.1, 1, 1]], np.float32)
MODEL = ReorderingModel()


@pytest.fixture
def bitext(tmp_path):
    source, target, links = zip(*PAIRS, strict=True)
    (tmp_path / "links").write_text("\n".join(links))
    sides = corpus_from_lines(source), corpus_from_lines(target)
    return Bitext(*sides, read_alignments(tmp_path / "links", *sides))


def adapter(bitext, parts):
    for name in ("general", "genres"):
        (parts / name).mkdir()
    return TableAdapter(bitext, CLUSTERS, RELEVANCE, parts / "genres", Resources(parts, 1 << 26, 2))


def rows(table):
    """By pair: the logs of its scores, and any counts."""
    export_table(map_table(table), stored_kind(table), text := table.parent / "text.gz", map_counts(table))
    fields = [line.split(" ||| ") for line in gzip.decompress(text.read_bytes()).decode().splitlines()]
    return {(f, e): (np.log(np.array(scores.split(), float)), rest[1:2]) for f, e, scores, *rest in fields}


def test_phrase_scores_are_smoothed_weighted_counts(bitext, tmp_path):
    adapting = adapter(bitext, tmp_path)
    train_phrase_tables(bitext, tmp_path / "general", max_length=3)
    found = adapting.adapt_translations(tmp_path / "general" / PHRASE_TABLE, phrase_finder(3, MODEL.family))
    adapting.adapt_reordering(tmp_path / "general" / REORDERING_TABLE, MODEL, found)
    own = []
    for cluster in (0, 1):
        (tmp_path / str(cluster)).mkdir()
        train_phrase_tables(bitext.select(cluster == CLUSTERS), tmp_path / str(cluster), max_length=3)
        own.append(
            {pair: float(row[1][0].split()[2]) for pair, row in rows(tmp_path / str(cluster) / PHRASE_TABLE).items()}
        )
    general = rows(tmp_path / "general" / PHRASE_TABLE)
    for genre in (0, 1):
        counts = {pair: sum(RELEVANCE[at, genre] * own[at].get(pair, 0) for at in (0, 1)) for pair in general}
        for pair, (scores, _) in rows(tmp_path / "genres" / str(genre) / PHRASE_TABLE).items():
            assert scores[:4] == pytest.approx(general[pair][0])
            for column, given in ((0, 1), (2, 0)):
                total = sum(count for other, count in counts.items() if other[given] == pair[given])
                expected = (counts[pair] + STRENGTH * math.exp(scores[column])) / (total + STRENGTH)
                assert scores[column] + scores[4 + column] == pytest.approx(math.log(expected), abs=STEP)
    money, garden = (
        rows(tmp_path / "genres" / genre / PHRASE_TABLE)["el banco viejo", "the old bench"][0] for genre in "01"
    )
    assert all(money[7:] < 0) and all(garden[7:] > 0)
    tables = [tmp_path / folder / REORDERING_TABLE for folder in ("genres/0", "general", "genres/1")]
    monotone = [rows(table)["viejo", "old"][0][0] for table in tables]
    assert monotone[0] > monotone[1] > monotone[2]
    for scores, _ in rows(tables[0]).values():
        assert np.exp(scores).sum() == pytest.approx(2, abs=2 * STEP)


def test_rules_with_gaps_are_adapted(bitext, tmp_path):
    adapting = adapter(bitext, tmp_path)
    train_rule_table(bitext, tmp_path / "general")
    adapting.adapt_translations(tmp_path / "general" / RULE_TABLE, rule_finder(DEFAULT_LIMITS))
    rule = "banco [X][X] [X]", "[X][X] bench [X]"
    money, garden = (rows(tmp_path / "genres" / genre / RULE_TABLE)[rule][0] for genre in "01")
    assert all(money[9:] < 0) and all(garden[9:] > 0)

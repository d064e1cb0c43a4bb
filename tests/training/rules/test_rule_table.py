"""Rule tables against a brute-force reading of the definitions, Moses's recorded table, and values worked by hand."""

import math
import subprocess
from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import pytest

from moses_wrappers.errors import UserError
from moses_wrappers.ini_writer import format_ini
from moses_wrappers.search_options import Algorithm, SearchOptions
from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.stored import map_table
from semdecode.text.corpus import corpus_from_lines, read_corpus
from semdecode.text.lines import read_lines
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.rules.extraction import RuleLimits
from semdecode.training.rules.model import GLUE_GRAMMAR, RULE_TABLE, STARTING_WEIGHTS, chart_model
from semdecode.training.rules.table import SMALLEST_PRUNED, train_rule_table
from tests.training.test_phrase_tables import TOY, bitext_of, lines_of, parsed, random_pairs, score_by_definition
from tests.training.test_phrase_tables_goldens import assert_same_table

GAP = "[X][X]"
POSSESSIVES = [
    ("el perro de mi madre", "my mother s dog", "0-3 1-3 2-2 3-0 4-1"),
    ("el gato de tu padre", "your father s cat", "0-3 1-3 2-2 3-0 4-1"),
]


def rules_of(pair, limits):
    """Yield each occurrence: the rule (sides, and links between gaps), all its links, and its share of a count."""
    *words, links = parsed(pair)
    spans = ([range(*ends) for ends in combinations(range(len(side) + 1), 2)] for side in words)
    pairs = [
        (f, e)
        for f, e in product(*spans)
        if max(len(f), len(e)) <= limits.max_span
        and any(s in f for s, _ in links)
        and all((s in f) == (t in e) for s, t in links)
    ]
    for whole in pairs:
        inner = [p for p in pairs if len(p[0]) >= limits.min_gap and all({*p[i]} <= {*whole[i]} for i in (0, 1))]
        rules = []
        for gaps in ((), *combinations(inner, 1), *combinations(inner, 2)):
            if len(gaps) == 2 and (gaps[0][0].stop >= gaps[1][0].start or {*gaps[0][1]} & {*gaps[1][1]}):
                continue
            kept = [[at for at in whole[i] if not any(at in gap[i][1:] for gap in gaps)] for i in (0, 1)]
            word_links = [link for link in links if link[0] in whole[0] and not any(link[0] in gap[0] for gap in gaps)]
            if word_links and len(kept[0]) <= limits.max_symbols:
                starts = [(f.start, e.start) for f, e in gaps]
                sides = [
                    tuple(GAP if any(at == start[i] for start in starts) else words[i][at] for at in kept[i])
                    for i in (0, 1)
                ]
                points = [(kept[0].index(s), kept[1].index(t)) for s, t in (*starts, *word_links)]
                rules.append(((*sides, tuple(points[: len(gaps)])), tuple(sorted(points))))
        yield from ((*rule, Fraction(1, len(rules))) for rule in rules)


def brute_force(pairs, limits, prune):
    variants, sentences = defaultdict(Counter), defaultdict(set)
    for number, pair in enumerate(pairs):
        for rule, points, count in rules_of(pair, limits):
            variants[rule][points] += count
            sentences[rule].add(number)
    return {
        (f"{' '.join(rule[0])} [X]", f"{' '.join(rule[1])} [X]", " ".join(sorted(alignment.split()))): scores
        for rule, (scores, alignment) in score_by_definition(pairs, variants, GAP).items()
        if not (prune and rule[2] and (len(sentences[rule]) == 1 or glue_can_add_a_gap(*rule)))
    }


def glue_can_add_a_gap(source, target, gaps):
    return len(source) > 2 and {(0, 0), (len(source) - 1, len(target) - 1)} & {*gaps}


def rows_of(folder):
    rows = [line.split(" ||| ") for line in lines_of(folder / RULE_TABLE)]
    return {(row[0], row[1], row[3]): [float(score) for score in row[2].split()] for row in rows}


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize(
    ("count", "longest", "limits"),
    [
        (300, 5, RuleLimits(4, 3, 1)),
        (40, 8, RuleLimits()),
        (40, 7, RuleLimits(7, 7, 1)),
        (16, 14, RuleLimits(12, 3, 2)),
    ],
)
def test_rules_and_scores_follow_the_definitions(tmp_path, count, longest, limits, prune):
    pairs = random_pairs(count, longest, ["a", "Z", "~"])  # on both sides of the brackets in byte order
    rules = train_rule_table(bitext_of(pairs), tmp_path, limits=limits, prune=prune, extra_scores=False)
    expected = brute_force(pairs, limits, prune)
    assert any(GAP in source for source, *_ in expected)
    assert rules == len(expected)
    assert rows_of(tmp_path) == expected
    sides = [" ||| ".join(line.split(" ||| ")[:2]).encode() for line in lines_of(tmp_path / RULE_TABLE)]
    assert sides == sorted(sides)


def test_the_recorded_table_of_moses(shared, tmp_path):
    goldens = shared / "moses-goldens/training/hiero"
    source, target = (read_corpus(goldens / f"corpus.{side}") for side in ("es", "en"))
    bitext = Bitext(source, target, read_alignments(goldens / "aligned.grow-diag-final-and", source, target))
    train_rule_table(bitext, tmp_path, limits=RuleLimits(), prune=False, extra_scores=False)
    assert_same_table(tmp_path / RULE_TABLE, goldens / "rule-table.gz", has_fractions=True)
    glue = lines_of(tmp_path / GLUE_GRAMMAR), read_lines(goldens / "glue-grammar")
    ours, theirs = ([line.split(" ||| ")[:4] for line in lines] for lines in glue)
    assert ours == theirs


def test_rules_that_differ_in_the_order_of_their_gaps_are_distinct(tmp_path):
    pairs = [("a de b", "A of B", "0-0 1-1 2-2"), ("c de d", "D of C", "0-2 1-1 2-0")]
    train_rule_table(bitext_of(pairs), tmp_path, extra_scores=False)
    rows, sides = rows_of(tmp_path), (f"{GAP} de {GAP} [X]", f"{GAP} of {GAP} [X]")
    assert rows[*sides, "0-0 1-1 2-2"] == rows[*sides, "0-2 1-1 2-0"] == [0.5, 1, 0.5, 1]


def test_the_extra_scores_follow_the_definitions(tmp_path):
    train_rule_table(bitext_of(random_pairs(300, 7)), tmp_path, prune=False)
    seen = set()
    for source, _, scores, alignment, counts, _ in (line.split(" ||| ") for line in lines_of(tmp_path / RULE_TABLE)):
        symbols, _, links = parsed((source.removesuffix("[X]"), "", alignment))
        moves = any(symbols[s] == GAP and (s - u) * (t - v) < 0 for (s, t), (u, v) in product(links, links))
        expected = float(counts.split()[2]) <= 1, moves, len(symbols) - len({s for s, _ in links})
        assert [math.log(float(score)) for score in scores.split()[4:]] == pytest.approx(
            [*map(int, expected)], abs=1e-5
        )
        seen.add(expected)
    assert seen >= {*product((0, 1), (0, 1), (0, 1))}


@pytest.mark.parametrize("good_turing", [False, True])
def test_pruning_changes_no_line_that_it_keeps(tmp_path, good_turing):
    bitext = bitext_of(random_pairs(400, 9))
    for prune in (False, True):
        train_rule_table(bitext, tmp_path / str(prune), prune=prune, good_turing=good_turing)
    every, kept = (set(lines_of(tmp_path / str(prune) / RULE_TABLE)) for prune in (False, True))
    assert len(kept) < len(every) / 2
    assert kept < every
    assert all(GAP in line for line in every - kept)


@pytest.mark.parametrize(("words", "is_pruned"), [(SMALLEST_PRUNED - 6, False), (SMALLEST_PRUNED - 5, True)])
def test_only_a_large_corpus_is_pruned_by_default(tmp_path, words, is_pruned):
    train_rule_table(bitext_of([POSSESSIVES[0], *[("a", "b", "0-0")] * words]), tmp_path)
    assert any(GAP in source for source, *_ in rows_of(tmp_path)) != is_pruned


def test_pruning_copes_with_no_repeated_rule_and_with_batches_that_have_none_at_all(tmp_path):
    pairs = [*[("a b", "c d", "")] * 1000, *TOY, ("", "", "")]
    assert train_rule_table(bitext_of(pairs), tmp_path, limits=RuleLimits(min_gap=2), prune=True) == 8


def test_memory_and_threads_change_no_byte(tmp_path):
    bitext = bitext_of(random_pairs(1500, 8))
    contents = []
    for memory, threads in [(1 << 30, 1), (1, 1), (1 << 22, 3)]:
        train_rule_table(bitext, folder := tmp_path / str(memory), prune=True, memory=memory, threads=threads)
        contents.append({path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")})
    assert contents[0]
    assert contents[0] == contents[1] == contents[2]


def test_bad_input_gives_a_message_and_leaves_nothing(tmp_path):
    for pairs, settings, message in [
        ([("a", "b", "")], {}, "no words are aligned"),
        ([], {}, "no words are aligned"),
        ([("a", "[sic]", "0-0")], {}, r"'\[sic\]' would be read as a rule's label"),
        (TOY, {"limits": RuleLimits(min_gap=0)}, "from 1 to 15"),
        (TOY, {"limits": RuleLimits(max_span=16)}, "from 1 to 15"),
    ]:
        with pytest.raises(UserError, match=message):
            train_rule_table(bitext_of(pairs), tmp_path, **settings)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("program", ["moses", "moses2"])
def test_moses_reorders_with_an_exported_and_filtered_model(moses_bin, shared, tmp_path, program):
    line = "el gato de mi madre"
    train_rule_table(bitext_of(POSSESSIVES), tmp_path / "stored", prune=True)
    for name in (RULE_TABLE, GLUE_GRAMMAR):
        table = map_table(tmp_path / "stored" / name)
        export_table(table, "phrases", tmp_path / name, only_for=corpus_from_lines([line]))
    model = chart_model(tmp_path, shared / "moses-goldens/training/lm/lm3.probing")
    ini = tmp_path / "moses.ini"
    ini.write_text(format_ini(model, STARTING_WEIGHTS | {"LM0": [0]}, SearchOptions(algorithm=Algorithm.CHART)))
    subprocess.run(
        [moses_bin / program, "-f", ini, "-n-best-list", tmp_path / "best", "100"],
        input=f"{line}\n".encode(),
        check=True,
    )
    assert "my mother s cat" in {entry.split("|||")[1].strip() for entry in read_lines(tmp_path / "best")}

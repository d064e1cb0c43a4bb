"""Trained tables against a brute-force reading of the definitions, and against values worked by hand."""

import io
import math
import random
from collections import Counter, defaultdict
from itertools import combinations, product

import pytest

from moses_wrappers.errors import UserError
from semdecode.decoder.tables.export import export_table
from semdecode.decoder.tables.load import load_table
from semdecode.decoder.tables.stored import map_counts, map_table, stored_kind
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.lines import read_lines
from semdecode.training.bitext import Bitext
from semdecode.training.link_files import read_alignments
from semdecode.training.phrase_tables import PHRASE_TABLE, REORDERING_TABLE, train_phrase_tables
from semdecode.training.reordering import ReorderingModel

TOY = [("la casa", "the house", "0-0 1-1"), ("el gato", "the cat", "0-0 1-1"), ("casa roja", "red house", "0-1 1-0")]
WORDS = ["a", "ab", "a\x01", "~", "ñ", "Z"]  # on both sides of the blank and the bars in byte order


def bitext_of(pairs):
    source, target = (corpus_from_lines(pair[side] for pair in pairs) for side in (0, 1))
    links = io.BytesIO("".join(f"{pair[2]}\n" for pair in pairs).encode())
    return Bitext(source, target, read_alignments(links, source, target))


def random_pairs(count, longest, words=WORDS):
    draw, pairs = random.Random(count), []
    for _ in range(count):
        source, target = (draw.choices(words, k=draw.randint(0, longest)) for _ in range(2))
        cells = product(range(len(source)), range(len(target)))
        links = [f"{s}-{t}" for s, t in cells if draw.random() < (0.6 if s == t else 0.4 / longest)]
        pairs.append((" ".join(source), " ".join(target), " ".join(links)))
    return pairs


def lines_of(folder):
    export_table(map_table(folder), stored_kind(folder), folder.with_suffix(".txt"), map_counts(folder))
    return list(read_lines(folder.with_suffix(".txt")))


def scores_of(folder):
    rows = (line.split(" ||| ") for line in lines_of(folder))
    return {(row[0], row[1]): [float(score) for score in row[2].split()] for row in rows}


def parsed(pair):
    return pair[0].split(), pair[1].split(), [tuple(map(int, link.split("-"))) for link in pair[2].split()]


def brute_force(pairs, max_length):
    """For each phrase pair: its four scores, and the alignment behind lex(e|f)."""
    variants = defaultdict(Counter)
    for f, e, links in map(parsed, pairs):
        for (a, b), (c, d) in product(combinations(range(len(f) + 1), 2), combinations(range(len(e) + 1), 2)):
            inside = tuple((s - a, t - c) for s, t in links if a <= s < b and c <= t < d)
            if inside and max(b - a, d - c) <= max_length and all((a <= s < b) == (c <= t < d) for s, t in links):
                variants[tuple(f[a:b]), tuple(e[c:d])][inside] += 1
    return {(" ".join(f), " ".join(e)): row for (f, e), row in score_by_definition(pairs, variants).items()}


def score_by_definition(pairs, variants, gap=None):
    """`variants` counts the alignments of each key, which starts with a source and a target."""
    word_counts, word_totals, totals = Counter({(gap, gap): 1} if gap else {}), Counter(), Counter()
    for f, e, links in map(parsed, pairs):
        word_counts.update((f[s], e[t]) for s, t in links)
        word_counts.update((word, None) for s, word in enumerate(f) if all(s != link[0] for link in links))
        word_counts.update((None, word) for t, word in enumerate(e) if all(t != link[1] for link in links))
    for side in (0, 1):
        for words, count in word_counts.items():
            word_totals[side, words[side]] += count
        for pair, counts in variants.items():
            totals[side, pair[side]] += counts.total()

    def lexical(pair, side):
        def lists(links):
            return [sorted(link[1 - side] for link in links if link[side] == at) for at in range(len(pair[side]))]

        def w(word, given):
            return round(word_counts[(given, word) if side else (word, given)] / word_totals[1 - side, given], 7)

        best = lists(max(variants[pair], key=lambda links: (variants[pair][links], lists(links))))
        givens = [[pair[1 - side][at] for at in linked] or [None] for linked in best]
        means = (sum(w(word, g) for g in given) / len(given) for word, given in zip(pair[side], givens, strict=True))
        return math.prod(means), " ".join(f"{s}-{t}" for t, linked in enumerate(best) for s in linked)

    table = {}
    for pair, counts in variants.items():
        (inverse, _), (direct, alignment) = lexical(pair, 0), lexical(pair, 1)
        scores = [counts.total() / totals[1, pair[1]], inverse, counts.total() / totals[0, pair[0]], direct]
        table[pair] = pytest.approx(list(map(float, scores)), rel=1e-5), alignment
    return table


@pytest.mark.parametrize(("count", "longest", "max_length"), [(1500, 4, 3), (50, 6, 1), (60, 9, 7), (12, 16, 30)])
def test_rows_and_scores_follow_the_definitions(tmp_path, count, longest, max_length):
    pairs = random_pairs(count, longest)
    rows = train_phrase_tables(bitext_of(pairs), tmp_path, max_length=max_length)
    lines, expected = lines_of(tmp_path / PHRASE_TABLE), brute_force(pairs, max_length)
    assert lines == sorted(lines, key=str.encode)
    assert rows == len(lines) == len(expected)
    for source, target, scores, alignment, *_ in (line.split(" ||| ") for line in lines):
        assert ([float(score) for score in scores.split()], alignment) == expected[source, target]


def test_three_sentence_pairs_are_enough(tmp_path):
    assert train_phrase_tables(bitext_of(TOY), tmp_path) == 8
    assert "la ||| the ||| 0.5 0.5 1 1 ||| 0-0 ||| 2 1 1 ||| |||" in lines_of(tmp_path / PHRASE_TABLE)
    phrases = load_table(tmp_path / PHRASE_TABLE, 4, "phrases")
    reordering = load_table(tmp_path / REORDERING_TABLE, 6, "reordering")
    assert reordering.target_words.tolist() == phrases.target_words.tolist()
    assert sorted(path.name for path in tmp_path.iterdir() if path.is_dir()) == [PHRASE_TABLE, REORDERING_TABLE]


def test_good_turing_discounts_both_probabilities(tmp_path):
    train_phrase_tables(bitext_of(TOY), tmp_path, good_turing=True)
    once = 2 * 1.1 / 7.1  # seven pairs occur once and one twice, which is discounted no more than that
    scores = scores_of(tmp_path / PHRASE_TABLE)
    assert scores["la", "the"] == pytest.approx([once / 2, 0.5, once, 1], rel=1e-5)
    assert scores["casa", "house"] == pytest.approx([once, 1, once, 1], rel=1e-5)


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("wbe-msd-bidirectional-fe", [[1, 1, 0], [1, 0, 1]]),
        ("msd-backward-fe", [[1, 1, 0]]),
        ("wbe-mslr-forward-fe", [[1, 0, 0, 1]]),
        ("wbe-monotonicity-backward-fe", [[1, 1]]),
        ("wbe-leftright-bidirectional-fe", [[1, 1], [2, 0]]),
    ],
)
def test_classes_and_directions(tmp_path, name, counts):
    train_phrase_tables(bitext_of(TOY), tmp_path, reordering=ReorderingModel.parse(name))
    expected = [(count + 0.5) / (2 + len(half) / 2) for half in counts for count in half]
    assert scores_of(tmp_path / REORDERING_TABLE)["casa", "house"] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("family", "max_length", "orientation"), [("wbe", 7, 2), ("phrase", 7, 1), ("phrase", 1, 3), ("hier", 1, 1)]
)
def test_a_swap_with_a_longer_phrase_is_seen_by_the_families_that_reach_it(tmp_path, family, max_length, orientation):
    model = ReorderingModel(family, "mslr", "backward")
    train_phrase_tables(
        bitext_of([("a b c", "B C A", "0-2 1-0 2-1")]), tmp_path, max_length=max_length, reordering=model
    )
    scores = scores_of(tmp_path / REORDERING_TABLE)["a", "A"]
    assert scores.index(0.5) == orientation


def test_a_source_model_pools_over_targets(tmp_path):
    pairs = [*TOY, ("casa", "home", "0-0")]
    train_phrase_tables(bitext_of(pairs), tmp_path, reordering=ReorderingModel.parse("wbe-msd-backward-f"))
    assert lines_of(tmp_path / REORDERING_TABLE)[0] == "casa roja ||| 0.6 0.2 0.2"
    assert lines_of(tmp_path / REORDERING_TABLE)[1] == "casa ||| 0.555556 0.333333 0.111111"


def test_memory_and_threads_change_no_byte(tmp_path):
    bitext = bitext_of(random_pairs(5000, 9, [str(word) for word in range(40)]))
    contents = []
    for memory, threads in [(1 << 30, 1), (1, 1), (1 << 21, 3)]:
        train_phrase_tables(bitext, folder := tmp_path / str(memory), good_turing=True, memory=memory, threads=threads)
        contents.append({path.relative_to(folder): path.read_bytes() for path in folder.glob("*/*")})
    assert contents[0]
    assert contents[0] == contents[1] == contents[2]


def test_bad_input_gives_a_message_and_leaves_nothing(tmp_path):
    toy = bitext_of(TOY)
    for bitext, settings, message in [
        (bitext_of([("a", "b", "")]), {}, "no words are aligned"),
        (bitext_of([]), {}, "no words are aligned"),
        (toy._replace(source=corpus_from_lines(["a"])), {}, "1 source sentences, 3 target sentences"),
        (toy._replace(source=corpus_from_lines(["a b", "a", "a b"])), {}, "outside sentence pair 2"),
        (toy, {"max_length": 31}, "from 1 to 30 words"),
    ]:
        with pytest.raises(UserError, match=message):
            train_phrase_tables(bitext, tmp_path, **settings)
    assert not list(tmp_path.iterdir())
    with pytest.raises(UserError, match="not a reordering model"):
        ReorderingModel.parse("wbe-msd")

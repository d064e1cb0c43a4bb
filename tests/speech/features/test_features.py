import csv
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import semdecode
from moses_wrappers.errors import UserError
from semdecode.folder.layout import SystemFolder
from semdecode.speech import features
from semdecode.speech.features import NAMES, TranslatedList, extract_features
from semdecode.speech.features.tags import induce_classes
from semdecode.speech.formats import Hypothesis
from semdecode.text.corpus import corpus_from_lines
from semdecode.training.bitext import Bitext
from semdecode.training.links import Alignments
from tests.toy_parser import parser_folder  # noqa: F401

PAIRS = [("el gato", "the cat")] * 6 + [("el perro", "the dog")] * 3 + [("el pan", "a bread")]


def diagonal_text():
    source, target = map(corpus_from_lines, zip(*PAIRS, strict=True))
    positions = np.tile(np.array([0, 1], np.int16), len(PAIRS))
    return Bitext(source, target, Alignments(positions, positions, source.offsets))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    features.build_resources(diagonal_text(), folder := tmp_path_factory.mktemp("resources"))
    return folder


def black_box(source, target, resources=None):
    row = features.black_box_features(["otra frase", source], ["another , one", target], resources)[1]
    return {int(name[1:5]): value for name, value in zip(features.BLACK_BOX_NAMES, row, strict=True)}


def check(found, first, values, step=1):
    assert [found[first + step * at] for at in range(len(values))] == pytest.approx(values, rel=1e-5)


def heard(text, score=0.0, **more):
    return Hypothesis(tuple(text.split()), score, **more)


def test_there_are_116_names():
    assert (len(features.ASR_NAMES), len(features.BLACK_BOX_NAMES), len(features.GLASS_BOX_NAMES)) == (21, 79, 16)
    assert len(set(NAMES)) == 116


def test_surface_features_by_hand():
    found = black_box("sí , 3,5 años ?", "yes yes ( &quot; 3.5 4 . .")
    check(found, 1001, [5, 8, 5 / 8, 8 / 5, 3 / 5, 11 / 5, 1, 1, 0, 0, 0, 0, 0, 0, 8 / 6])
    check(found, 1062, [2, 2 / 8, 1, 1 / 8, 0, 0, 0, 0, 1, 1 / 8, 0, 0])
    check(found, 1074, [2 / 5, 4 / 8, 2 / 8, 1 / 5, 2 / 8, 1 / 5, 3, 6 / 8, (2 / 5) / (2 / 8)])


def test_corpus_features_by_hand(folder):
    found = black_box("el gato el sol", "the big cat .", features.load_resources(folder))
    check(found, 1016, [5 / 4, 5 / 4, 3 / 4, 3 / 4, 3 / 4], step=2)  # el is "the" 9 times in 10
    check(found, 1026, [46 / 4, 46 / 4, 26 / 4, 26 / 4, 26 / 4], step=2)
    check(found, 1036, [(4 / 10 + 1 / 6) / 4] * 2 + [(2 / 10 + 1 / 6) / 4] * 3, step=2)
    check(found, 1046, [0, 1 / 4, 0, 2 / 4, 0, 0, 0, 1 / 3, 0, 0, 0, 0])
    check(found, 1058, [2 / 3, 1 / 3, 0, 16 / 3])
    check(found, 1083, [1 / 4, 1 / 4, 1])
    assert found[1086] < 0 and not any(found[number] for number in range(1088, 1095))


def test_fluency_is_kenlm_s(folder):
    kenlm = pytest.importorskip("kenlm")
    found = black_box("el gato el sol", "the cat", features.load_resources(folder))
    for first, side, text in ((1009, "source", "el gato el sol"), (1012, "target", "the cat")):
        lm = kenlm.Model(str(folder / f"{side}.lm"))
        without_end = 10 ** (-lm.score(text, eos=False) / len(text.split()))
        check(found, first, [lm.score(text) * math.log(10), lm.perplexity(text), without_end])


def test_tags_come_from_the_parser(parser_folder, tmp_path):  # noqa: F811
    taggers = features.load_taggers(parser_folder, "es", "es")
    features.build_resources(diagonal_text(), tmp_path, taggers)
    lines = "el gato y el perro comen .", "el gato y el perro"
    found = black_box(*lines, features.load_resources(tmp_path, taggers))
    source, target = (parse.tags for parse in taggers.source.parse_many(map(str.split, lines)))
    shares = [tags.count(tag) / len(tags) for tags in (source, target) for tag in ("NOUN", "VERB")]
    check(found, 1088, [*shares, shares[0] / shares[2]])
    kenlm = pytest.importorskip("kenlm")
    check(found, 1086, [kenlm.Model(str(tmp_path / "tags.lm")).score(" ".join(target)) * math.log(10)])
    with pytest.raises(UserError, match="give the same --parser"):
        features.load_resources(tmp_path)


def test_words_with_the_same_neighbours_share_a_class():
    text = corpus_from_lines([f"the {noun} {verb} ." for noun in ("cat", "dog") for verb in ("eats", "runs")] * 3)
    classes = dict(zip(text.vocabulary, induce_classes(text), strict=True))
    assert classes["cat"] == classes["dog"] != classes["eats"] == classes["runs"]


def test_asr_features_by_hand():
    listed = [heard("la casa", math.log(0.5)), heard("eh la la caza", math.log(0.3)), heard("", math.log(0.2))]
    rows = features.asr_features(listed, np.array([-4.0, -12, -1]))
    total = math.log(0.3)
    scores = [0, -12, total, 0, -3, total / 4, 0, -8, math.log(0.6)]
    confidences = [(0.3 * 3 + 0.8) / 4, 0.3, (0.8 + 0.5) / 2]
    assert rows[1] == pytest.approx([*scores, 2, 3, 0.3, math.log(1.5), *confidences, 4, 2, 3, 3 * 0.5 + 4 * 0.2, 2])
    assert rows[2, features.ASR_NAMES.index("asr_mean_confidence")] == pytest.approx(0.2)
    assert features.best_confidence(listed) == pytest.approx(0.65)


def test_the_recogniser_s_own_scores_and_confidences_come_first():
    listed = [heard("la casa", -1, acoustic=-20, lm=-2, confidences=(0.9, 0.5))]
    row = dict(zip(features.ASR_NAMES, features.asr_features(listed, np.array([-7.0]))[0], strict=True))
    assert [row[f"asr_{name}"] for name in ("acoustic", "lm", "lowest_confidence")] == [-20, -2, 0.5]
    assert features.best_confidence(listed) == 0.7


def test_glass_box_values_of_any_model():
    values = {"LexicalReordering0": range(1, 9), "LM0": [-9], "LM1": [5], "TranslationModel0": [-1, -2]}
    decoded = [semdecode.Translation("", -6, values, "phrase"), semdecode.Translation("", -math.inf, {}, "chart")]
    rows = features.glass_box_features(decoded, [3, 0])
    assert rows[0].tolist() == [-6, -2, -1, -2, 0, 0, 1, 2, 7, 5, 6, 15, 0, -9, 0, 0]
    assert np.isfinite(rows[1]).all()


LINES = st.lists(st.sampled_from(["el", "gato", "the", ".", "7", "&lt;", "</s>", "ñ"]), max_size=5).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(LINES, LINES), min_size=1, max_size=3), max_size=3))
def test_a_list_s_features_are_finite_and_ignore_the_other_lists(folder, pairs):
    resources = features.load_resources(folder)
    lists = [TranslatedList([heard(source) for source, _ in each], *zip(*each, strict=True)) for each in pairs]
    for each, rows in zip(lists, extract_features(lists, resources), strict=True):
        assert rows.shape == (len(each.hypotheses), 116) and np.isfinite(rows).all()
        assert np.array_equal(rows, extract_features([each], resources)[0])


def test_a_system_or_plain_parallel_text_gives_the_resources(trained_system, tmp_path):
    features.build_resources(features.system_text(SystemFolder(trained_system)), tmp_path / "system")
    features.build_resources(features.aligned_text(*zip(*PAIRS, strict=True)), tmp_path / "text")
    with semdecode.load(trained_system, path="phrase") as system:
        decoded = [system.translate("el gato come")]
    ours = TranslatedList([heard("el gato come")], ["el gato come"], ["the cat eats"], decoded)
    for name in ("system", "text"):
        own, outside = extract_features([ours, ours._replace(decoded=None)], features.load_resources(tmp_path / name))
        row = dict(zip(NAMES, own[0], strict=True))
        assert row["q1024_translations_0.5"] > 0 > row["asr_lm"] == row["q1009_source_log_prob"]
        assert row["mt_lm"] == decoded[0].features["LM0"][0]
        assert np.array_equal(own[:, :100], outside[:, :100]) and not outside[:, 100:].any()
    with pytest.raises(UserError, match="1 source lines and 2"):
        features.aligned_text(["a"], ["a", "b"])
    with pytest.raises(UserError, match="missing or damaged"):
        features.load_resources(tmp_path)


@pytest.mark.parametrize(("name", "delimiter"), [("a.csv", ","), ("a.tsv", "\t")])
def test_the_table_keeps_text_as_text(tmp_path, name, delimiter):
    lists = [("007", ["=1+1", 'año, "sí"\tno'], ["-2", "ok"], np.array([[-0.1], [3]]))]
    features.write_table(tmp_path / name, lists, ["x"])
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)) == [
            ["utterance", "rank", "hypothesis", "translation", "x"],
            ["007", 1, "'=1+1", "'-2", -0.1],
            ["007", 2, 'año, "sí"\tno', "ok", 3],
        ]

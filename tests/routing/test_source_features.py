import io
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.routing.features import Lexicon, SourceFeatures
from semdecode.routing.word_classes import load_word_lists
from semdecode.text.pipeline import raw_text
from semdecode.text.syntax import ROOT, Parse
from semdecode.text.syntax_files import read_conllu
from tests.toy_parser import conllu


def features(line, language="es", parse=None):
    known = {"phrase": ["la", "casa"], "chart": ["la"]}
    lexicon = Lexicon(load_word_lists(language), ["sin embargo", "a pesar", "a pesar de"], {"la": 9, "casa": 4}, known)
    source = SourceFeatures(lexicon, "surface" if parse is None else "parse")
    return dict(zip(source.names, source.values(line.split(), parse), strict=True))


def spans(values, name):
    return values[name], values[f"{name}_total"], values[f"{name}_longest"]


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("Ana , mi hermana , vino", "clauses", (1, 2, 2)),
        ("Ana — alta , rubia — dijo que vendría hoy mismo .", "clauses", (2, 7, 4)),
        ("hola , Ana", "clauses", (0, 0, 0)),
        ("hoy , pan y vino y queso ; sal O azúcar", "coordinations", (2, 8, 5)),
        ("el mar ( azul ) y &#91; 1 &#93; « no hoy » &quot; sí &quot;", "parentheses", (4, 13, 4)),
        ("1 ) sin abrir ( ni cerrar", "parentheses", (0, 0, 0)),
        ("la puerta de la casa del rey , vaso de agua", "of_chains", (2, 9, 6)),
        ("sin embargo , a pesar de todo , sin a pesar", "multiwords", (3, 7, 3)),
    ],
)
def test_surface_spans(line, name, expected):
    assert spans(features(line), name) == expected


def test_word_statistics_and_unknown_words_per_path():
    values = features("¿ la casa Azul 42 % , : ?")
    assert (values["length"], values["unknown_phrase"], values["unknown_chart_share"]) == (9, 7, 8 / 9)
    assert values["log_frequency"] == pytest.approx((math.log(10) + math.log(5)) / 9)
    assert (values["rare_share"], values["word_length"]) == (8 / 9, 17 / 9)
    assert values["capitalised_share"] == values["number_share"] == values["symbol_share"] == 1 / 9
    assert [values[name] for name in ("commas", "colons", "stops", "question_marks")] == [1, 1, 0, 2]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "La casa del rey y el perro que ladra"),
        ("en-GB", "The house of kings and the dog that barks"),
        ("fr", "La maison d'Anne et le chien qu'elle aime"),
        ("de", "Das Haus des Königs und der Hund, weil er bellt"),
        ("it", "La casa dell'amico e il cane che abbaia"),
        ("pt", "A casa do rei e o cão que ladra"),
        ("nl", "Het huis van Anna en de hond die blaft"),
    ],
)
def test_each_language_has_lists_that_fit_its_tokeniser(language, text):
    line = raw_text(language, "en").prepare(text)
    for code, count in ((language, 1), (None, 0), ("fi", 0)):
        assert [features(line, code)[name] for name in ("clauses", "coordinations", "of_chains")] == [count] * 3


def test_a_users_lists_replace_ours_one_by_one(tmp_path):
    file = tmp_path / "my lists.toml"
    file.write_bytes('\ufeffof = ["DEN\u0303"]\r\nconjunctions = []'.encode())
    assert load_word_lists("es", file) == load_word_lists("es") | {"of": ["deñ"], "conjunctions": []}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("de del", "not TOML"), ("off = []", "unknown list"), ('of = "de"', "list of"), ('of = ["a b"]', "single words")],
)
def test_bad_lists_are_refused(tmp_path, text, cause):
    (tmp_path / "lists").write_text(text)
    with pytest.raises(UserError, match=cause):
        load_word_lists(None, tmp_path / "lists")


def test_spans_from_a_parse_need_no_word_lists():
    tree = (
        "puerta/NOUN/0/root de/ADP/3/case casa/NOUN/1/nmod del/ADP/5/case rey/NOUN/3/nmod "
        "que/PRON/7/nsubj canta/VERB/1/acl:relcl y/CCONJ/9/cc baila/VERB/7/conj"
    )
    line = "puerta de casa del rey que canta y baila"
    (parse,) = read_conllu(io.BytesIO(conllu(tree).encode()), [line.split()])
    values = features(line, None, parse)
    assert [spans(values, name) for name in ("clauses", "coordinations", "of_chains")] == [
        (1, 4, 4),
        (1, 3, 3),
        (1, 5, 5),
    ]
    assert (values["depth"], values["head_distance"], values["verb_share"]) == (4, 16 / 9, 2 / 9)


def test_empty_lines_and_very_deep_trees():
    assert not any(features("").values())
    assert not any(features("", parse=Parse((), (), ())).values())
    chain = Parse(tuple(range(ROOT, 9999)), ("root",) + ("nmod",) * 9999, ("NOUN",) * 10_000)
    values = features("casa " * 10_000, parse=chain)
    assert (values["depth"], spans(values, "of_chains")) == (10_000, (1, 10_000, 10_000))


@given(st.lists(st.sampled_from(["de", "y", "que", "casa", ",", "-", "(", ")", "&quot;"]) | st.text(max_size=3)))
def test_spans_fit_in_their_sentence(tokens):
    values = features(" ".join(tokens))
    for name in ("clauses", "coordinations", "parentheses", "of_chains", "multiwords"):
        count, total, longest = spans(values, name)
        assert max(count, longest) <= total <= values["length"]

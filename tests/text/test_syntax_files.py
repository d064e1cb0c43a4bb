import gzip
import io
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moses_wrappers.errors import UserError
from semdecode.text.syntax import ROOT, Parse
from semdecode.text.syntax_files import read_conllu
from tests.toy_parser import conllu

SEA = "Voy/VERB/0/root 2-3/al a/ADP/4/case el/DET/4/det mar/NOUN/1/obl"
SEA_PARSE = Parse((ROOT, 2, 0), ("root", "case", "obl"), ("VERB", "ADP", "NOUN"))


def read(text, *lines):
    data = text if isinstance(text, bytes) else text.encode()
    return list(read_conllu(io.BufferedReader(io.BytesIO(data)), [line.split() for line in lines]))


def test_a_multiword_token_is_one_token_and_empty_lines_need_no_sentence():
    empty = Parse((), (), ())
    assert read(conllu(SEA, SEA), "", "voy al mar", "", "VOY al mar") == [empty, SEA_PARSE, empty, SEA_PARSE]


def test_a_multiword_token_may_end_a_line():
    (parse,) = read(conllu("1-3/Dámelo Da/VERB/0/root me/PRON/1/iobj él/PRON/1/obj"), "dámelo")
    assert parse == Parse((ROOT,), ("root",), ("VERB",))


def test_a_multiword_token_that_we_cut_too_keeps_its_words():
    tree = "1-2/Ann's Ann/PROPN/3/nmod:poss 's/PART/1/case cat/NOUN/0/root"
    assert read(conllu(tree), "Ann &apos;s cat")[0].relations == ("nmod:poss", "case", "root")


def test_other_tokenisation():
    tree = "well/ADV/3/advmod -/PUNCT/3/punct known/ADJ/4/amod U.S./PROPN/0/root"
    (parse,) = read(conllu(tree), "well-known U.S .")
    assert parse == Parse((1, ROOT, 1), ("amod", "root", "goeswith"), ("ADJ", "PROPN", "PROPN"))


def test_escapes_on_either_side_and_decomposed_accents():
    tree = '"/PUNCT/2/punct an\u0303o/NOUN/0/root &quot;/PUNCT/2/punct &amp;/SYM/2/dep'
    assert read(conllu(tree), "&quot; año &quot; &amp; amp ;")[0].heads == (1, ROOT, 1, 1, 3, 3)


def test_sentences_need_not_be_lines():
    assert read(conllu(SEA, SEA), "voy al mar voy al mar")[0].heads == (ROOT, 2, 0, ROOT, 5, 3)
    assert [parse.heads for parse in read(conllu(SEA), "voy", "al mar")] == [(ROOT,), (1, ROOT)]


def test_files_as_users_save_them():
    text = "# text = Voy al mar\n" + conllu(SEA).replace("4\tmar", "3.1\t_" + "\t_" * 8 + "\n4\tmar")
    for variant in (text, "\ufeff" + text.replace("\n", " \r\n"), "\n\n" + text.rstrip(), gzip.compress(text.encode())):
        assert read(variant, "voy al mar") == [SEA_PARSE]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("voy al mar\n", 1, "10 columns"),
        (conllu(SEA).replace("4\tmar", "x\tmar"), 5, "not a valid ID"),
        (conllu(SEA).replace("4\tmar", "7\tmar"), 5, "expected word 4"),
        (conllu(SEA).replace("2-3", "2-9"), 2, "runs past"),
        (conllu(SEA.replace("/1/", "/_/")), 5, "no head"),
        (conllu(SEA.replace("/1/", "/9/")), 5, "head 9"),
        (conllu(SEA.replace("/1/", "/2/")), 3, "circle"),
        (conllu(SEA.replace("mar", "río")), 5, "'río' where line 1"),
        (conllu(SEA, SEA), 7, "goes on after"),
        ("", None, "ends before line 1"),
    ],
)
def test_faults_name_their_line(text, line, cause):
    with pytest.raises(UserError, match=cause) as caught:
        read(text, "voy al mar")
    assert caught.value.line == line


@given(st.data())
def test_any_two_tokenisations_give_one_tree(data):
    text = "abcdefghijkl"
    cuts = [sorted({0, len(text)} | data.draw(st.sets(st.integers(1, len(text))))) for _ in range(2)]
    forms, tokens = ([text[start:stop] for start, stop in pairwise(side)] for side in cuts)
    order = data.draw(st.permutations(range(1, len(forms) + 1)))
    heads = {word: data.draw(st.sampled_from(order[:at])) if at else 0 for at, word in enumerate(order)}
    tree = conllu(" ".join(f"{form}/X/{heads[at]}/dep" for at, form in enumerate(forms, 1)))
    assert read(tree, " ".join(forms))[0].heads == tuple(heads[at + 1] - 1 for at in range(len(forms)))
    (parse,) = read(tree, " ".join(tokens))
    assert len(parse) == len(tokens) and parse.heads.count(ROOT) == 1
    reached = {ROOT}
    for _ in tokens:
        reached |= {at for at, head in enumerate(parse.heads) if head in reached}
    assert len(reached) == len(tokens) + 1

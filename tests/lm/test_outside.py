import math
import sys

import pytest

from moses_wrappers.errors import UserError
from semdecode.lm.load import load_lm
from semdecode.lm.outside import load_kenlm
from semdecode.lm.query import score_words
from tests.lm.reference import DATA


@pytest.mark.parametrize("name", ["lmplz.arpa", "probing.binary", "quantised-array-trie.binary"])
def test_scores_are_those_of_our_own_reader_in_natural_logs(name):
    pytest.importorskip("kenlm")
    texts, model, ours = ["the ferry is late", "", "we walk to the ñu"], load_kenlm(DATA / name), load_lm(DATA / name)
    expected = [math.log(10) * score_words(ours, text.split())[0].sum() for text in texts]
    assert model.score_list(texts)[:, 0] == pytest.approx(expected, rel=1e-5)
    assert model.score_list([]).shape == (0, len(model.columns))


@pytest.mark.parametrize("size", [None, 0, 40, 2000])
def test_a_missing_or_cut_file_gets_a_message(tmp_path, size):
    pytest.importorskip("kenlm")
    if size is not None:
        (tmp_path / "lm").write_bytes((DATA / "probing.binary").read_bytes()[:size])
    with pytest.raises(UserError, match="name an ARPA file or a KenLM binary"):
        load_kenlm(tmp_path / "lm")


def test_without_kenlm_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(UserError, match=r"pip install 'semdecode\[kenlm\]'"):
        load_kenlm(DATA / "probing.binary")

import functools
import gzip

import numpy as np
import pytest

from moses_wrappers.errors import UserError
from semdecode.lm import arpa
from semdecode.lm.load import load_lm
from semdecode.lm.query import score_words
from semdecode.text.lines import read_blocks

ARPA = """\
\\data\\
ngram 1=4
ngram 2=2

\\1-grams:
-3\t<unk>
-99\t<s>\t-0.5
-1\t</s>
-2\tsí\t-0.25

\\2-grams:
-0.125\t<s> sí
-0.75\tsí </s>

\\end\\
"""


@pytest.fixture(params=[16, 1 << 20], ids=["small blocks", "one block"])
def load_text(request, tmp_path, monkeypatch):
    monkeypatch.setenv("SEMDECODE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(arpa, "read_blocks", functools.partial(read_blocks, size=request.param))

    def load(text):
        (tmp_path / "lm.arpa").write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_lm(tmp_path / "lm.arpa")

    return load


@pytest.mark.parametrize(
    "text",
    [
        ARPA,
        gzip.compress(ARPA.encode()),
        "\ufeff" + ARPA.replace("\n", "\r\n").rstrip(),
        ARPA.replace("\t", "  ").replace("\n", " \n\n "),
        ARPA.replace("\n\n", "\n"),
        "Made by some toolkit\nngram 1=9\n" + ARPA,
        ARPA.replace("ngram 1=4", "ngram  1=      4"),
        ARPA.replace("<unk>", "<UNK>"),
        ARPA.replace("-99", "-inf").replace("-0.125", "-1.25E-01"),
        ARPA.replace("sí </s>", "sí </s>\t0"),
        ARPA.replace("2=2", "2=3").replace("sí </s>", "sí </s>\n-7\tsí </s>"),
    ],
    ids=lambda text: "",
)
def test_the_habits_of_toolkits_and_editors_change_nothing(load_text, text):
    log10_probs, unknown = score_words(load_text(text), ["sí", "no", "sí", "sí"])
    assert log10_probs.tolist() == [-0.125, -0.25 - 3, -2, -0.25 - 2, -0.75]
    assert np.flatnonzero(unknown).tolist() == [1]


def test_a_missing_unk_gets_a_stated_default(load_text, caplog):
    model = load_text(ARPA.replace("1=4", "1=3").replace("-3\t<unk>\n", ""))
    assert score_words(model, ["no"])[0].tolist() == [-0.5 - 100, -1]
    assert "lacks <unk>" in caplog.text and "-100" in caplog.text


def test_unk_can_be_part_of_longer_ngrams(load_text):
    assert score_words(load_text(ARPA.replace("sí </s>", "<UNK> </s>")), ["no"])[0].tolist() == [-0.5 - 3, -0.75]


def test_a_unigram_model_never_backs_off(load_text):
    model = load_text(ARPA.replace("ngram 2=2\n", "").partition("\\2-grams")[0] + "\\end\\\n")
    assert model.order == 2
    assert score_words(model, ["sí", "no"])[0].tolist() == [-2, -3, -1]


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("ngram 2=2", "ngram 3=2", 3, "expected 'ngram 2=COUNT'"),
        ("2=2", "2=999999999999", 3, "too short"),
        ("1=4", "1=5", 11, "4 1-grams end here, but the header declares 5"),
        ("2=2", "2=1", 15, "change it to 'ngram 2=2'"),
        ("-99\t<s>", "-99\ts", 11, "lack <s>"),
        ("-1\t</s>", "-1\ts", 11, "lack </s>"),
        ("-2\t", "-2,5\t", 9, "expected a log10 probability, 1 word and"),
        ("-2\t", "nan\t", 9, "expected a log10 probability"),
        ("-2\t", "2\t", 9, "positive"),
        ("-0.25", "-inf", 9, "infinite"),
        ("-0.25", "-0.25 -1", 9, "found '-2 sí -0.25 -1'"),
        ("<s> sí", "<s>", 12, "2 words"),
        ("sí </s>", "sí no", 13, "'no' is not among the 1-grams"),
        ("sí </s>", "sí </s>\t-1", 13, "highest order"),
        ("\\2-grams", "\\3-grams", 11, "expected \\2-grams:"),
        ("-0.75\tsí </s>\n\n\\end\\\n", "", 12, "cut short"),
        ("\n\\end\\\n", "", 13, "cut short: expected \\end\\"),
        ("\\end\\\n", "\\end\\\n\\data\\\n", 16, "text after"),
    ],
)
def test_a_fault_is_reported_with_its_line(load_text, old, new, line, message):
    with pytest.raises(UserError) as error:
        load_text(ARPA.replace(old, new))
    assert (str(error.value.file).endswith("lm.arpa"), error.value.line) == (True, line)
    assert message in error.value.message


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_is_refused(load_text, pack):
    data = pack(ARPA.rstrip().encode())
    for size in range(len(data)):
        with pytest.raises(UserError):
            load_text(data[:size])

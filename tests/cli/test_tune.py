import gzip
import re
from pathlib import Path

import pytest

import semdecode
from semdecode.cli import main
from semdecode.tuning import ini as tuning_ini
from semdecode.tuning.options import TuningOptions

# The first score prefers the wrong word and the second the right one, and the given weights trust the first.
WORDS = {"el": "the", "gato": "cat", "de": "&apos;s", "come": "eats", "pan": "bread", "&amp;": "and"}
TABLE = "".join(f"{es} ||| {en} ||| 0.2 0.8\n{es} ||| wrong ||| 0.8 0.2\n" for es, en in sorted(WORDS.items()))
LM = "\\data\\\nngram 1=3\nngram 2=1\n\n\\1-grams:\n-1\t<unk>\n-99\t<s>\t0\n-1\t</s>\n\n"
LM += "\\2-grams:\n-1\t<s> </s>\n\n\\end\\\n"
SOURCE = "el gato come pan\nel gato de pan & el gato\n"
TARGET = "the cat eats bread\nthe cat 's bread and the cat\n"
NEW_FORMAT = """\
# my model
[distortion-limit]
0 # monotone

[feature]
UnknownWordPenalty
WordPenalty tuneable=false
PhraseDictionaryMemory name=Table num-features=2 path=table input-factor=0 output-factor=0
KENLM factor=0 path=lm.arpa

[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.25
Table= 0.2 0.1
KENLM0= 0.5
"""
OLD_FORMAT = """\
# my model
[distortion-limit]
0 # monotone
[ttable-file]
0 0 0 2 table
[ttable-limit]
20
[lmodel-file]
8 0 2 lm.arpa
[weight-t]
0.2
0.1
[weight-l]
0.5
[weight-w]
-0.25
"""


@pytest.fixture
def ini(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("model").mkdir()
    files = {"model/table": TABLE, "model/lm.arpa": LM, "model/moses.ini": NEW_FORMAT, "es": SOURCE, "en": TARGET}
    for name, text in files.items():
        Path(name).write_text(text)
    return Path("model/moses.ini")


def tune(*more, target="en"):
    return main(["tune", "model/moses.ini", "--source", "es", "--target", target, *more])


def translations(ini):
    with semdecode.load(ini) as system:
        return "".join(f"{found.text}\n" for found in system.translate_many(SOURCE.splitlines()))


@pytest.mark.parametrize("text", [NEW_FORMAT, OLD_FORMAT], ids=["new", "old"])
@pytest.mark.parametrize("optimizer", ["mert", "mira"])
def test_the_ini_is_tuned_in_place_and_keeps_its_comments(ini, text, optimizer):
    ini.write_text(text)
    assert "wrong" in translations(ini)
    assert tune("--optimizer", optimizer) == 0
    assert translations(ini) == TARGET
    assert ini.read_text().startswith("# my model\n[distortion-limit]\n0 # monotone\n")


def test_an_ini_saved_elsewhere_finds_its_tables(ini):
    assert tune("--out", "tuned/a.ini") == 0
    assert translations("tuned/a.ini") == TARGET
    assert "WordPenalty0= -0.25\n" in Path("tuned/a.ini").read_text()
    assert ini.read_text() == NEW_FORMAT


def test_a_seed_repeats_the_run_with_a_line_per_round(ini, capsys):
    for threads in ("1", "2"):
        tune("--rounds", "2", "--seed", "7", "--threads", threads, "--out", threads)
        said = capsys.readouterr()
        assert said.out == ""
        assert re.fullmatch(r"given weights: .*\n(round [12]: BLEU .*\n){1,2}.* round 1: BLEU 100.00\n", said.err)
    assert Path("1").read_text() == Path("2").read_text()


def test_weights_that_no_round_beats_are_left_untouched(ini, capsys):
    ini.write_text(good := NEW_FORMAT.replace("0.2 0.1", "0.1 0.2"))
    assert tune() == 0
    assert ini.read_text() == good
    assert "the given weights" in capsys.readouterr().err


def test_escaped_text_saved_in_any_way_gives_the_same_weights(ini):
    tune("--out", "clean")
    Path("es").write_bytes(gzip.compress(SOURCE.replace("&", "&amp;").encode()))
    Path("en").write_bytes(("\ufeff" + TARGET.replace("'", "&apos;").replace("\n", " \r\n")).rstrip().encode())
    tune("--out", "other")
    assert Path("other").read_text() == Path("clean").read_text()


def test_a_model_of_unescaped_text(ini, capsys):
    Path("model/table").write_text(TABLE.replace("&apos;", "'").replace("&amp;", "&"))
    tune("--no-escape")
    assert capsys.readouterr().err.endswith("BLEU 100.00\n")


def test_every_reference_counts(ini, capsys):
    Path("other").write_text("no\nmatch\n")
    tune("--target", "en", target="other")
    assert capsys.readouterr().err.endswith("BLEU 100.00\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "short"], "short: has 1 lines, but es has 2 sentences"),
        (["--target", "missing"], "missing: cannot be read"),
        (["--target", "blank"], "blank: holds no word"),
        (["--source", "blank"], "blank: there is no text"),
        (["--out", "model"], "model: is a folder"),
        (["--out", "en"], "en: is a text to tune on"),
        (["--out", "en/moses.ini"], "en/moses.ini: cannot be written"),
        (["--rounds", "0"], "rounds must be at least 1"),
    ],
)
def test_inputs_are_checked_before_the_model_is_loaded(ini, capsys, monkeypatch, arguments, message):
    Path("short").write_text("one line\n")
    Path("blank").write_text("\n \n")
    monkeypatch.delattr(tuning_ini, "open_engine")
    assert tune(*arguments) == 1
    assert capsys.readouterr().err.startswith(f"semdecode: {message}")


def test_a_line_that_the_decoder_refuses_is_named(ini, capsys):
    Path("es").write_text("el gato\n" + "pan " * 20_000)
    assert tune() == 1
    assert capsys.readouterr().err.startswith("semdecode: es:2: ")


def test_an_interrupt_leaves_the_old_ini(ini):
    def interrupt(round_):
        if round_.number == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tuning_ini.tune_ini(ini, Path("es"), [Path("en")], TuningOptions(), report=interrupt)
    assert ini.read_text() == NEW_FORMAT


def test_the_real_moses_can_decode(ini, moses_bin):
    assert tune("--moses", str(moses_bin / "moses")) == 0
    assert translations(ini) == TARGET

"""Targets for the formats of Moses and KenLM. The text of the seeds is model-written."""

import functools
import gzip
import io
import math
import shlex
from pathlib import Path

from moses_wrappers.config import read_config
from moses_wrappers.nbest_text import NBestParser
from moses_wrappers.streams import arriving_lines
from moses_wrappers.weights import show_weights
from semdecode.decoder.batch import Batch
from semdecode.decoder.tables.conversion import convert_table
from semdecode.lm.arpa import read_arpa
from semdecode.lm.binary import open_binary
from semdecode.lm.load import load_lm
from semdecode.lm.probing_writer import write_probing
from semdecode.lm.query import score_words
from semdecode.lm.scratch import Scratch
from semdecode.lm.trie import read_trie
from semdecode.text.corpus import corpus_from_lines
from semdecode.training.link_files import read_alignments
from tests.fuzz.target import saved, target
from tests.toy_model import INI, LATTICE_FLAGS, LM, TABLE, TOY

LM_DATA = Path(__file__).parents[1] / "lm" / "data"
SENTENCES = ["la casa verde", "verde la d&apos; casa gato la casa"]
LISTS = shlex.split("-n-best-list - 3 distinct -include-segmentation-in-n-best -print-alignment-info-in-n-best")
CHART = ["-search-algorithm", "3"]

RULES = """\
la [X] ||| the [X] ||| 0.8 0.5 ||| 0-0 ||| 4 4 3
casa [X] ||| house [X] ||| 0.7 1 ||| 0-0
[X][X] verde [X] ||| green [X][X] [X] ||| 0.9 1e-05 ||| 0-1 1-0 ||| 1 1 1 ||| |||
[X][X] d&apos; [X][X] [X] ||| [X][X] of [X][X] [X] ||| 1 1 ||| 0-2 2-0
<s> [X] ||| <s> [S] ||| 1 1 |||
[X][S] </s> [X] ||| [X][S] </s> [S] ||| 1 1 ||| 0-0
[X][S] [X][X] [X] ||| [X][S] [X][X] [S] ||| 2.718 1 ||| 0-0 1-1
"""
REORDERING = "la ||| the ||| 0.6 0.2 0.2 0.5 0.25 0.25\ncasa verde ||| green house ||| .1 .1 .8 1e-3 0 1\n"
OLD_INI = """\
[ttable-file]\n0 0 0 2 table\n[ttable-limit]\n20\n[lmodel-file]\n8 0 2 lm.arpa\n[lmodel-oov-feature]\n0
[distortion-file]\n0-0 wbe-msd-backward-fe-allff 3 table\n[weight-d]\n0.3\n0.1\n0.1\n0.1
[weight-l]\n0.5\n[weight-t]\n1\n0.25\n[weight-w]\n-1\n[weight-p]\n0.2\n[mapping]\nT 0
"""
MORE_FEATURES = """\
[feature]
LexicalReordering type=hier-mslr-forward-f-collapseff path=table default-scores=1,0.5,0,1 tuneable=false
InputFeature num-features=2 num-input-features=1 real-word-count=1 tuneable-components=1,0
[inputtype]\n2\n[n-best-list]\nlist\n10\ndistinct\n[threads]\nall\n[weight-file]\nempty
"""


def toy_batch(*flags, ini=TOY / "moses.ini"):
    return Batch.of(read_config(["-f", str(ini), *flags]), "input")


def configure(arguments):
    config = read_config(arguments)
    show_weights(config.model.features, config.weights)


@target(INI, OLD_INI, INI + MORE_FEATURES, gzip.compress(INI.encode(), mtime=0))
def ini(data, folder):
    for name in ("table", "lm.arpa", "empty"):
        (folder / name).touch()
    configure(["-f", str(saved(data, folder))])


@target(
    "-s\n100\n-dl\n-1\n-b\n0.1\n-th\nall\n-search-algorithm\n1\n-cbp\n40\n-n-best-list\n-\n5\ndistinct",
    "-weight-overwrite\nTM= x 0.5 LM= 1\n-feature-overwrite\nTM table-limit=3\n-mbr\n-mbr-size\n9\n-xi\nexclusive",
    "-feature-add\nPhrasePenalty name=P\n-weight-add\nP= 1\n-feature-name-overwrite\nSRILM KENLM\n-xb\n{{ }}",
)
def flags(data, folder):
    arguments = data.replace(b"\0", b"").decode(errors="surrogateescape").split("\n")  # as a system can pass them
    configure(["-f", str(TOY / "moses.ini"), *arguments])


def query(path):
    model = load_lm(path)
    for sentence in ("the house green", "the last ferry leaves the island at nine <s> </s> x"):
        score_words(model, sentence.split())
    toy_batch("-feature-overwrite", f"LM path={path}", *LISTS).run(SENTENCES, io.BytesIO())


def converted(model, folder):
    """What the cache would hold, without its locks and flushes, which take longer than all the parsing."""
    with (folder / "converted").open("wb") as file:
        write_probing(model, file, Scratch(folder, 1 << 28))
    return folder / "converted"


@target(LM, LM.replace("=2\n", "=2\nngram 3=1\n").replace("\\end", "\\3-grams:\n-1e-1 <s> it house\n\\end"))
def arpa(data, folder):
    query(converted(read_arpa(saved(data, folder), Scratch(folder, 1 << 28)), folder))


@target(*(path.read_bytes() for path in sorted(LM_DATA.glob("*.binary"))))
def kenlm_binary(data, folder):
    file = open_binary(saved(data or b"m", folder))
    query(converted(read_trie(file, Scratch(folder, 1 << 28)), folder) if file.header.kind.is_trie else file.path)


def stored(data, folder, columns, kind):
    (folder / "table").mkdir()
    convert_table(saved(data, folder), folder / "table", columns, kind, "|")
    return folder / "table"


@target(
    TABLE, "la|x casa||| ||| 0 1e-300 ||| ||| 1 2 3 ||| ||| {{Key value}}\r\n\n", gzip.compress(TABLE.encode(), mtime=0)
)
def phrase_table(data, folder):
    table = stored(data, folder, 2, "phrases")
    toy_batch("-feature-overwrite", f"TM path={table}", "-dl", "3", *LISTS).run(SENTENCES, io.BytesIO())


def chart_batch(rules, folder, *flags):
    table = stored(rules, folder, 2, "phrases")
    text = INI.replace("Distortion0= 0.3\n", "").replace("Distortion\n", "").replace("lm.arpa", str(TOY / "lm.arpa"))
    chart = saved(text.encode(), folder, "moses.ini")
    return toy_batch("-feature-overwrite", f"TM path={table}", *CHART, *LISTS, *flags, ini=chart)


@target(RULES)
def rule_table(data, folder):
    chart_batch(data, folder).run([*SENTENCES, "[X] la [X][X] verde [S] [X][S]"], io.BytesIO())


@target('<s> la [X][X] verde [X] <n translation="[X][X] house||</s>" prob="0.8||0.2">casa [X][S]</n> d&apos; la|x\n')
def chart_input(data, folder):
    batch = chart_batch(RULES.encode(), folder, "-xml-input", "exclusive", "-cbp", "10")
    batch.run(arriving_lines(saved(data, folder), "input"), io.BytesIO())


@target(REORDERING)
def reordering_table(data, folder):
    table = stored(data, folder, 6, "reordering")
    feature = f"LexicalReordering type=hier-msd-bidirectional-fe output-factor=0 path={table}"
    toy_batch("-feature-add", feature, "-dl", "3", *LISTS).run(SENTENCES, io.BytesIO())


@functools.cache
def input_batch(*flags):
    return toy_batch("-dl", "3", "-s", "10", *flags, *LISTS)


def decode(data, folder, *flags):
    input_batch(*flags).run(arriving_lines(saved(data, folder), "input"), io.BytesIO())


@target(
    'la <n translation="flat||big house" prob="0.8||0.2">casa</n> <wall/> verde|x\n',
    '<seg id="1">la <zone> casa <wall /> verde , </zone> <x english="a \\"b\\"" span="0-1"/> .</seg>\n',
)
def markup(data, folder):
    for mode in ("inclusive", "exclusive", "constraint"):
        decode(data, folder, "-xml-input", mode, "-mp")


@target("((('la',0.6,1),('d\\'',4e-1,2),),((\"casa\",1.0,1),),(('verde|x', 0, 1)))\n()\n")
def lattice(data, folder):
    decode(data, folder, "-inputtype", "2", *LATTICE_FLAGS)


@target("la 0.6 *EPS* 0.4\ncasa 1 gato 1e-3\nverde 0.5 *EPS* 0.5\n\nla 1\n")
def confusion_network(data, folder):
    decode(data, folder, "-inputtype", "1", *LATTICE_FLAGS)


@target("0-0 1-1 2-1\n\n0-2 0-0\r\n")
def links(data, folder):
    source, target = corpus_from_lines(["a b c", "d", "e"]), corpus_from_lines(["f g", "h", "i j k"])
    alignments = read_alignments(io.BytesIO(data), source, target)
    assert len(alignments) == 3


@functools.cache
def toy_features():
    return read_config(["-f", str(TOY / "moses.ini")]).model.features


@target(
    "0 ||| the house  ||| Distortion0= 0 LM= -2.3 WordPenalty0= -2 TM= -0.5 -0.6 ||| -1.2 ||| 0=0 1-2=1 ||| 0-0 2-1 \n"
    "0 ||| UNKla  ||| Distortion0= 0 LM= -1e-3 WordPenalty0= -1 TM= 0 0 x_y= 1 ||| -100\n1 |||  ||| 0 1 2 3 4 ||| 0\n"
)
def nbest_text(data, folder):
    for chart in (False, True):
        lines = arriving_lines(saved(data, folder), "input")
        for _, nbest in NBestParser(toy_features(), chart, "UNK").read(lines, "input"):
            assert len(list(nbest.derivations)) == len(nbest.texts) == len(nbest.features)
            assert not any(map(math.isnan, nbest.scores))

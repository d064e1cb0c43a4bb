from pathlib import Path

import numpy as np
import pytest

from moses_wrappers.config import read_config
from moses_wrappers.errors import UserError
from moses_wrappers.io_options import OutputOptions
from moses_wrappers.model import Feature
from moses_wrappers.nbest import Derivation, NBest, Phrase
from moses_wrappers.nbest_text import NBestParser
from moses_wrappers.output import ChartFormat, PhraseFormat

FEATURES = [Feature(name="A", tuneable=(True, False, True)), Feature(name="U", tuneable=(False,))]
DERIVATION = Derivation([Phrase(1, 3, 2), Phrase(3, 4, 0), Phrase(0, 1, 1)], [(1, 1), (2, 0), (0, 2)], [2])
NBEST = NBest(["a b x"], [-1.2345678], np.array([[-0.0, 0, 1e-7, 0]]), [DERIVATION], ["x"])
DETAILS = {"nbest_segmentation": True, "nbest_alignment": True, "unknown_affixes": ("@", "")}


@pytest.mark.parametrize(
    ("form", "options", "line"),
    [
        (PhraseFormat, {}, "a b x \n"),
        (PhraseFormat, {"print_segmentation": True, "unknown_affixes": ("<", ">")}, "a b |1-2| <x> |0-0| \n"),
        (PhraseFormat, {"print_id": True, "print_score": True}, "-1.23457 4 a b x \n"),
        (PhraseFormat, {"print_alignment": True, "sort_alignment_by_target": True}, "a b x ||| 2-0 1-1 0-2 \n"),
        (ChartFormat, {"print_id": True, "print_score": True, "unknown_affixes": ("<", ">")}, "-1.235 a b <x>\n"),
    ],
)
def test_translation(form, options, line):
    assert form(OutputOptions(**options), FEATURES).translation(4, NBEST) == line


def test_nbest_entry_is_written_and_read_back():
    line = PhraseFormat(OutputOptions(**DETAILS), FEATURES).nbest(4, NBEST, 4)
    assert line == "4 ||| a b @x  ||| A= 0 1e-07 ||| -1.23457 ||| 1-2=0-1 3=2 0=2 ||| 1-1 2-0 0-2 \n"
    [(identifier, nbest)] = NBestParser(FEATURES, unknown_mark="@").read([line])
    assert (identifier, nbest.texts, list(nbest.derivations)) == (4, NBEST.texts, [DERIVATION])
    assert nbest.features.tolist() == NBEST.features.tolist()


def test_chart_entry_on_stdout():
    line = ChartFormat(OutputOptions(nbest_file=Path("-"), nbest_labels=False, **DETAILS), FEATURES).nbest(0, NBEST, 4)
    assert line == "0 ||| a b @x  |||  0.000 0.000 ||| -1.235 ||| 0-0 1-3 2-2 3-1 5-4 \n"
    assert NBestParser(FEATURES, chart=True).parse([line]).derivations[0].alignment == sorted(DERIVATION.alignment)


def test_sparse_values_are_passed_over_and_missing_ones_reported():
    parser = NBestParser(FEATURES)
    assert parser.parse(["0 ||| a ||| A_x= 9 A= 1 2 ||| 3"]).features.tolist() == [[1, 0, 2, 0]]
    with pytest.raises(UserError, match="list:2: not an n-best entry"):
        list(parser.read(["0 ||| a ||| A= 1 2 ||| 3", "0 ||| a ||| A= 1 ||| 3"], "list"))


@pytest.mark.parametrize("name", ["chart-alignment", "chart-empty-lines", "chart-nbest", "nbest-alignment"])
def test_lists_of_moses_are_rewritten_to_the_byte(shared, monkeypatch, name):
    monkeypatch.chdir(shared / "moses-goldens" / "decoding" / "cases" / name)
    config = read_config(Path("args").read_text().splitlines())
    chart, recorded = name.startswith("chart"), Path("nbest").read_text("utf-8")
    lengths = [len(line.split()) for line in Path("input").read_text("utf-8").splitlines()]
    form = (ChartFormat if chart else PhraseFormat)(config.output, config.model.features)
    lists = NBestParser(config.model.features, chart).read(recorded.splitlines())
    assert "".join(form.nbest(index, nbest, lengths[index]) for index, nbest in lists) == recorded

import math
import re
import subprocess

import numpy as np
import pytest

from semdecode.evaluation.nist import Nist, corpus_nist
from semdecode.text.documents.files import read_documents
from tests.evaluation.outputs import LINES, REFERENCES, WORSE
from tests.text.documents.samples import save

SEGMENTS = "".join(f'<seg id="{number}">x</seg>' for number in range(1, len(LINES) + 1))
SOURCE_SET = f'<srcset setid="s" srclang="es"><doc docid="d">{SEGMENTS}</doc></srcset>'


def nist(translations, references, lowercase=False):
    scorer = Nist(references, lowercase)
    rows = [scorer.count([line], texts)[0] for line, texts in zip(translations, references, strict=True)]
    return corpus_nist(np.array(rows))


def test_a_score_worked_by_hand():
    unigrams, bigram = (math.log2(3 / 2) + math.log2(3 / 1)) / 2, math.log2(2 / 1)
    assert nist(["a b"], [["a b a"]]) == pytest.approx((unigrams + bigram) * 0.5)


def test_information_comes_from_all_references_and_length_is_their_mean():
    assert nist(["a c"], [["a", "b c c"]]) == pytest.approx((math.log2(4 / 1) + math.log2(4 / 2)) / 2)


def test_the_scripts_quirks_are_kept():
    assert nist(["0 b"], [["0 b"]]) == nist(["1 b"], [["1 b"]]) + 1
    assert nist(["É b"], [["é b"]], lowercase=True) < nist(["E b"], [["e b"]], lowercase=True)


@pytest.mark.parametrize(("translation", "reference"), [("", "a"), ("a", ""), ("a", "b")])
def test_nothing_in_common_scores_zero(translation, reference):
    assert nist([translation], [[reference]]) == 0


@pytest.mark.parametrize(("suffix", "count", "lowercase"), [("sgm", 1, False), ("sgm", 2, True), ("xml", 2, False)])
def test_mteval_accepts_our_submission_and_gives_our_score(moses_bin, tmp_path, suffix, count, lowercase):
    source, reference, output = (tmp_path / f"{name}.{suffix}" for name in ("source", "reference", "output"))
    wrap = "<mteval>{}</mteval>".format if suffix == "xml" else str
    file = read_documents(save(tmp_path, source.name, wrap(SOURCE_SET)))
    sets = ""
    for number, lines in enumerate(REFERENCES[:count]):
        file.write_submission(output, lines, f"r{number}", "en")
        sets += re.search("<tstset.*</tstset>", output.read_text("utf-8"), re.DOTALL)[0]
    sets = sets.replace("tstset", "refset").replace("sysid", "refid" if suffix == "xml" else "sysid")
    save(tmp_path, reference.name, wrap(sets))
    file.write_submission(output, WORSE, "ours", "en")
    script = moses_bin.parent / "scripts" / "generic" / "mteval-v13a.pl"
    command = ["perl", script, "-n", "-s", source, "-r", reference, "-t", output, *([] if lowercase else ["-c"])]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert f"NIST score = {nist(WORSE, list(zip(*REFERENCES[:count], strict=True)), lowercase):.4f} " in printed

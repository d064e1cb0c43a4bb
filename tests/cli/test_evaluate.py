import json
import subprocess
import sys

import pytest

from semdecode.cli import main
from semdecode.text.documents.files import read_documents
from tests.evaluation.outputs import BETTER, LINES, REFERENCES, WORSE
from tests.text.documents.samples import FIRST, SECOND, SGML_REFERENCES, SGML_SOURCE, WMT_XML, save


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(("count", "lowercase"), [(1, False), (2, True)])
def test_scores_and_signatures_are_those_of_the_sacrebleu_command(tmp_path, capsys, count, lowercase):
    output = save(tmp_path, "output", ["", "The cat sat on the mat .", *WORSE[2:]])
    first = ["la\rcasa\r", "The cat sat on the mat.", *LINES[2:]]
    references = [save(tmp_path, f"r{at}", lines) for at, lines in enumerate([first, ["", *REFERENCES[1][1:]]][:count])]
    flags = [f"--reference={path}" for path in references] + ["--lowercase"] * lowercase
    (ours,) = evaluate(capsys, output, *flags, "--metrics", "BLEU,chrf,ter")
    command = [sys.executable, "-m", "sacrebleu", *references, "-i", output, "-m", "bleu", "chrf", "ter", "-w", "10"]
    printed = subprocess.run(command + ["-lc", "--chrf-lowercase"] * lowercase, capture_output=True, check=True).stdout
    for name, theirs in zip(["bleu", "chrf", "ter"], json.loads(printed), strict=True):
        assert (ours[name], ours["signatures"][name]) == (pytest.approx(theirs["score"], abs=1e-9), theirs["signature"])


def test_the_three_formats_score_the_same(tmp_path, capsys):
    lines = ["AT&T rises by 0 %.", "If a < b, a.", "A cat eats."]
    outputs = [save(tmp_path, "plain", lines), tmp_path / "sgml", tmp_path / "xml"]
    for output, source in zip(outputs[1:], (SGML_SOURCE, WMT_XML), strict=True):
        read_documents(save(tmp_path, "source", source)).write_submission(output, lines, "ours", "en")
    found = []
    for contents in [FIRST, SECOND], [SGML_REFERENCES], [WMT_XML]:
        flags = [f"--reference={save(tmp_path, f'{at}.en', content)}" for at, content in enumerate(contents)]
        found += evaluate(capsys, *outputs, *flags, "--metrics", "bleu,meteor")
    assert len(found) == 9
    assert len({(system["bleu"], system["meteor"], str(system["signatures"])) for system in found}) == 1


def test_the_table_marks_what_beats_the_first_system(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in {"worse": WORSE, "better": BETTER, "reference.en": LINES}.items():
        save(tmp_path, name, lines)
    assert main(["evaluate", "worse", "better", "worse", "--reference", "reference.en"]) == 0
    printed = capsys.readouterr().out
    assert [line.count("*") for line in printed.splitlines()[:4]] == [0, 0, 8, 0]
    assert "METEOR variant: nrefs:1|variant-of:1.5|case:lc|tok:13a|lang:en|match:exact+stem" in printed


def test_unequal_files_give_one_message(tmp_path, capsys):
    assert main(["evaluate", str(save(tmp_path, "out", FIRST)), f"--reference={save(tmp_path, 'ref', LINES)}"]) == 1
    assert "out: has 3 sentences, but" in capsys.readouterr().err

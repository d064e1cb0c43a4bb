import csv
import json
import re
import shutil
from pathlib import Path

import pytest
import sacrebleu

import semdecode
from semdecode.cli import main
from semdecode.demo import SAMPLE
from semdecode.folder.layout import SystemFolder
from semdecode.folder.parts import seal_part
from semdecode.speech.formats import read_asr
from semdecode.speech.plain import plain_text
from semdecode.speech.record import stored_record
from tests.toy_corpus import contents, train

ROOT = Path(__file__).parents[2]
DEV = ["--asr", SAMPLE / "dev.asr.jsonl", "--reference", SAMPLE / "dev.en"]
TEST = ["--asr", SAMPLE / "test.asr.jsonl"]
LATTICES = "((('la',0,1),),(('casa',-0.2,1),('cosa',-1.7,1),),)\n()\n\n((('<unk>',0,1),),(('a|b&[c]',0,1),),)\n"


@pytest.fixture
def speech(capfd):
    """Run the command, and return the lines of its output, or its message if it is to fail."""

    def run(*arguments, fails=False):
        capfd.readouterr()
        assert main(["speech", *map(str, arguments)]) == fails
        out, err = capfd.readouterr()
        assert not (fails and out)
        return err if fails else out.split("\n")[:-1]

    return run


@pytest.fixture
def own(speech_system, tmp_path):
    return shutil.copytree(speech_system, tmp_path / "own")


def bleu(lines):
    references = (SAMPLE / "test.en").read_text("utf-8").splitlines()
    assert len(lines) == len(references)
    return sacrebleu.corpus_bleu(list(map(plain_text, lines)), [list(map(plain_text, references))]).score


def written(path, text):
    path.write_text(text if isinstance(text, str) else "".join(f"{line}\n" for line in text), "utf-8")
    return path


def test_plain_text():
    assert plain_text("  ¿It’s 3.5%, «Ñandú» -- well-known? हिंदी ") == "it 's 3 5 ñandú well known हिंदी"


def test_the_front_end_and_the_reranker_each_gain(speech, text_system, speech_system):
    heard = speech("translate", text_system, *TEST, "--no-rerank")
    best_paths = [utterance.hypotheses[0].text for utterance in read_asr(TEST[1])]
    assert heard == [each.text for each in semdecode.load(text_system).translate_many(best_paths)]
    restored, reranked = (speech("translate", speech_system, *TEST, *flags) for flags in (["--no-rerank"], []))
    assert bleu(heard) < bleu(restored) < bleu(reranked) - 5
    assert all(line[0].isupper() or line[0].isdigit() for line in reranked)
    assert speech("translate", speech_system, *TEST, "--threads", 1) == reranked


def test_each_utterance_gets_a_line_that_depends_on_no_other(speech, speech_system, tmp_path):
    explanations = tmp_path / "why.jsonl"
    lines = speech(
        "translate", speech_system, "--asr", written(tmp_path / "a.plf", LATTICES), "--explain", explanations
    )
    assert [bool(line) for line in lines] == [True, False, False, True]
    assert [json.loads(line)["text"] for line in explanations.read_text().splitlines()] == lines
    first = written(tmp_path / "b.plf", LATTICES.split("\n")[:1])
    assert speech("translate", speech_system, "--asr", first) == lines[:1]
    assert speech("translate", speech_system, "--asr", written(tmp_path / "c.plf", "")) == []


def test_one_hypothesis_is_all_that_k_1_sees(speech, speech_system, tmp_path):
    speech("translate", speech_system, *TEST, "--k", 1, "--explain", tmp_path / "why")
    assert {json.loads(line)["hypothesis"] for line in (tmp_path / "why").read_text().splitlines()} == {0}


def test_training_keeps_the_other_parts_and_is_not_repeated(speech, text_system, own):
    before, after = SystemFolder(text_system).manifest.parts, SystemFolder(own).manifest.parts
    assert before.items() < after.items() and after.keys() - before.keys() == {"speech-front-end", "speech-ranker"}
    files = contents(own)
    speech("train", own, *DEV, "--docs", SAMPLE / "dev.doc", "--nbest", 8, "--threads", 1)
    assert contents(own) == files


def test_a_reranker_outlasts_only_a_train_that_changes_nothing(own, caplog):
    plain = ["--paths", "phrase", "--genres", "none"]
    assert train(SAMPLE, own, *plain) == 0 and stored_record(own)
    assert train(SAMPLE, own, *plain, "--seed", 2) == 0 and not stored_record(own)
    assert caplog.text.count("the speech reranker goes") == 1


def test_a_reranker_outlasts_tuning(speech, own):
    tuning = ["--source", SAMPLE / "dev.es", "--target", SAMPLE / "dev.en", "--rounds", 1, "--optimizer", "mira"]
    assert main(list(map(str, ["tune", own, *tuning]))) == 0
    assert bleu(speech("translate", own, *TEST)) > bleu(speech("translate", own, *TEST, "--no-rerank")) + 5


@pytest.mark.parametrize("learner", [["single"], ["pairwise", "--no-front-end"], ["mplet", "--m", 3]], ids=str)
def test_the_papers_learners_gain(speech, own, learner):
    speech("train", own, *DEV, "--k", 4, "--learner", *learner)
    assert ("speech-front-end" in SystemFolder(own).manifest.parts) == ("--no-front-end" not in learner)
    assert bleu(speech("translate", own, *TEST)) > bleu(speech("translate", own, *TEST, "--no-rerank")) + 3


def test_a_reranker_that_gains_nothing_is_not_used(speech, toy_texts, tmp_path):
    """On a chart system of tokens, whose translations of the best hypotheses are the references."""
    system, flags = tmp_path / "chart", ["--paths", "chart", "--genres", "none", "--no-context-lm", "--tokenized"]
    assert train(toy_texts, system, *flags) == 0
    sources = (toy_texts / "dev.es").read_text("utf-8").splitlines()
    lists = written(tmp_path / "a.jsonl", [json.dumps({"hypotheses": [line, "pan", ""]}) for line in sources])
    firsts = speech("translate", system, "--asr", lists, "--no-rerank")
    speech("train", system, "--asr", lists, "--reference", written(tmp_path / "ref", firsts), "--no-front-end")
    assert not stored_record(system).used
    assert speech("translate", system, "--asr", lists) == firsts


def test_the_feature_table(speech, text_system, tmp_path):
    speech("features", text_system, "--asr", written(tmp_path / "a.plf", LATTICES), "--out", tmp_path / "table.csv")
    head, *rows = csv.reader((tmp_path / "table.csv").read_text("utf-8-sig").splitlines())
    assert len(set(head)) == 4 + 116 and [row[2] for row in rows[:3]] == ["la casa", "la cosa", ""]
    assert float(rows[0][head.index("mt_score")]) == semdecode.load(text_system).translate("la casa").score


@pytest.mark.parametrize(("learner", "size"), [("best", 3), ("pairwise", 1)])
def test_another_mt_system(speech, text_system, tmp_path, learner, size):
    system, files = semdecode.load(text_system), {}
    for name in ("dev", "test"):
        lists = list(system.nbest_many(speech("hypotheses", "--asr", SAMPLE / f"{name}.asr.jsonl", "--k", 4), size))
        entries = [f"{at} ||| {t.text} ||| LM0= 1 ||| {t.score}" for at, own in enumerate(lists) for t in own[::-1]]
        files[name] = written(tmp_path / name, entries if size > 1 else [own[0].text for own in lists])
    speech("train", tmp_path / "ranker", *DEV, "--k", 4, "--translations", files["dev"], "--learner", learner)
    chosen = speech("rerank", tmp_path / "ranker", *TEST, "--translations", files["test"])
    assert set(chosen) <= {each.text for own in lists for each in own}
    assert bleu(chosen) > bleu(speech("translate", text_system, *TEST, "--no-rerank"))
    message = speech("rerank", tmp_path / "ranker", *TEST, "--translations", files["dev"], fails=True)
    assert "translate each line that `semdecode speech hypotheses --k 4` prints" in message
    assert "already exists" in speech("train", text_system, *DEV, "--k", 4, "--translations", files["dev"], fails=True)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["--reference", SAMPLE / "test.en"], "test.en: has 124 lines for 164 utterances"),
        (["--docs", SAMPLE / "test.doc"], "test.doc: has 124 lines for 164 utterances"),
        (["--k", 0], "--k must be from 1 to 1000"),
        (["--learner", "pairwise", "--k", 1], "needs a --k of at least 2"),
        (["--learner", "single", "--nbest", 5], "leave out --nbest"),
        (["--m", 3], "give it with --learner mplet"),
        (["--translations", SAMPLE / "dev.en", "--moses", "moses"], "give only one of them"),
    ],
)
def test_mistakes_stop_training_before_any_work(speech, own, more, message):
    files = contents(own)
    assert message in speech("train", own, *DEV, *more, fails=True)
    assert contents(own) == files


def test_mistakes_in_translation(speech, text_system, own, tmp_path):
    assert "train one with `semdecode speech train`" in speech("translate", text_system, *TEST, fails=True)
    malformed = written(tmp_path / "a.plf", LATTICES + "((('la',0,1)\n")
    assert "a.plf:5: malformed lattice" in speech("translate", own, "--asr", malformed, fails=True)
    endless = written(tmp_path / "a.jsonl", [json.dumps({"id": "long", "hypotheses": ["sí " * 30_000]})])
    assert "utterance long: " in speech("translate", own, "--asr", endless, fails=True)
    record = SystemFolder(own).part("speech-ranker").folder / "speech.json"
    for change, message in ({"format": 2}, "upgrade semdecode"), ({"format": 1, "k": "9"}, "damaged"):
        written(record, json.dumps(json.loads(record.read_text()) | change))
        (record.parent / "part.json").unlink()
        seal_part(record.parent, {})
        assert message in speech("translate", own, *TEST, fails=True)


def test_a_real_moses(speech, speech_system, moses_bin):
    ours, theirs = (speech("translate", speech_system, *TEST, *more) for more in ([], ["--moses", moses_bin / "moses"]))
    assert bleu(theirs) == pytest.approx(bleu(ours), abs=2)


def test_the_documented_example_runs(own, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own.rename("es-en")
    for name in ("dev.asr.jsonl", "test.asr.jsonl", "dev.en"):
        shutil.copy(SAMPLE / name, name)
    names = {}
    exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "speech.md").read_text("utf-8"), re.DOTALL)[0], names)
    assert names["record"].gain > 0 and bleu([result.text for result in names["results"]]) > 70


def test_training_is_repeated_after_an_ini_is_edited(speech, own):
    before, ini = SystemFolder(own).manifest.parts, SystemFolder(own).ini("phrase")
    ini.write_text(re.sub(r"(?m)^WordPenalty0=.*", "WordPenalty0= -0.9", ini.read_text("utf-8")), "utf-8")
    speech("train", own, *DEV, "--docs", SAMPLE / "dev.doc", "--nbest", 8)
    after = SystemFolder(own).manifest.parts
    assert [step for step in before if before[step] != after[step]] == ["speech-ranker"]


@pytest.mark.parametrize("flags", [["--k", 3, "--no-rerank"], ["--parser", "stanza"]], ids=str)
def test_a_flag_that_has_no_effect_is_named(speech, speech_system, tmp_path, caplog, flags):
    assert len(speech("translate", speech_system, "--asr", written(tmp_path / "a.plf", LATTICES), *flags)) == 4
    assert f"{flags[0]} has no effect" in caplog.text

from pathlib import Path

import pytest

from semdecode.demo import SAMPLE
from tests.toy_corpus import DEV, TRAIN, contents, train, write_pairs
from tests.toy_model import write_model

CASES = {
    "--source dev.es": "the sides differ in length",
    "--dev-target train.en": "the sides differ in length",
    "--source empty --target empty": "are empty",
    "--dev-source blank": "blank: holds no word",
    "--monolingual empty": "empty: holds no word",
    "--source train.en --target train.es": "seem to be swapped",
    "--source latin1": "latin1:2: the byte 0xf1 is not valid UTF-8",
    "--monolingual latin1": "latin1:2: the byte 0xf1",
    "--target missing": "missing: cannot be read",
    "--target model": "model: cannot be read",
    "--source long.es --target long.en": "no usable pair",
    "--source sample.es --target sample.en --source-lang en --target-lang es": "they read as es and en",
    "--source-lang spanish": "not a language code",
    "--alignment blank": f"has {len(DEV)} lines for {len(TRAIN)} sentence pairs",
    "--memory 1M": "at least 512M",
    "--memory much": "not a size",
    "--seed -1": "at least 0",
    "--paths tree": "there is no path 'tree'",
    "--moses missing": "not an executable",
    "--genres many": "auto, none or a number",
    "--genres 0": "from 1 to 64",
    "--docs blank": f"has {len(DEV)} document ids for {len(TRAIN)} lines",
    "--docs train.es --genres none": "cannot go with",
    "--parser stanza --paths phrase": "needs both paths",
    "--parser stanza --conllu blank": "not both",
    "--conllu missing": "cannot be read",
    "--word-lists dev.es": "dev.es",
    "--phrase-ini model/moses.ini": "--truecase-model, or --tokenized",
    "--chart-ini model/moses.ini --tokenized": "give it with --phrase-ini",
    "--phrase-ini model/moses.ini --tokenized --paths chart": "--paths leaves out phrase",
    "--phrase-ini model/moses.ini --tokenized --genres none --monolingual dev.en": "no effect",
    "--phrase-ini model/moses.ini --tokenized --genres 1 --monolingual dev.en": "no effect",
    "--phrase-ini model/moses.ini --truecase-model dev.es": "not a truecasing model",
    "--tokenized --truecase-model blank": "cannot go with",
}


@pytest.mark.parametrize(("flags", "message"), CASES.items())
def test_one_message_and_nothing_changes(own_system, toy_texts, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(toy_texts)
    for name, data in {"empty": b"", "blank": b" \n" * len(DEV), "latin1": b"pan\nni\xf1o\n"}.items():
        Path(name).write_bytes(data)
    write_pairs(toy_texts, "long", [("pan " * 99, "bread")])
    for name in ("es", "en"):
        Path(f"sample.{name}").symlink_to(SAMPLE / f"dev.{name}")
    write_model(Path("model"))
    before = contents(own_system)
    for out in (own_system, Path("new")):
        assert train(Path(), out, *flags.split()) == 1
        [line] = capsys.readouterr().err.splitlines()
        assert message in line
    assert contents(own_system) == before
    assert not Path("new").exists()

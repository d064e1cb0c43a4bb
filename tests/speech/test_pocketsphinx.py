"""Synthesised English speech, recognised by pocketsphinx and translated into Spanish."""

import math
import shutil
import subprocess
import wave

import pytest

from semdecode.cli import main
from semdecode.speech.formats import read_asr
from semdecode.speech.plain import plain_text
from tests.toy_corpus import ALL_PAIRS, train, write_corpus

SPOKEN = {"rank": ALL_PAIRS[1::6], "test": [ALL_PAIRS[4], ALL_PAIRS[10]]}


@pytest.fixture(scope="module")
def heard(tmp_path_factory):
    """For each set, a folder with a list and a lattice of each utterance, and a file of references."""
    pocketsphinx = pytest.importorskip("pocketsphinx", reason="pocketsphinx, which recognises the speech, is absent")
    if not shutil.which("flite"):
        pytest.skip("flite, which synthesises the speech, is absent")
    folder, decoder = tmp_path_factory.mktemp("heard"), pocketsphinx.Decoder(samprate=16000, loglevel="FATAL")
    for name, pairs in SPOKEN.items():
        (folder / name).mkdir()
        (folder / f"{name}.es").write_text("".join(f"{spanish}\n" for spanish, _ in pairs), "utf-8")
        for number, (_, english) in enumerate(pairs):
            subprocess.run(["flite", "-voice", "slt", "-t", english, "-o", folder / "said.wav"], check=True)
            recognise(decoder, folder / "said.wav", folder / name / str(number))
    return folder


def recognise(decoder, audio, stem):
    with wave.open(str(audio)) as file:
        assert file.getframerate() == 16000
        decoder.start_utt()
        decoder.process_raw(file.readframes(file.getnframes()), full_utt=True)
        decoder.end_utt()
    decoder.get_prob()  # works out the lattice's posteriors
    decoder.get_lattice().write_htk(f"{stem}.slf")
    entries = (entry for _, entry in zip(range(50), decoder.nbest(), strict=False) if entry)
    lines = (f"{entry.hypstr} {round(math.log(entry.score, 1.0001))}\n" for entry in entries)
    stem.with_suffix(".nbest").write_text("".join(lines), "utf-8")


@pytest.fixture(scope="module")
def system(heard):
    texts = write_corpus(heard / "texts")
    turned = ["--source", texts / "train.en", "--target", texts / "train.es", "--source-lang", "en"]
    turned += ["--dev-source", texts / "dev.en", "--dev-target", texts / "dev.es", "--target-lang", "es"]
    assert train(texts, heard / "en-es", *turned, "--paths", "phrase", "--genres", "none", "--no-context-lm") == 0
    return heard / "en-es"


@pytest.mark.parametrize(("format", "learner"), [("pocketsphinx", "pairwise"), ("slf", "best")])
def test_recognised_speech_is_translated(heard, system, format, learner, capfd):
    assert all(len(utterance.hypotheses) > 1 for utterance in read_asr(heard / "test", format))
    learning = ["--asr", heard / "rank", "--reference", heard / "rank.es", "--learner", learner]
    assert main(list(map(str, ["speech", "train", system, "--format", format, *learning]))) == 0
    capfd.readouterr()
    assert main(["speech", "translate", str(system), "--format", format, "--asr", str(heard / "test")]) == 0
    lines = capfd.readouterr().out.splitlines()
    for line, (spanish, _) in zip(lines, SPOKEN["test"], strict=True):
        assert len(set(plain_text(line).split()) & set(plain_text(spanish).split())) >= 3, lines

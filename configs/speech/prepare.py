#!/usr/bin/env python3
"""Join and split the corpora for the Fisher experiments in this folder:  python configs/speech/prepare.py"""

import argparse
from collections.abc import Iterable
from pathlib import Path

from semdecode.speech.plain import plain_text
from semdecode.storage.atomic import write_lines
from semdecode.text.lines import read_lines

ROOT = Path(__file__).resolve().parents[2]
TUNING_LINES = 1611  # the first eight conversations of fisher_dev; the other twelve train the reranker
REFERENCES = ("en.0", "en.1", "en.2", "en.3")


def prepare(corpus: Path, text: Path, out: Path) -> None:
    """All English is written as it is scored, without case or punctuation."""

    def read(name: str) -> list[str]:
        return list(read_lines(corpus / name))

    def write(name: str, lines: Iterable[str]) -> None:
        write_lines(out / name, map(plain_text, lines) if ".en" in name else lines)

    rows = zip(*(read_lines(text / f"train.{kind}.gz") for kind in ("es", "en", "genre")), strict=True)
    everyday = [(plain_text(source), target) for source, target, genre in rows if genre == "everyday"]
    paths = read("callhome_train.asr.es") + read("callhome_train.oracle.es")
    calls = list(zip(paths, read("callhome_train.en") * 2, strict=True))
    for name, pairs in (("everyday", everyday), ("calls-and-everyday", calls + everyday)):
        for language, side in zip(("es", "en"), zip(*pairs, strict=True), strict=True):
            write(f"{name}.{language}", side)
    for kind in ("asr.es", *REFERENCES):
        write(f"tune.{kind}", read(f"fisher_dev.{kind}")[:TUNING_LINES])
    for kind in ("plf.gz", "doc", *REFERENCES):
        write(f"rank.{kind}", read(f"fisher_dev.{kind}")[TUNING_LINES:])
    for kind in ("plf.gz", *REFERENCES):
        write(f"fisher_dev2.{kind}", read(f"fisher_dev2.{kind}"))
    for kind in ("plf.gz", "en"):
        write(f"callhome_devtest.{kind}", read(f"callhome_devtest.{kind}"))


if __name__ == "__main__":
    data = ROOT.parent / "shared" / "data"
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--corpus", type=Path, default=data / "slt" / "fisher-callhome", help="Fisher and CALLHOME")
    parser.add_argument("--text", type=Path, default=data / "es-en", help="parallel text with an everyday genre")
    parser.add_argument("--out", type=Path, default=ROOT / "runs" / "fisher-data", help="the experiments' data")
    prepare(**vars(parser.parse_args()))

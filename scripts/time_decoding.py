#!/usr/bin/env python3
"""Time the drop-in on kinds of input that its search was not tuned on, beside Moses2 or, failing that, Moses.

    scripts/time_decoding.py TEXTS --model MODEL --lattices F.plf.gz --moses-bin DIR --out DIR [--only PATTERN]

TEXTS is a folder with train.{en,es}.gz, dev.{en,es} and newstest2012.en, from which English-Spanish models are trained
into the --out folder, once. MODEL is the Spanish-English model of benchmark.py, for the lattices, whose scores are
natural logs. Times are the CPU seconds of one process on one thread, from its start to an answer.
"""

import argparse
import math
import re
import statistics
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from measuring import (
    OURS,
    Arguments,
    absolute_ini,
    as_bytes,
    checkpoints,
    cube,
    print_head,
    print_row,
    probing_ini,
    run,
)

from moses_wrappers.plf import parse_plf
from semdecode.text.lines import read_lines

USUAL = 200  # sentences, about 5,000 words
LONGEST_ARC = 7  # Moses lists every path of up to -max-phrase-length nodes
INPUT_FEATURE = ["-feature-add", "InputFeature num-features=1 num-input-features=1 real-word-count=0"]


class Case(NamedTuple):
    name: str
    ini: Path
    flags: Arguments
    inputs: list[str]  # the first, then a usual amount, then nine times as much
    peer: str = "moses2"
    usual: int = USUAL


def spaced_out(line: str) -> str:
    return " ".join(line.replace(" ", "_"))


def marked_up(line: str) -> str:
    """Every tenth word gets a forced translation."""
    words = line.split()
    return " ".join(f'<n translation="cosa">{w}</n>' if at % 10 == 4 else w for at, w in enumerate(words))


def confusion_network(line: str, others: list[str]) -> str:
    return "".join(f"{word} 0.7 {other} 0.2 *EPS* 0.1\n" for word, other in zip(line.split(), others, strict=False))


def lattices(path: Path) -> Iterator[str]:
    """With probabilities, as Moses wants them."""
    for nodes in map(parse_plf, read_lines(path)):
        if nodes and all(node and max(arc.distance for arc in node) <= LONGEST_ARC for node in nodes):
            arcs = ([(arc.word, math.exp(arc.scores[0]), arc.distance) for arc in node] for node in nodes)
            yield repr(tuple(map(tuple, arcs))).replace(" ", "")


class Models:
    def __init__(self, texts: Path, moses_bin: Path, out: Path) -> None:
        self.texts, self.bin, self.out = texts, moses_bin, out

    def exported(self, name: str, path: str, spell: Callable[[str], str], count: int, *flags: object) -> Path:
        """A model of every fourth training pair, filtered to the first `count` sentences of newstest2012."""
        system, model = self.out / name, self.out / f"{name}-{path}"
        if not model.exists():
            files = {}
            for flag, file, step in ("", "train.{}.gz", 4), ("dev-", "dev.{}", 12 if spell is str else 120):
                for side, language in ("source", "en"), ("target", "es"):
                    lines = list(read_lines(self.texts / file.format(language)))[::step]
                    files[f"--{flag}{side}"] = self._saved(f"{name}.{flag}{side}", list(map(spell, lines)))
            plain = ["--genres", "none", "--no-context-lm", "--paths", path, *flags]
            run([*OURS, "train", *(word for pair in files.items() for word in pair), *plain, "--out", system])
            news = self._saved(f"{name}.news", list(map(spell, read_lines(self.texts / "newstest2012.en")))[:count])
            run([*OURS, "export", system, "--path", path, "--filter", news, "--out", model])
        ini = (model / "moses.ini").read_text()
        (model / "moses2.ini").write_text(probing_ini(ini, self.bin, model) if path == "phrase" else ini)
        return model / "moses.ini"

    def _saved(self, name: str, lines: list[str]) -> Path:
        (self.out / name).write_bytes(as_bytes(lines))
        return self.out / name


def cases(models: Models, spanish: Path, lattice_file: Path) -> Iterator[Case]:
    languages = ["--source-lang", "en", "--target-lang", "es"]
    phrase = models.exported("words", "phrase", str, 10 * USUAL + 1, *languages)
    lines = list(read_lines(phrase.with_name("input.txt")))
    words = " ".join(lines).split()
    yield Case("Pop limit 400", phrase, cube(400), lines)
    yield Case("Pop limit 50", phrase, cube(50), lines)
    yield Case("Stack 200", phrase, ["-search-algorithm", 0], lines, usual=50)
    yield Case("Distortion limit 0", phrase, [*cube(400), "-dl", 0], lines)
    yield Case("Distortion limit 12", phrase, [*cube(400), "-dl", 12], lines)
    yield Case("No distortion limit", phrase, [*cube(400), "-dl", -1], lines, usual=50)
    yield Case("100 distinct", phrase, [*cube(400), "-n-best-list", "/dev/null", 100, "distinct"], lines, usual=50)
    yield Case("Minimum Bayes risk", phrase, [*cube(400), "-mbr"], lines, "moses", usual=20)
    long_lines = [" ".join(words[start : start + 200]) for start in range(0, len(words), 200)]
    yield Case("Lines of 200 words", phrase, cube(400), [lines[0], *long_lines], usual=20)
    yield Case("XML input", phrase, [*cube(400), "-xml-input", "exclusive"], list(map(marked_up, lines)))
    networks = [confusion_network(line, words[at:]) for at, line in enumerate(lines)]
    flags = [*cube(400), *INPUT_FEATURE, "-max-phrase-length", 5, "-inputtype", 1]
    yield Case("Confusion networks", phrase, flags, networks, "moses", usual=20)
    flags = [*cube(400), *INPUT_FEATURE, "-max-phrase-length", LONGEST_ARC, "-inputtype", 2]
    yield Case("Lattices, es-en", spanish, flags, list(lattices(lattice_file)), "moses")
    characters = models.exported("characters", "phrase", spaced_out, 501, "--tokenized")
    yield Case("Characters", characters, cube(400), list(read_lines(characters.with_name("input.txt"))), usual=50)
    chart = models.exported("words", "chart", str, 501, *languages)
    yield Case("Chart, pop limit 100", chart, ["-cube-pruning-pop-limit", 100], lines, usual=50)
    yield Case("Chart, lines of 200 words", chart, ["-cube-pruning-pop-limit", 100], [lines[0], *long_lines], usual=5)


def mean_score(case: Case, answers: list[str]) -> str:
    return "" if "-mbr" in case.flags else f" ({statistics.fmean(float(line.split()[0]) for line in answers):.3f})"


def measure(case: Case, moses_bin: Path) -> None:
    flags, stops = [*case.flags, "-output-hypo-score"], [1, 1 + case.usual, 1 + 10 * case.usual]
    run([*OURS, "-f", case.ini, *flags], case.inputs[:1])
    (one, _), (usual, ours), (large, _) = checkpoints([*OURS, "-f", case.ini, *flags], case.inputs, stops)
    peer = [moses_bin / case.peer, "-f", case.ini.with_name(f"{case.peer}.ini"), *flags]
    (peer_one, _), (peer_usual, theirs) = checkpoints(peer, case.inputs, stops[:2])
    print_row(
        f"{case.name}; {case.usual}",
        f"{one:.2f}",
        f"{usual:.2f}{mean_score(case, ours)}",
        f"{large:.2f}",
        f"{case.peer.capitalize()} {peer_one:.2f}",
        f"{peer_usual:.2f}{mean_score(case, theirs)}",
        f"{(peer_usual - peer_one) / (usual - one):.1f}x",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    for flag in ("--model", "--lattices", "--moses-bin", "--out"):
        parser.add_argument(flag, type=Path, required=True)
    parser.add_argument("--only", default="", help="a regular expression for the names of the rows")
    options = parser.parse_args()
    out = options.out.resolve()
    (spanish := out / "es-en" / "moses.ini").parent.mkdir(parents=True, exist_ok=True)
    spanish.write_text(absolute_ini(options.model.resolve()))
    print_head("Input; usual number", "One", "Usual", "Ten times", "Peer: one", "Peer: usual", "Ratio after the first")
    for case in cases(Models(options.texts, options.moses_bin, out), spanish, options.lattices):
        if re.search(options.only, case.name):
            measure(case, options.moses_bin)


if __name__ == "__main__":
    main()

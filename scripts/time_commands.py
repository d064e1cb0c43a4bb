#!/usr/bin/env python3
"""Time every command, and its Python and server forms, on one sentence, on a usual input and on ten times that.

    scripts/time_commands.py TEXTS --speech FOLDER --moses-bin DIR --out DIR [--only PATTERN]

TEXTS is a folder with train.{en,es}.gz, dev.{en,es} and newstest2012.{en,es}. FOLDER has fisher_dev2.plf.gz and
fisher_dev2.en.0. Later rows use the systems that the rows for `train` leave in the --out folder. Times are the CPU
seconds of the whole process on one thread, with kernels compiled.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import urllib.request
import xmlrpc.client
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from measuring import OURS, Arguments, as_bytes, cpu_seconds, print_head, print_row, run
from moses_pipeline import MosesPipeline, child_seconds

from semdecode.text.lines import read_lines

PAIRS, SENTENCES = 2000, 200  # the usual amounts; ten times as many pairs train the system that the other rows use
FEWEST_LESSONS = 5  # one lattice trains no reranker
FEWEST_FOR_GIZA = 100
BASELINE = ["--paths", "phrase", "--genres", "none", "--no-context-lm"]
ONE_THREAD = ["--threads", 1]
PYTHON = "import semdecode, sys; system = semdecode.load(sys.argv[1], threads=1)\n"
EXPERIMENT = """\
source_lang = "en"
target_lang = "es"
system = "{}"
dev = {{ source = "{}", references = "{}" }}
test = [{{ name = "news", source = "{}", references = "{}" }}]
"""

Timer = Callable[[int], float]


class Row(NamedTuple):
    name: str
    usual: int
    unit: str
    seconds: Timer
    peer: tuple[str, Timer] | None = None


class Commands:
    def __init__(self, texts: Path, speech: Path, moses_bin: Path, out: Path) -> None:
        self.texts, self.speech, self.bin, self.out = texts, speech, moses_bin, out
        self.system, self.baseline = (out / f"{name}-{10 * PAIRS}" for name in ("default", "baseline"))

    def part(self, file: Path, count: int) -> Path:
        """A file of that many lines, spread evenly over another."""
        if not (path := self.out / f"{count}.{file.name.removesuffix('.gz')}").exists():
            lines = list(read_lines(file))
            path.write_bytes(as_bytes([lines[(2 * at + 1) * len(lines) // (2 * count)] for at in range(count)]))
        return path

    def sides(self, pattern: str, count: int, languages: str = "en es") -> list[Path]:
        return [self.part(self.texts / pattern.format(language), count) for language in languages.split()]

    def news(self, count: int) -> list[str]:
        return list(read_lines(self.sides("newstest2012.{}", count)[0]))

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.out / name, ignore_errors=True)
        return self.out / name

    def ours(self, *arguments: object) -> float:
        return run([*OURS, *arguments]).cpu

    def train(self, name: str, pairs: int, flags: Arguments, languages: str = "en es") -> float:
        files = [*self.sides("train.{}.gz", pairs, languages), *self.sides("dev.{}", -(-pairs // 100), languages)]
        names = ["--source", "--target", "--dev-source", "--dev-target", "--source-lang", "--target-lang"]
        named = [word for pair in zip(names, [*files, *languages.split()], strict=True) for word in pair]
        return self.ours("train", *named, *flags, *ONE_THREAD, "--out", self.fresh(f"{name}-{pairs}"))

    def train_with_moses(self, pairs: int) -> float:
        pairs = max(pairs, FEWEST_FOR_GIZA)
        texts, dev = self.sides("train.{}.gz", pairs), self.sides("dev.{}", -(-pairs // 100))
        return child_seconds(partial(MosesPipeline(self.bin, self.fresh("pipeline")).train, texts, dev))

    def tune_with_moses(self, count: int) -> float:
        if not (ini := self.out / f"moses-{10 * PAIRS}" / "moses.ini").exists():
            self.export(10 * PAIRS)
        moses = MosesPipeline(self.bin, self.fresh("pipeline"))
        return child_seconds(partial(moses.tune, ini, self.sides("newstest2012.{}", count), 3))

    def tune(self, count: int) -> float:
        source, target = self.sides("newstest2012.{}", count)
        texts = ["--source", source, "--target", target]
        return self.ours("tune", self.baseline, *texts, "--rounds", 3, *ONE_THREAD, "--out", self.fresh("tuned"))

    def translate(self, count: int, *flags: object, joined: int = 1) -> float:
        lines = self.news(count * joined)
        lines = [" ".join(lines[at : at + joined]) for at in range(0, len(lines), joined)]
        return run([*OURS, "translate", self.system, *flags, *ONE_THREAD], lines).cpu

    def python(self, count: int, loop: str) -> float:
        return run([sys.executable, "-c", PYTHON + loop, self.system], self.news(count)).cpu

    def serve(self, count: int, ask: Callable[[str, str], object]) -> float:
        command = list(map(str, [*OURS, "serve", self.system, "--port", 0, *ONE_THREAD]))
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
            try:
                url = next(found[0] for line in server.stderr or () if (found := re.search(r"http://[\d.:]+", line)))
                for line in self.news(count):
                    ask(url, line)
                return cpu_seconds(server.pid)
            finally:
                server.terminate()

    def outputs(self, count: int) -> list[Path]:
        """The two paths' translations."""
        files = {path: self.out / f"{count}.{path}" for path in ("phrase", "chart")}
        for path, file in files.items():
            if not file.exists():
                file.write_bytes(
                    as_bytes(run([*OURS, "translate", self.system, "--path", path], self.news(count)).lines)
                )
        return list(files.values())

    def evaluate(self, count: int, *flags: object) -> float:
        reference = self.sides("newstest2012.{}", count)[1]
        return self.ours("evaluate", *self.outputs(count), "--reference", reference, *flags, *ONE_THREAD)

    def evaluate_with_moses(self, count: int) -> float:
        """Only four of our metrics, with no test of significance."""
        metrics = [word for name in ("BLEU", "TER", "WER", "PER") for word in ("--sctype", name)]
        files = ["--reference", self.sides("newstest2012.{}", count)[1]]
        return sum(run([self.bin / "evaluator", *metrics, *files, "--candidate", f]).cpu for f in self.outputs(count))

    def experiment(self, count: int) -> float:
        files = [self.system, *self.sides("dev.{}", -(-count // 10)), *self.sides("newstest2012.{}", count)]
        (self.out / "news.toml").write_text(EXPERIMENT.format(*files))
        return self.ours("run", self.out / "news.toml", "--out", self.fresh("run"), *ONE_THREAD)

    def spoken(self, action: str, count: int) -> float:
        if not (system := self.out / f"spanish-{10 * PAIRS}").exists():
            self.train("spanish", 10 * PAIRS, BASELINE, "es en")
        count = max(count, FEWEST_LESSONS) if action == "train" else count
        flags: list[object] = ["--asr", self.part(self.speech / "fisher_dev2.plf.gz", count), *ONE_THREAD]
        if action == "train":
            flags += ["--reference", self.part(self.speech / "fisher_dev2.en.0", count)]
            system = shutil.copytree(system, self.fresh("speech"))
        return self.ours("speech", action, system if action == "train" else self.out / "speech", *flags)

    def export(self, pairs: int) -> float:
        return self.ours("export", self.out / f"baseline-{pairs}", "--out", self.fresh(f"moses-{pairs}"), *ONE_THREAD)

    def first_load(self, program: Arguments, pairs: int) -> float:
        command = [*program, "-f", self.out / f"moses-{pairs}" / "moses.ini"]
        return run(command, ["the house"], SEMDECODE_CACHE=str(self.fresh("cache"))).cpu

    def lm_rows(self) -> Iterator[Row]:
        def text(count: int) -> Path:
            return self.sides("train.{}.gz", count)[1]

        def train(count: int, name: str, *flags: object) -> float:
            return self.ours("lm", "train", "--text", text(count), "--out", self.fresh(name), *flags)

        def lmplz(count: int) -> float:
            flags = ["-o", 5, "-S", "1G", "--discount_fallback", "--skip_symbols", "--arpa", "/dev/null"]
            return run([self.bin / "lmplz", *flags, "--text", text(count)]).cpu

        def perplexity(count: int, name: str) -> float:
            return self.ours("lm", "perplexity", self.out / name, "--text", text(count))

        def query(count: int) -> float:
            return run([self.bin / "query", "-v", "summary", self.out / "lm.binary"], list(read_lines(text(count)))).cpu

        yield Row("`lm train`, ARPA", 15_000, "lines", lambda n: train(n, "lm.arpa"), ("lmplz", lmplz))
        yield Row("`lm train`, binary", 15_000, "lines", lambda n: train(n, "lm.binary"))
        yield Row("`lm perplexity`", 15_000, "lines", lambda n: perplexity(n, "lm.binary"), ("query", query))
        yield Row("`lm train --kind context`", PAIRS, "lines", lambda n: train(n, "context", "--kind", "context"))
        yield Row("`lm perplexity`, context LM", PAIRS, "lines", lambda n: perplexity(n, "context"))

    def rows(self) -> Iterator[Row]:
        def lines(name: str, seconds: Timer, usual: int = SENTENCES) -> Row:
            return Row(name, usual, "lines", seconds)

        pipeline = ("GIZA++ and the scripts", self.train_with_moses)
        yield Row("`train`, phrase path alone", PAIRS, "pairs", lambda n: self.train("baseline", n, BASELINE), pipeline)
        yield Row("`train`", PAIRS, "pairs", lambda n: self.train("default", n, []))
        yield Row("`tune --rounds 3`", 50, "lines", self.tune, ("mert-moses.pl", self.tune_with_moses))
        yield Row("`inspect`", PAIRS, "pairs", lambda n: self.ours("inspect", self.out / f"default-{n}"))
        yield Row("`export`", PAIRS, "pairs", self.export)
        moses2 = ("Moses2", lambda n: self.first_load([self.bin / "moses2"], n))
        yield Row("`-f`, first load of that text model", PAIRS, "pairs", lambda n: self.first_load(OURS, n), moses2)
        plain = ["--genre", "none", "--no-context-lm"]
        yield lines("`translate`, phrase path alone", lambda n: self.translate(n, "--path", "phrase", *plain))
        yield lines("`translate`, chart path alone", lambda n: self.translate(n, "--path", "chart", *plain))
        yield lines("`translate`", self.translate)
        everything = ["--path", "route", "--context-lm"]
        yield lines("`translate --path route --context-lm`", lambda n: self.translate(n, *everything))
        yield lines("The same, 8 sentences a line", lambda n: self.translate(n, *everything, joined=8), 25)
        yield lines("Python, `translate_many`", lambda n: self.python(n, "list(system.translate_many(sys.stdin))"))
        yield lines("Python, `translate`", lambda n: self.python(n, "list(map(system.translate, sys.stdin))"))
        yield lines("Python, `nbest` of 10", lambda n: self.python(n, "list(map(system.nbest, sys.stdin))"))
        yield lines("`serve`, a JSON request each", lambda n: self.serve(n, ask_json))
        yield lines("`serve`, an XML-RPC call each", lambda n: self.serve(n, ask_rpc))
        yield Row("`evaluate`, two systems", SENTENCES, "lines", self.evaluate, ("evaluator", self.evaluate_with_moses))
        report = ["--metrics", "bleu", "--report", self.out / "report.html"]
        yield lines("`evaluate --metrics bleu --report`", lambda n: self.evaluate(n, *report))
        yield lines("`combine`, two systems", lambda n: self.ours("combine", *self.outputs(n), *ONE_THREAD))
        yield lines("`run`, given the system", self.experiment, 50)
        yield Row("`speech train`, es-en", 50, "lattices", lambda n: self.spoken("train", n))
        yield Row("`speech translate`, es-en", 100, "lattices", lambda n: self.spoken("translate", n))
        yield from self.lm_rows()


def ask_json(url: str, line: str) -> None:
    with urllib.request.urlopen(f"{url}/translate", json.dumps({"text": line}).encode()) as reply:
        reply.read()


def ask_rpc(url: str, line: str) -> None:
    with xmlrpc.client.ServerProxy(f"{url}/RPC2") as moses:
        moses.translate({"text": line})


def three_times(seconds: Timer, usual: int) -> list[str]:
    """Of two runs on one sentence the faster counts, since the first may compile."""
    times = [min(seconds(1), seconds(1)), seconds(usual), seconds(10 * usual)]
    return [f"{time:.{1 if time >= 10 else 2}f}" for time in times]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("texts", type=Path)
    for flag in ("--speech", "--moses-bin", "--out"):
        parser.add_argument(flag, type=Path, required=True)
    parser.add_argument("--only", default="", help="a regular expression for the names of the rows")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    print_head("Command", "Usual input", "One", "Usual", "Ten times", "Moses's program")
    for row in Commands(options.texts, options.speech, options.moses_bin, options.out.resolve()).rows():
        if re.search(options.only, row.name):
            ours = three_times(row.seconds, row.usual)
            peer = f"{row.peer[0]}: {', '.join(three_times(row.peer[1], row.usual))}" if row.peer else ""
            print_row(row.name, f"{row.usual:,} {row.unit}", *ours, peer)


if __name__ == "__main__":
    main()

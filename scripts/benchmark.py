#!/usr/bin/env python3
"""Time semdecode beside Moses and Moses2, and draw speed against model score.

    scripts/benchmark.py MODEL --moses-bin DIR --out DIR [--chart-system SYSTEM] [--semantics SYSTEM TEXT] [--only PART]

MODEL is a folder with moses.ini, phrase-table.gz, reordering-table.gz (in the same order), lm.arpa.gz, input.es and
reference.en. DIR holds moses, moses2, build_binary and CreateProbingPT. Tables go to stdout, plots to the --out folder.
A speed is words per CPU second of one process, from its first translation to its last. It needs Linux.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import sacrebleu
from matplotlib.figure import Figure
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
    read_lines,
    run,
)

REPEAT_SECONDS = 5
SAME_SCORE = 2e-3  # Moses prints six digits
SEMANTIC_FLAGS = (
    "--path phrase --genre none --no-context-lm",
    "--path phrase --genre infer --no-context-lm",
    "--path route --genre infer --context-lm",
    "--path chart --genre infer --context-lm",
)


@dataclass(frozen=True)
class Result:
    speed: float
    scores: list[float]
    texts: list[str]

    @property
    def score(self) -> float:
        return statistics.fmean(self.scores)


def decode_once(command: Arguments, lines: Sequence[str]) -> Result:
    """Time a decoder from its first answer to its last, so that neither loading nor exiting counts."""
    (start, first), (stop, others) = checkpoints(command, lines, [1, len(lines)])
    scores, _, texts = zip(*(answer.partition(" ") for answer in first + others), strict=True)
    words = sum(len(line.split()) for line in lines[1:])
    return Result(words / (stop - start), list(map(float, scores)), list(texts))


def measure(decoder: Arguments, flags: Arguments, lines: Sequence[str]) -> Result:
    """The run of median speed, among as many as fit in a few seconds."""
    results: list[Result] = []
    deadline = time.monotonic() + REPEAT_SECONDS
    while len(results) % 2 == 0 or time.monotonic() < deadline:
        results.append(decode_once([*decoder, *flags, "-output-hypo-score"], lines))
    return sorted(results, key=lambda result: result.speed)[len(results) // 2]


def comparison(ours: Result, peer: Result) -> list[str]:
    differences = [our - their for our, their in zip(ours.scores, peer.scores, strict=True)]
    below, above = sum(d < -SAME_SCORE for d in differences), sum(d > SAME_SCORE for d in differences)
    speeds = [f"{result.speed:,.0f} ({result.score:.4f})" for result in (ours, peer)]
    return [*speeds, f"{ours.speed / peer.speed:.1f}x", f"{below} / {above} of {len(differences):,}"]


class Benchmark:
    def __init__(self, model: Path, moses_bin: Path, out: Path) -> None:
        self.model, self.bin, self.out = model, moses_bin, out
        self.input = read_lines((model / "input.es").read_bytes())
        self.references = read_lines((model / "reference.en").read_bytes())
        if not (out / "lm.probing").exists():
            run([moses_bin / "build_binary", model / "lm.arpa.gz", out / "lm.probing"])
        binary_ini = absolute_ini(model).replace(str(model / "lm.arpa.gz"), str(out / "lm.probing"))
        (out / "binary-lm.ini").write_text(binary_ini)
        (out / "moses2.ini").write_text(probing_ini(binary_ini, moses_bin, out))
        self.ours = [*OURS, "-f", model / "moses.ini"]
        self.ours_with_binary = [*OURS, "-f", out / "binary-lm.ini"]
        self.moses = [moses_bin / "moses", "-v", 0, "-f", out / "binary-lm.ini"]
        self.moses2 = [moses_bin / "moses2", "-f", out / "moses2.ini"]
        run(self.ours, self.input[:1])

    def phrase(self) -> None:
        print_head("Search", "semdecode", "Moses2", "Ratio", "Sentences below / above Moses2", "BLEU")
        peer = measure(self.moses2, cube(400), self.input)
        self._compare("pop limit 400", measure(self.ours, cube(400), self.input), peer)
        self._compare("the same, KenLM binary", measure(self.ours_with_binary, cube(400), self.input), peer)
        self._compare("pop limit 1000", *(measure(d, cube(1000), self.input) for d in (self.ours, self.moses2)))
        self._compare("stack 200, every 8th line", *(measure(d, [], self.input[::8]) for d in (self.ours, self.moses2)))
        lists = [self.out / "ours.nbest", self.out / "moses2.nbest"]
        flags = [[*cube(400), "-n-best-list", path, 100, "distinct"] for path in lists]
        results = measure(self.ours, flags[0], self.input[::8]), measure(self.moses2, flags[1], self.input[::8])
        self._compare("pop limit 400, 100 distinct, every 8th line", *results)
        sizes = [len(read_lines(path.read_bytes())) / len(self.input[::8]) for path in lists]
        print(f"\nEntries per n-best list: semdecode {sizes[0]:.1f}, Moses2 {sizes[1]:.1f}")

    def _compare(self, name: str, ours: Result, peer: Result) -> None:
        references = self.references[:: len(self.references) // len(ours.texts)]
        bleu = (sacrebleu.corpus_bleu(r.texts, [references], tokenize="none", force=True) for r in (ours, peer))
        print_row(name, *comparison(ours, peer), " / ".join(f"{score.score:.2f}" for score in bleu))

    def process(self) -> None:
        def median_wall(command: Arguments, lines: Sequence[str] = ()) -> float:
            return statistics.median(run(command, lines).wall for _ in range(5))

        print_head("What", "Measured")
        start = median_wall(self.ours, self.input[:1])
        print_row("Start to first translation, caches warm", f"{start:.2f} s")
        print_row("`--help`", f"{median_wall([*OURS, '--help']):.2f} s")
        with tempfile.TemporaryDirectory() as empty:
            first = run(self.ours, self.input[:1], NUMBA_CACHE_DIR=f"{empty}/code", SEMDECODE_CACHE=f"{empty}/models")
        print_row("First run ever", f"{first.wall:.0f} s")
        for limit in (400, 1000):
            pairs = [[run([*self.ours, *cube(limit), "-threads", n], self.input) for n in (1, 2)] for _ in range(5)]
            gain = statistics.median((one.wall - start) / (two.wall - start) for one, two in pairs)
            same = "same" if all(one.lines == two.lines for one, two in pairs) else "DIFFERENT"
            print_row(f"Two threads against one, pop limit {limit}", f"{gain:.2f}x, {same} output")
        print_row("Peak memory, one thread", f"{max(one.megabytes for one, _ in pairs):.0f} MB")
        words = " ".join(self.input).split()
        times = (median_wall(self.ours, [" ".join(words[:length])]) - start for length in (1500, 6000))
        print_row("One line of 1,500 words, of 6,000 words", ", ".join(f"{seconds:.2f} s" for seconds in times))

    def curves(self) -> None:
        searches = {f"pop {limit}": cube(limit) for limit in (30, 100, 400, 1000)}
        decoders: dict[str, Arguments] = {"semdecode": self.ours, "Moses2": self.moses2, "Moses": self.moses}
        self._curves("phrase", decoders, {**searches, "stack 200": []}, self.input[::8])

    def chart(self, system: Path) -> None:
        lines, model = self.input[::12], self.out / "chart"
        (self.out / "chart.input").write_bytes(as_bytes(lines))
        if not model.exists():
            run([*OURS, "export", system, "--path", "chart", "--filter", self.out / "chart.input", "--out", model])
        programs: dict[str, Arguments] = {
            "semdecode": OURS,
            "Moses2": [self.bin / "moses2"],
            "Moses": [self.bin / "moses", "-v", 0],
        }
        decoders: dict[str, Arguments] = {
            name: [*program, "-f", model / "moses.ini"] for name, program in programs.items()
        }
        run(decoders["semdecode"], lines[:1])
        searches: dict[str, Arguments] = {
            f"pop {limit}": ["-cube-pruning-pop-limit", limit] for limit in (30, 100, 1000)
        }
        self._curves("chart", decoders, searches, lines)

    def semantics(self, system: Path, text: Path) -> None:
        """Our side includes tokenising and restoring the raw text; Moses2 gets tokens."""

        def exported(path: str) -> Path:
            if not (folder := self.out / f"plain-{path}").exists():
                run([*OURS, "export", system, "--path", path, "--filter", text, "--out", folder])
            return folder

        model, lines = exported("phrase"), read_lines(text.read_bytes())
        (model / "moses2.ini").write_text(probing_ini((model / "moses.ini").read_text(), self.bin, model))
        tokens = read_lines((model / "input.txt").read_bytes())
        words = sum(len(line.split()) for line in tokens[1:])

        def timed(command: Arguments, given: list[str]) -> tuple[float, float]:
            (start, _), (stop, _) = checkpoints(command, given, [1, len(given)])
            return words / (stop - start), stop

        peer, whole = timed([self.bin / "moses2", "-f", model / "moses2.ini", *cube(400)], tokens)
        print_head("Program", "Words per CPU second", "Ratio", "Whole process, CPU seconds")
        print_row("Moses2, plain model, pop limit 400", f"{peer:,.0f}", "", f"{whole:.1f}")
        chart_speed, whole = timed([self.bin / "moses2", "-f", exported("chart") / "moses.ini"], tokens)
        print_row("Moses2, plain chart model", f"{chart_speed:,.0f}", f"{chart_speed / peer:.1f}x", f"{whole:.1f}")
        for flags in SEMANTIC_FLAGS:
            speed, whole = timed([*OURS, "translate", system, "--threads", 1, *flags.split()], lines)
            print_row(f"`translate {flags}`", f"{speed:,.0f}", f"{speed / peer:.1f}x", f"{whole:.1f}")

    def _curves(
        self, name: str, decoders: dict[str, Arguments], searches: dict[str, Arguments], lines: list[str]
    ) -> None:
        print_head(f"Search ({name})", "semdecode", "Moses2", "Ratio", "Sentences below / above Moses2", "Moses")
        rows = []
        for label, flags in searches.items():
            ours, moses2, moses = (measure(decoder, flags, lines) for decoder in decoders.values())
            print_row(label, *comparison(ours, moses2), f"{moses.speed:,.0f} ({moses.score:.4f})")
            rows.append((ours, moses2, moses))
        figure = Figure(figsize=(7, 4.5), layout="constrained")
        axes = figure.subplots()
        for decoder, results in zip(decoders, zip(*rows, strict=True), strict=True):
            axes.semilogx([r.speed for r in results], [r.score for r in results], "o-", label=decoder)
            for label, result in zip(searches, results, strict=True):
                axes.annotate(label, (result.speed, result.score), (4, 4), textcoords="offset points", fontsize=7)
        axes.set(xlabel="words per CPU second", ylabel="mean model score", title=f"{name.capitalize()} search")
        axes.ticklabel_format(axis="y", useOffset=False)
        axes.margins(0.1)
        axes.legend()
        figure.savefig(self.out / f"{name}-speed.png", dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("--moses-bin", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="a folder for converted models and plots")
    parser.add_argument("--chart-system", type=Path, help="a trained system with a chart path, for the same languages")
    parser.add_argument("--semantics", type=Path, nargs=2, metavar=("SYSTEM", "TEXT"), help="all parts, and raw text")
    parser.add_argument("--only", choices=["phrase", "process", "curves", "chart", "semantics"])
    options = parser.parse_args()
    if options.only == "chart" and not options.chart_system:
        parser.error("--only chart needs --chart-system")
    if options.only == "semantics" and not options.semantics:
        parser.error("--only semantics needs --semantics")
    options.out.mkdir(parents=True, exist_ok=True)
    benchmark = Benchmark(options.model.resolve(), options.moses_bin.resolve(), options.out.resolve())
    for part in (benchmark.phrase, benchmark.process, benchmark.curves):
        if options.only in (None, part.__name__):
            part()
    if options.chart_system and options.only in (None, "chart"):
        benchmark.chart(options.chart_system)
    if options.semantics and options.only in (None, "semantics"):
        benchmark.semantics(*options.semantics)


if __name__ == "__main__":
    main()

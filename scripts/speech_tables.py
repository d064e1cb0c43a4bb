#!/usr/bin/env python3
"""The tables of Ng et al. (2016) on the Fisher and CALLHOME corpus, and a plot of BLEU against the share reranked.

    scripts/speech_tables.py MATCHED MISMATCHED FISHER_CALLHOME --cache DIR --plot FILE.png

MATCHED is a system that was trained on conversations and MISMATCHED one that was not. Both were tuned on the first
1,611 lines of fisher_dev; the rest trains the rerankers and chooses their settings. Markdown tables go to stdout.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from fisher_lists import K, Lists, load_lists
from matplotlib.figure import Figure
from measuring import print_head, print_row
from numpy.typing import NDArray

from semdecode.evaluation.bleu import LENGTH, REFERENCE_LENGTH, corpus_bleu
from semdecode.evaluation.significance import LEVEL, paired_bootstrap
from semdecode.speech.learners import Ranker, Settings, fit, select
from semdecode.speech.learners.selection import CHOICES

LEARNERS = {
    "single": Settings("single"),
    "pairwise": Settings("pairwise"),
    **{f"M = {m}": Settings("mplet", m=m) for m in (2, 3, 4)},
}
PROJECTED = ("single", "pairwise")
GATED = ("single", "pairwise", "M = 2")
SIZES = DIMENSIONS = range(3, K + 1)
SHARES = np.linspace(0, 1, 21)


class Rerankers:
    """Those of one MT system, with settings and gates from cross-validation on the full lists."""

    def __init__(self, train: Lists) -> None:
        def selected(start: Settings, choices: dict[str, Sequence[Any]]) -> Ranker:
            return select(train.rows, train.labels, start, train.confidences, train.docs, choices=choices).ranker

        unprojected = {name: CHOICES[name] for name in ("c", "gamma")}
        self.full = {name: selected(start, unprojected) for name, start in LEARNERS.items()}
        self.by_dimensions = {}
        for name in PROJECTED:
            start = replace(self.full[name].settings, dimensions=DIMENSIONS[0])
            best = self.full[f"{name} + projection"] = selected(start, {"dimensions": DIMENSIONS, **unprojected})
            trials = [replace(best.settings, dimensions=count) for count in DIMENSIONS]
            self.by_dimensions[name] = [fit(train.rows, train.labels, trial) for trial in trials]
        self.by_size = {}
        for size in SIZES:
            short = train.shortened(size)
            names = [name for name, settings in LEARNERS.items() if settings.arity <= size]
            self.by_size[size] = {name: fit(short.rows, short.labels, self.full[name].settings) for name in names}


class Setting:
    def __init__(self, name: str, rerankers: Rerankers, test: Lists) -> None:
        self.name, self.rerankers, self.test = name, rerankers, test
        self.confidences = np.array(test.confidences)
        self.firsts = np.zeros(len(test.rows), int)
        self.choices = {name: choose(ranker, test) for name, ranker in rerankers.full.items()}

    def cell(self, choices: NDArray[Any]) -> str:
        """BLEU, with a star if it is significantly above that of the first hypotheses."""
        found = paired_bootstrap(self.test.chosen_counts(self.firsts), self.test.chosen_counts(choices), corpus_bleu)
        return f"{self.test.bleu(choices):.2f}" + "\\*" * (found.p < LEVEL)

    def curve(self, learner: str) -> list[float]:
        """BLEU when each of SHARES is reranked, the least confident utterances first."""
        places = self.confidences.argsort(kind="stable").argsort()
        return [self.test.bleu(self.choices[learner] * (places < share * len(places))) for share in SHARES]


def choose(ranker: Ranker, lists: Lists) -> NDArray[Any]:
    return np.array([ranker.scores(rows).argmax() for rows in lists.rows])


def print_table(title: str, header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}")
    print_head(*map(str, header))
    for row in rows:
        print_row(*(f"{cell:.2f}" if isinstance(cell, float) else cell for cell in row))


def print_learners(settings: list[Setting]) -> None:
    names = [name + projection for name in PROJECTED for projection in ("", " + projection")] + ["M = 2", "M = 3"]
    rows = []
    for each in settings:
        oracle = each.test.bleu([int(labels.argmax()) for labels in each.test.labels])
        rows.append(
            [each.name, each.test.bleu(each.firsts), *(each.cell(each.choices[name]) for name in names), oracle]
        )
    print_table("Learners", ["Setting", "First hypothesis", *names, "Best METEOR"], rows)


def print_lengths(settings: list[Setting]) -> None:
    rows = []
    for each in settings:
        cells = []
        for choices in (each.firsts, *(each.choices[name] for name in GATED)):
            meteor = np.mean([labels[at] for labels, at in zip(each.test.labels, choices, strict=True)])
            counts = each.test.chosen_counts(choices).sum(axis=0)
            cells.append(f"{100 * meteor:.2f} ({counts[LENGTH] / counts[REFERENCE_LENGTH]:.3f})")
        rows.append([each.name, *cells])
    print_table("Mean METEOR and length ratio", ["Setting", "First hypothesis", *GATED], rows)


def print_sizes(settings: list[Setting]) -> None:
    rows = []
    for each in settings:
        columns = [(each.rerankers.by_size[size], each.test.shortened(size)) for size in SIZES]
        for name in LEARNERS:
            cells = [test.bleu(choose(rankers[name], test)) if name in rankers else "" for rankers, test in columns]
            rows.append([each.name, name, *cells])
    print_table("List length", ["Setting", "Learner", *(f"K = {size}" for size in SIZES)], rows)


def print_projections(settings: list[Setting]) -> None:
    rows = [
        [
            each.name,
            name,
            each.test.bleu(each.choices[name]),
            *(each.test.bleu(choose(one, each.test)) for one in rankers),
        ]
        for each in settings
        for name, rankers in each.rerankers.by_dimensions.items()
    ]
    print_table("Projection", ["Setting", "Learner", "None", *DIMENSIONS], rows)


def print_gates(settings: list[Setting]) -> None:
    rows = []
    for each in settings:
        for name in GATED:
            passed = np.array([each.rerankers.full[name].reranks(confidence) for confidence in each.confidences])
            tuned = [each.cell(each.choices[name] * passed), f"{passed.mean():.0%}"]
            rows.append([each.name, name, *each.curve(name)[::4], *tuned])
    print_table("Gate", ["Setting", "Learner", *(f"{share:.0%}" for share in SHARES[::4]), "Tuned", "Its share"], rows)


def print_settings(settings: list[Setting]) -> None:
    rows = [
        [each.name, name, f"{ranker.settings.c:g}", f"{ranker.settings.gamma:g}", ranker.settings.dimensions or ""]
        for each in settings
        for name, ranker in each.rerankers.full.items()
    ]
    print_table("Chosen settings", ["Setting", "Learner", "C", "Gamma", "Dimensions"], rows)


def plot_gates(settings: list[Setting], file: Path) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    for axes, each in zip(figure.subplots(1, len(settings), squeeze=False)[0], settings, strict=True):
        for name, style in zip(GATED, (":", "-", "--"), strict=True):
            axes.plot(100 * SHARES, each.curve(name), style, label=name)
        axes.set(title=f"Setting {each.name}", xlabel="Utterances reranked (%)", ylabel="BLEU")
        axes.grid(alpha=0.3)
    figure.axes[0].legend()
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("matched", "mismatched", "corpus"):
        parser.add_argument(name, type=Path)
    for name in ("--cache", "--plot"):
        parser.add_argument(name, type=Path, required=True)
    arguments = parser.parse_args()
    tests = {
        arguments.matched: {"A": "fisher_dev2"},
        arguments.mismatched: {"B": "fisher_dev2", "C": "callhome_devtest"},
    }
    settings = []
    for system, sets in tests.items():
        rerankers = Rerankers(load_lists(system, arguments.corpus, "fisher_dev", arguments.cache))
        for name, test in sets.items():
            settings.append(Setting(name, rerankers, load_lists(system, arguments.corpus, test, arguments.cache)))
    for report in (print_learners, print_lengths, print_sizes, print_projections, print_gates):
        report(settings)
    print_settings(settings[:2])
    plot_gates(settings, arguments.plot)


if __name__ == "__main__":
    main()

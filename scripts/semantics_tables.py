#!/usr/bin/env python3
"""What genres, routing and the context LM are worth on test sets, in cased sacreBLEU and in perplexity.

    scripts/semantics_tables.py SYSTEM... --test test.es test.en [--test ...] [--only gains|routes|perplexity]

The systems differ only in their --seed, and figures are their means. Lines are translated without document ids.
"""

import argparse
import statistics
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from measuring import print_head, print_row
from numpy.typing import NDArray

import semdecode
from semdecode.evaluation.bleu import corpus_bleu, count_matches
from semdecode.evaluation.significance import paired_bootstrap
from semdecode.evaluation.words import split_words
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import CONTEXT_FILE, CONTEXT_LM, PATHS
from semdecode.lm.context.model import load_context_lm
from semdecode.lm.load import load_lm
from semdecode.lm.perplexity import perplexity
from semdecode.routing.comparison import compare_routes
from semdecode.text.corpus import corpus_from_lines
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import load_pipeline


class Test(NamedTuple):
    source: Path
    reference: Path


class Parts(NamedTuple):
    path: str = "phrase"
    genre: str = "none"
    context_lm: bool | None = False


ROWS = {
    "Genres alone": Parts(genre="infer"),
    "Context LM alone": Parts(context_lm=True),
    "Router alone": Parts("route"),
    "All three": Parts("route", "infer", True),
    "The default": Parts("auto", "auto", None),
}


@cache
def counts(system: Path, test: Test, parts: Parts) -> NDArray[np.int32]:
    """BLEU's, on the words of sacreBLEU's tokeniser."""
    with semdecode.load(system, **parts._asdict()) as loaded:
        pairs = zip(loaded.translate_many(read_lines(test.source)), read_lines(test.reference), strict=True)
        return np.concatenate([count_matches([_words(found.text)], [_words(wanted)]) for found, wanted in pairs])


def _words(text: str) -> str:
    return " ".join(split_words(text))


def bleu(rows: NDArray[Any]) -> float:
    return 100 * corpus_bleu(rows)


def gains(systems: Sequence[Path], tests: Sequence[Test]) -> None:
    """The p is the highest among the systems."""

    def cells(parts: Parts) -> Iterator[str]:
        for test in tests:
            pairs = [(counts(system, test, Parts()), counts(system, test, parts)) for system in systems]
            found = [paired_bootstrap(*pair, bleu) for pair in pairs]
            gain, p = statistics.fmean(each.difference for each in found), max(each.p for each in found)
            yield f"{statistics.fmean(bleu(rows) for _, rows in pairs):.2f}"
            yield f"{gain:+.2f} (p = {p:.3f})" if parts != Parts() else ""

    print_head("Parts", *(name for test in tests for name in (f"`{test.source.stem}`", "Gain")))
    for name, parts in {"Plain phrase path": Parts(), **ROWS}.items():
        print_row(name, *cells(parts))


def routes(systems: Sequence[Path], tests: Sequence[Test]) -> None:
    """Each path has the parts that the router was trained with."""

    def compare(system: Path, test: Test) -> list[float]:
        with semdecode.load(system, path="route") as routed:
            chosen = [routed.analyse(line).path for line in read_lines(test.source)]
        found = compare_routes({path: counts(system, test, Parts(path, "auto", None)) for path in PATHS}, chosen)
        share = 100 * chosen.count("chart") / len(chosen)
        return [*found["fixed"].values(), found["random"], found["routed"], found["oracle"], share]

    print_head("Text", "Phrase", "Chart", "Random", "Routed", "Oracle", "Sent to chart, %")
    for test in tests:
        means = np.mean([compare(system, test) for system in systems], axis=0)
        print_row(f"`{test.source.stem}`", *(f"{mean:.2f}" for mean in means))


def perplexities(systems: Sequence[Path], tests: Sequence[Test]) -> None:
    """No seed changes the language models."""
    system = SystemFolder(systems[0])
    pipeline = load_pipeline(system.part("text").folder)
    [file] = system.part("lm").folder.glob("*.binary")
    models = load_lm(file), load_context_lm(system.part(CONTEXT_LM).folder / CONTEXT_FILE)
    print_head("Text", "Kneser-Ney", "Context LM", "Change", "Unknown words in each")
    for test in tests:
        text = corpus_from_lines(map(pipeline.prepare_target, read_lines(test.reference)))
        usual, ours = (perplexity(model, text) for model in models)
        figures = f"{usual.perplexity:.1f}", f"{ours.perplexity:.1f}", f"{ours.perplexity / usual.perplexity - 1:+.1%}"
        print_row(f"`{test.source.stem}`", *figures, f"{usual.unknown:,}, {ours.unknown:,}")


def main() -> None:
    tables = {"gains": gains, "routes": routes, "perplexity": perplexities}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("systems", type=Path, nargs="+")
    parser.add_argument("--test", type=Path, nargs=2, action="append", required=True, metavar=("SOURCE", "REFERENCE"))
    parser.add_argument("--only", choices=tables, action="append")
    options = parser.parse_args()
    for name in options.only or tables:
        tables[name](options.systems, list(map(Test._make, options.test)))


if __name__ == "__main__":
    main()

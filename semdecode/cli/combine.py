"""Combine the outputs of several systems word by word, through confusion networks, and print the result.

semdecode combine phrase.en chart.en --dev dev.phrase.en dev.chart.en --dev-target dev.en --system es-en > both.en

Files are plain text, WMT SGML or WMT XML. Without a dev set the weights are untuned. The augmented form takes the
output of the phrase path first, and that of the chart path second.
"""

import argparse
import logging
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from moses_wrappers.errors import UserError
from semdecode.cli.arguments import add_threads

if TYPE_CHECKING:
    from semdecode.combination.outputs import Outputs
    from semdecode.text.documents.references import References

_log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("outputs", type=Path, nargs="+", metavar="HYP", help="each system's translation of one text")
    add("--dev", type=Path, nargs="+", action="extend", metavar="HYP", help="and of a dev set, in the same order")
    add("--dev-target", type=Path, action="append", metavar="FILE", help="the dev set's reference; may be repeated")
    add("--system", type=Path, metavar="SYSTEM", help="lends its tokeniser and LM (default: an LM of the outputs)")
    add("--augmented", action="store_true", help="also use the system's router, genres and context LM")
    add("--source", type=Path, metavar="FILE", help="for --augmented: the text that was translated")
    add("--dev-source", type=Path, metavar="FILE", help="for --augmented: the dev set's")
    add("--seed", type=int, default=1, metavar="N", help="for tuning (default: 1)")
    add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    _check(arguments)
    from semdecode.combination.combine import combine
    from semdecode.text.documents.files import read_documents
    from semdecode.text.documents.references import References

    def line_up(paths: list[Path], source: Path | None) -> References:
        return References(paths, read_documents(source).source if source else None)

    test = _outputs(arguments.outputs, line_up(arguments.outputs[:1], arguments.source))
    references = line_up(arguments.dev_target, arguments.dev_source) if arguments.dev else None
    combination = combine(
        test,
        _outputs(arguments.dev, references) if references else None,
        references.sentences if references else (),
        system=arguments.system,
        augmented=arguments.augmented,
        threads=arguments.threads,
        seed=arguments.seed,
    )
    for remark in combination.unused:
        _log.warning("%s", remark)
    if curve := combination.bleu_by_round:
        _log.info("dev BLEU on tokens: %.2f untuned, %.2f tuned", curve[0], max(curve))
    else:
        _log.warning("the weights are untuned; to tune them, add --dev and --dev-target")
    sys.stdout.buffer.write("".join(f"{line}\n" for line in combination.lines).encode())


def _check(arguments: argparse.Namespace) -> None:
    if bool(arguments.dev) != bool(arguments.dev_target):
        raise UserError("--dev and --dev-target go together; give both or neither")
    needed = ("system", "dev", "source", "dev_source") if arguments.augmented else ()
    if missing := [f"--{name.replace('_', '-')}" for name in needed if not getattr(arguments, name)]:
        raise UserError(f"--augmented also needs {', '.join(missing)}")


def _outputs(paths: list[Path], order: "References") -> "Outputs":
    from semdecode.combination.outputs import Outputs
    from semdecode.folder.manifest import PATHS
    from semdecode.text.documents.files import read_systems

    texts = [*map(order.align, read_systems(paths).values())]
    names = [*PATHS, *(f"output {number + 1}" for number in range(len(PATHS), len(texts)))]
    source = order.align(order.source) if order.source else None
    return Outputs(dict(zip(names, texts, strict=False)), source, order.docs)

"""Score translations, and test each system against the first by paired bootstrap.

semdecode evaluate baseline.en new.en --reference newstest2013-ref.en.sgm --report report.html

Files are detokenised plain text, WMT SGML or WMT XML. BLEU, chrF and TER are sacreBLEU's, and NIST is that of
mteval-v13a.pl. METEOR is a variant without synonyms and paraphrases.
"""

import argparse
import json
from pathlib import Path

from semdecode.cli.arguments import add_threads


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("translations", type=Path, nargs="+", metavar="HYP", help="a system's output; the first is the baseline")
    add("--reference", type=Path, action="append", required=True, metavar="FILE", help="may be repeated")
    add("--lowercase", action="store_true", help="ignore case, as TER and METEOR always do")
    add(
        "--metrics",
        metavar="M,M",
        help="some of bleu, bleu_uncased, chrf, nist, meteor, ter, wer and per (default: all)",
    )
    add("--language", metavar="CODE", help="for METEOR (default: as the reference's markup or extension says)")
    add("--json", action="store_true", help="print unrounded numbers, as a list with one object per system")
    add("--report", type=Path, metavar="F.html", help="also write a page with figures and all the sentences")
    add("--source", type=Path, metavar="FILE", help="the text that was translated, to show in the report")
    add("--seed", type=int, default=0, metavar="N", help="for the bootstrap (default: 0)")
    add_threads(parser)


def run(arguments: argparse.Namespace) -> None:
    from semdecode.evaluation.metrics import METRICS
    from semdecode.evaluation.results import evaluate
    from semdecode.text.documents.files import read_documents, read_systems
    from semdecode.text.documents.references import References

    references = References(arguments.reference, read_documents(arguments.source).source if arguments.source else None)
    source = references.align(references.source) if references.source else None
    outputs = {name: references.align(text) for name, text in read_systems(arguments.translations).items()}
    evaluation = evaluate(
        outputs,
        references.sentences,
        metrics=arguments.metrics.lower().replace(" ", "").split(",") if arguments.metrics else METRICS,
        lowercase=arguments.lowercase,
        language=arguments.language or references.language,
        threads=arguments.threads,
        seed=abs(arguments.seed),
    )
    print(json.dumps(evaluation.as_json(), indent=2) if arguments.json else evaluation.as_text())
    if arguments.report:
        from semdecode.report.page import write_report

        facts = {"Reference": ", ".join(path.name for path in arguments.reference)}
        write_report(arguments.report, evaluation, source=source, docs=references.docs, facts=facts)

"""The submissions, the results table and the report of one test set."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from semdecode.evaluation.results import Evaluation, evaluate
from semdecode.evaluation.significance import DRAWS, LEVEL
from semdecode.folder.description import describe
from semdecode.folder.layout import SystemFolder
from semdecode.folder.parts import Facts
from semdecode.report.page import write_report
from semdecode.runs.experiment import Experiment, Row
from semdecode.runs.folder import RunFolder, digest
from semdecode.runs.plan import Sentences
from semdecode.runs.rows import Output

_EXTENSIONS = {"plain": "txt", "sgml": "sgm", "xml": "xml"}
_SCORES, _REPORT = "scores.json", "report.html"


@dataclass(frozen=True)
class Scorer:
    experiment: Experiment
    system: SystemFolder
    folder: RunFolder
    baseline: Row
    threads: int

    def submit(self, test: Sentences, row: Row, output: Output) -> None:
        """Write a row's translations in the format of the source."""
        name = self.experiment.name if row == "ours" else f"{self.experiment.name}-{row}"
        with TemporaryDirectory(prefix="semdecode-") as scratch:
            file = Path(scratch, f"{row}.{_EXTENSIONS[test.file.format]}")
            test.file.write_submission(file, output.lines, name, self.experiment.target_lang)
            self.folder.publish(f"{test.name}/{file.name}", file.read_bytes())

    def score(self, test: Sentences, outputs: Mapping[Row, Output]) -> str:
        """Write the scores and the report, and return the table in Markdown."""
        assert test.references
        experiment, references = self.experiment, test.references

        def build(folder: Path) -> Facts:
            evaluation = evaluate(
                {row: references.select(output.lines) for row, output in outputs.items()},
                references.sentences,
                metrics=experiment.score.metrics,
                language=experiment.target_lang,
                baseline=self.baseline,
                threads=self.threads,
                seed=experiment.seed,
            )
            (folder / _SCORES).write_text(json.dumps(evaluation.as_json(), indent=1) + "\n", "utf-8")
            self._report(folder / _REPORT, test, outputs, evaluation)
            return {"table": markdown_table(evaluation)}

        inputs = {
            "texts": digest([test.lines, test.docs, references.sentences, list(outputs.items())]),
            "parts": self.system.versions,
            "metrics": experiment.score.metrics,
            "baseline": self.baseline,
            "facts": self._facts(test),
        }
        part = self.folder.step(f"test.{test.name}-scores", inputs, build)
        for name in (_SCORES, _REPORT):
            self.folder.publish(f"{test.name}/{name}", (part.folder / name).read_bytes())
        remarks = [f"\n{row}: {remark}." for row, each in outputs.items() for remark in each.facts.get("remarks", ())]
        return "\n".join([part.facts["table"], *remarks])

    def _report(self, file: Path, test: Sentences, outputs: Mapping[Row, Output], evaluation: Evaluation) -> None:
        assert test.references
        select = test.references.select
        ours = select(outputs["ours"].sentences) if "ours" in outputs else []
        write_report(
            file,
            evaluation,
            title=f"{self.experiment.name} on {test.name}",
            source=select(test.lines),
            docs=test.docs and select(test.docs),
            paths=[str(sentence.path) for sentence in ours] or None,
            genres=[sentence.genre for sentence in ours] or None,
            system=describe(self.system.folder),
            curves={row: curve for row, output in outputs.items() if (curve := output.facts.get("bleu_by_round"))},
            facts=self._facts(test),
        )

    def _facts(self, test: Sentences) -> dict[str, str]:
        experiment = self.experiment
        return {
            "Experiment": experiment.name,
            "Test set": test.name,
            "Languages": f"{experiment.source_lang} to {experiment.target_lang}",
            "Seed": str(experiment.seed),
        }


def markdown_table(evaluation: Evaluation) -> str:
    """A row per system and a column per metric, and then the test of the first metric. Columns line up as text too."""
    first, lead = next(iter(evaluation.metrics.items()))
    rows = [["System", *(metric.label for metric in evaluation.metrics.values()), f"{lead.label} gain (95%)", "p"]]
    for result in evaluation.results:
        wins = {name for name, found in result.comparisons.items() if found.p < LEVEL}
        scores = [
            f"{result.scores[name]:.{metric.decimals}f}{'†' * (name in wins)}"
            for name, metric in evaluation.metrics.items()
        ]
        found, shape = result.comparisons.get(first), f"+.{lead.decimals}f"
        gain = f"{found.difference:{shape}} ({found.low:{shape}} to {found.high:{shape}})" if found else "baseline"
        rows.append([result.name, *scores, gain, f"{found.p:.3f}" if found else ""])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    note = f"† Better than {evaluation.baseline}, p < {LEVEL} (paired bootstrap, {DRAWS:,} draws)."
    signatures = [f"- {metric.label}: `{metric.signature}`" for metric in evaluation.metrics.values()]
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows]
    return "\n".join([*lines, "", f"{len(evaluation.setting.references):,} sentences. {note}", "", *signatures])

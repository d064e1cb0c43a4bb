"""The translations of each system in the results table."""

import json
import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from moses_wrappers.errors import UserError
from semdecode.combination.combine import Outputs, combine
from semdecode.folder.layout import SystemFolder
from semdecode.folder.manifest import PATHS, model_step
from semdecode.folder.parts import Facts
from semdecode.progress import progress
from semdecode.runs.experiment import COMBINATIONS, Experiment, Row
from semdecode.runs.folder import RunFolder, digest
from semdecode.runs.plan import Sentences
from semdecode.runs.remote import translate_on
from semdecode.storage.atomic import write_lines
from semdecode.text.lines import read_lines
from semdecode.workers import Workers

_SENTENCES = "sentences.jsonl"
_Step = tuple[dict[str, object], Callable[[Path], Facts]]  # all that it depends on, and what builds it


class Sentence(NamedTuple):
    text: str
    path: str | None = None
    genre: int | None = None


class Output(NamedTuple):
    sentences: list[Sentence]
    facts: Facts

    @property
    def lines(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


@dataclass(frozen=True)
class Translator:
    experiment: Experiment
    system: SystemFolder
    dev: Sentences | None
    folder: RunFolder
    workers: Workers
    moses: str | None

    def output(self, row: Row, text: Sentences) -> Output:
        inputs, build = self._combination(row, text) if row in COMBINATIONS else self._translation(row, text)
        part = self.folder.step(f"{'dev' if text is self.dev else f'test.{text.name}'}-{row}", inputs, build)
        return Output([Sentence(**json.loads(line)) for line in read_lines(part.folder / _SENTENCES)], part.facts)

    def _translation(self, row: Row, text: Sentences) -> _Step:
        """A baseline depends only on its own model, so it outlasts changes to the rest of the system."""
        parts, docs, options = self.system.versions, text.docs, dict(self.experiment.translate)
        if row in PATHS:
            parts = {step: parts[step] for step in ("text", model_step(row))}
            docs, options = None, {"path": row, "genre": "none", "context_lm": False}

        def refuse(error: UserError) -> None:
            raise UserError(f"sentence {error.line}: {error.message}", text.file.path)

        def build(folder: Path) -> Facts:
            system = self.system.folder
            found = translate_on(self.workers, system, text.lines, docs, refuse, moses=self.moses, **options)
            sentences = []
            with progress(f"{text.name}, {row}", len(text.lines), "line") as advance:
                for translation in found:
                    sentences.append(Sentence(translation.text, translation.path, translation.genre))
                    advance(1)
            _save(folder, sentences)
            return {}

        inputs = {"text": digest([text.lines, docs]), "parts": parts, "options": options}
        return {**inputs, "moses": self.moses and Path(self.moses).name}, build

    def _combination(self, row: Row, text: Sentences) -> _Step:
        assert self.dev and self.dev.references
        references, seed = self.dev.references, self.experiment.seed
        test = Outputs({path: self.output(path, text).lines for path in PATHS}, text.lines, text.docs)
        dev = Outputs(
            {path: references.select(self.output(path, self.dev).lines) for path in PATHS},
            references.select(self.dev.lines),
            self.dev.docs and references.select(self.dev.docs),
        )

        def build(folder: Path) -> Facts:
            system, augmented, threads = self.system.folder, row == "augmented", self.workers.threads
            combination = combine(
                test, dev, references.sentences, system=system, augmented=augmented, threads=threads, seed=seed
            )
            for remark in combination.unused:
                logging.getLogger(__name__).warning("%s: %s", row, remark)
            _save(folder, map(Sentence, combination.lines))
            return {"bleu_by_round": combination.bleu_by_round, "remarks": combination.unused}

        texts = digest([vars(test), vars(dev), references.sentences])
        return {"texts": texts, "parts": self.system.versions, "seed": seed}, build


def _save(folder: Path, sentences: Iterable[Sentence]) -> None:
    write_lines(folder / _SENTENCES, (json.dumps(sentence._asdict()) for sentence in sentences))

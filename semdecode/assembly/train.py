"""From parallel text to a tuned system."""

import logging
from contextlib import suppress
from pathlib import Path

from moses_wrappers.child import find_program
from moses_wrappers.errors import UserError
from semdecode.assembly.adoption import adopt, check_adoptable
from semdecode.assembly.corpora import alignment_step, lm_step, monolingual_step, text_step
from semdecode.assembly.fitting import Fitter
from semdecode.assembly.genres import adapt_tables, find_genres, train_genre_lms
from semdecode.assembly.inputs import DevFiles, DevSet, TextFile, require_words, spool_folder
from semdecode.assembly.recipe import File, Recipe
from semdecode.assembly.rescoring import context_lm_step, rescoring_lm_step
from semdecode.assembly.routing import RouterTrainer
from semdecode.assembly.tables import train_chart_path, train_phrase_path
from semdecode.assembly.verdict import Verdict
from semdecode.assembly.workshop import StepTime, Stopwatch, Workshop, check_ours, open_workshop
from semdecode.folder.layout import SystemFolder
from semdecode.lm.outside import load_kenlm
from semdecode.text.casing import load_truecaser
from semdecode.text.documents.ids import read_ids
from semdecode.text.pairs import check_languages, check_same_direction, survey
from semdecode.text.pipeline import Pipeline, TokenizedText, language_code, load_pipeline, raw_text
from semdecode.workers import Workers

_RESERVED_MEMORY = 384 << 20  # for the interpreter, the compiled code and the vocabularies
_TRAINERS = {"phrase": train_phrase_path, "chart": train_chart_path}

_log = logging.getLogger(__name__)


def train_system(recipe: Recipe, out: File) -> list[StepTime]:
    """Train into a folder that is new, empty or a system, and return the times of the steps that had to run.

    Steps whose inputs have not changed are skipped. An earlier system in the folder serves until the new one is whole.
    """
    stopwatch = Stopwatch()
    check_ours(Path(out))
    with spool_folder() as spool:
        training = _Training(recipe, spool)
        with Workers(recipe.tuning.threads, recipe.scheduler) as workers, open_workshop(Path(out)) as workshop:
            training.run(workshop, workers)
    _log.info("%s", stopwatch.read(f"{out} is ready"))
    return workshop.times


def _keep_speech(workshop: Workshop) -> None:
    """A reranker stays if the models that it was trained on do."""
    with suppress(UserError):
        earlier = SystemFolder(workshop.folder)
        steps = [step for step in earlier.manifest.parts if step.startswith("speech-")]
        if all(earlier.manifest.parts.get(step) == part.name for step, part in workshop.parts.items()):
            workshop.parts |= {step: earlier.part(step) for step in steps}
        elif steps:
            _log.warning("the speech reranker goes with the models that it knew; run `semdecode speech train` again")


class _Training:
    """To make one is to check the inputs."""

    def __init__(self, recipe: Recipe, spool: Path) -> None:
        self.recipe = recipe
        if recipe.moses:
            find_program(recipe.moses)
        for path, ini in recipe.inis.items():
            check_adoptable(Path(ini), path, by_moses=bool(recipe.moses))
        self.languages = [language_code(tag) for tag in (recipe.source_lang, recipe.target_lang) if tag]
        self.truecase_model = TextFile(recipe.truecase_model, spool) if recipe.truecase_model else None
        if self.truecase_model:
            load_truecaser(self.truecase_model)
        self.dev = DevFiles(recipe.dev_source, recipe.dev_targets, spool)
        self.source, self.target = TextFile(recipe.source, spool), TextFile(recipe.target, spool)
        self.monolingual = [TextFile(file, spool) for file in recipe.monolingual]
        self.links = TextFile(recipe.alignment, spool) if recipe.alignment else None
        self._check_texts()
        self.docs = TextFile(recipe.docs, spool) if recipe.docs else None
        if self.docs:
            read_ids(self.docs, self.source.lines)
        if recipe.rescoring_lm:
            load_kenlm(Path(recipe.rescoring_lm))
        self.router = RouterTrainer(recipe, self.source, self.target, spool) if recipe.wants_router else None

    def run(self, workshop: Workshop, workers: Workers) -> None:
        recipe, threads = self.recipe, self.recipe.tuning.threads
        memory = recipe.memory - _RESERVED_MEMORY
        holds_out = recipe.wants_router and not recipe.inis
        text_step(workshop, self.source, self.target, self._untrained_pipeline(), self._text_settings(), holds_out)
        dev = self.dev.prepared(load_pipeline(workshop.parts["text"].folder))
        lessons = self.router and self.router.lessons(workshop, dev)
        monolingual_step(workshop, self.monolingual)
        if recipe.trained_paths:
            alignment_step(workshop, self.links, memory, threads)
            lm_step(workshop, memory)
        fitter, scores = Fitter(workshop, dev, recipe.tuning, recipe.moses, workers), {}
        for path in recipe.wanted_paths:
            if path in recipe.inis:
                ini_text = adopt(workshop, Path(recipe.inis[path]), path)
            else:
                ini_text = _TRAINERS[path](workshop, memory // 2, threads)
            scores[path] = fitter.fit(path, ini_text)
        self._train_semantics(workshop, dev, memory, threads)
        verdict = Verdict(fitter, scores, recipe.form)
        if self.router and lessons:
            self.router.train(verdict, lessons)
        _keep_speech(workshop)
        verdict.publish()

    def _train_semantics(self, workshop: Workshop, dev: DevSet, memory: int, threads: int) -> None:
        """The models of genres and of rescoring, which tuning does not change."""
        recipe = self.recipe
        count = recipe.genres if isinstance(recipe.genres, int) else None
        if recipe.wants_genres and find_genres(workshop, count, self.docs, dev, recipe.form, memory):
            train_genre_lms(workshop, dev, memory)
            for path in recipe.trained_paths if recipe.form == "best" else ():
                adapt_tables(workshop, path, memory // 2, threads)
        if recipe.context_lm:
            context_lm_step(workshop, recipe.form, threads)
        if recipe.rescoring_lm:
            rescoring_lm_step(workshop, Path(recipe.rescoring_lm))

    def _untrained_pipeline(self) -> Pipeline:
        if self.recipe.tokenized:
            return TokenizedText()
        source, target = self.languages
        return raw_text(source, target, load_truecaser(self.truecase_model) if self.truecase_model else None)

    def _text_settings(self) -> dict[str, object]:
        settings: dict[str, object] = {"tokenized": True} if self.recipe.tokenized else {"languages": self.languages}
        return settings | ({"truecase_model": self.truecase_model.digest[:16]} if self.truecase_model else {})

    def _check_texts(self) -> None:
        text = survey(self.source, self.target)
        for file in filter(None, (self.source, self.target, *self.monolingual, self.truecase_model)):
            require_words(file)
        for each in (text, *self.dev.surveys):
            if len(self.languages) == 2:
                check_languages(each, *self.languages)
        for each in self.dev.surveys:
            check_same_direction(text, each)
        if self.links and self.links.lines != text.pairs:
            message = f"has {self.links.lines:,} lines for {text.pairs:,} sentence pairs; give a line of links for each"
            raise UserError(message, self.links)
        if self.links and not self.recipe.tokenized:
            _log.warning("--alignment counts our tokens of the raw text; if it counts your own, add --tokenized")

"""The steps that train the router and measure it."""

from collections.abc import Sequence
from contextlib import closing
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from moses_wrappers.config import read_config
from moses_wrappers.model import PhraseTable
from semdecode.assembly.corpora import load_sides, spread_sample
from semdecode.assembly.inputs import DevSet, TextFile
from semdecode.assembly.recipe import Recipe
from semdecode.assembly.verdict import Verdict
from semdecode.assembly.workshop import Workshop
from semdecode.decoder.tables.load import load_table
from semdecode.folder.manifest import ROUTER, SearchPath, model_step
from semdecode.folder.parsers import STANZA, keep_parser, lacks_parser, parser_of
from semdecode.folder.parts import Facts, Part
from semdecode.routing.comparison import compare_routes
from semdecode.routing.router import load_router
from semdecode.routing.word_classes import load_word_lists
from semdecode.storage.arrays import load_array
from semdecode.storage.digests import content_digest
from semdecode.storage.inventory import files_in
from semdecode.text.lines import read_lines
from semdecode.text.pipeline import language_code, load_pipeline, split_tokens
from semdecode.text.syntax import Parse, load_parser
from semdecode.text.syntax_files import read_conllu
from semdecode.tuning.loop import measure_counts

Parses = Sequence[Parse | None]


class Lessons(NamedTuple):
    """The sentences that the router learns from."""

    text: DevSet
    origin: str
    parses: list[Parse] | None  # if a file gave them


class RouterTrainer:
    """To make one is to check the router's inputs."""

    def __init__(self, recipe: Recipe, source: TextFile, target: TextFile, spool: Path) -> None:
        self._recipe, self._source, self._target = recipe, source, target
        self._language = language_code(recipe.source_lang) if recipe.source_lang else None
        self._conllu = TextFile(recipe.conllu, spool) if recipe.conllu else None
        self._word_lists = Path(recipe.word_lists) if recipe.word_lists else None
        load_word_lists(self._language, self._word_lists)
        self._parser = load_parser(recipe.parser, self._language) if recipe.parser and self._language else None

    def lessons(self, workshop: Workshop, dev: DevSet) -> Lessons:
        """Held-out pairs. Failing that the dev set, or, since --conllu parses the training text, some of that."""
        text = workshop.parts["text"]
        if "held_out" in text.facts:
            chosen, origin = load_array(text.folder, "held_out"), "held-out training text"
        elif self._conllu:
            chosen, origin = spread_sample(load_array(text.folder, "kept")), "training text that the paths have seen"
        else:
            return Lessons(dev, "dev", None)
        pipeline, parses = load_pipeline(text.folder), None
        if self._conllu:
            sentences = (split_tokens(pipeline.prepare(line)) for line in read_lines(self._source))
            parsed = zip(read_conllu(self._conllu, sentences), chosen, strict=True)
            parses = [parse for parse, is_chosen in parsed if is_chosen]
        lines = list(map(pipeline.prepare, compress(read_lines(self._source), chosen)))
        targets = map(pipeline.prepare_target, compress(read_lines(self._target), chosen))
        return Lessons(DevSet(lines, [(target,) for target in targets]), origin, parses)

    def train(self, verdict: Verdict, lessons: Lessons) -> None:
        fitter, text, recipe = verdict.fitter, lessons.text, self._recipe

        def build(folder: Path) -> Facts:
            from semdecode.routing.training import train_router

            statistics = {}
            for path in verdict.paths:
                with closing(verdict.engine(path, text.lines)) as engine:
                    statistics[str(path)] = measure_counts(engine, text.lines, text.references)
            facts = train_router(
                folder,
                corpus=load_sides(fitter.workshop)[0],
                language=self._language,
                known_words={path: self._known_words(fitter.workshop, path) for path in verdict.paths},
                lines=text.lines,
                statistics=statistics,
                parses=self._parser.parse_many(map(split_tokens, text.lines)) if self._parser else lessons.parses,
                form=recipe.form,
                seed=fitter.options.seed,
                threads=fitter.options.threads,
                word_lists=self._word_lists,
            )
            kept = keep_parser(recipe.parser, self._language, folder) if recipe.parser and self._language else {}
            return {**facts, **kept, "language": self._language, "learnt_from": lessons.origin}

        models = [[part.name for part in verdict.used_parts(path)] for path in verdict.paths]
        features = self._feature_inputs()
        inputs = fitter.tuning_inputs(lessons=text.digest, models=models, form=recipe.form, features=features)
        router = fitter.workshop.step(ROUTER, inputs, build)
        measure_router(verdict, None if lessons.origin == "dev" else parses_of_dev(router, fitter.dev, router.folder))

    def _feature_inputs(self) -> list[object]:
        parser = self._recipe.parser
        models = files_in(Path(parser, self._language or "")) if parser and parser != STANZA else []
        files = map(content_digest, filter(None, [self._word_lists, *models]))
        return [self._language, bool(parser), self._conllu and self._conllu.digest, *files]

    def _known_words(self, workshop: Workshop, path: SearchPath) -> set[str]:
        """Those that have a row of their own. For a model that a real Moses reads, those of the training text."""
        if self._recipe.moses and path in self._recipe.inis:
            return set(load_sides(workshop)[0].vocabulary)
        model, words = read_config(["-f", str(workshop.parts[model_step(path)].ini)]).model, set[str]()
        for feature in model.of_type(PhraseTable):
            table = load_table(feature.path, feature.size, "phrases", model.factor_delimiter)
            is_single = np.diff(table.source_offsets) == (2 if path == "chart" else 1)  # a rule ends in its label
            singles = table.source_words[table.source_offsets[:-1][is_single]]
            words.update(table.source_vocabulary[word] for word in singles)
        return words


def parses_of_dev(router: Part, dev: DevSet, system: Path) -> Parses | None:
    """What the router needs with each dev line; None if that is a parse and there is no parser."""
    if router.facts["kind"] == "surface":
        return [None] * len(dev.lines)
    return None if lacks_parser(router) else parser_of(router, None, system).parse_many(map(split_tokens, dev.lines))


def measure_router(verdict: Verdict, parses: Parses | None) -> None:
    """Against the default path on dev. Without `parses`, the cross-validation of its training has to do."""
    part = verdict.fitter.workshop.parts[ROUTER]
    comparison = part.facts["comparison"]
    if parses is not None:
        router, lines = load_router(part.folder), verdict.fitter.dev.lines
        chosen = [router.route(split_tokens(line), parse).path for line, parse in zip(lines, parses, strict=True)]
        comparison = compare_routes({path: verdict.dev_counts(path) for path in verdict.paths}, chosen)
    first = verdict.paths[0]
    verdict.add(ROUTER, "router", verdict.bleu(first), comparison["routed"] - comparison["fixed"][first])

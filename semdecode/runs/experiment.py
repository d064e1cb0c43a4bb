"""What an experiment file may say. `reading.py` reads one."""

import json
from functools import partial
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, model_validator

from moses_wrappers.io_options import MAX_NBEST_SIZE
from semdecode.assembly.recipe import LEAST_MEMORY, Form, Recipe
from semdecode.evaluation.metrics import METRICS
from semdecode.folder.manifest import PATHS, SearchPath
from semdecode.runs.keys import Choices, Folder, InputFile, Language, Name, Section, Several, Size
from semdecode.runs.speech_plan import SpeechSection
from semdecode.tuning.options import Optimizer, TuningOptions

Row = Literal["ours", "phrase", "chart", "combination", "augmented"]
"""A system of the results table."""

COMBINATIONS: tuple[Row, ...] = ("combination", "augmented")
PAPER_METRICS = ["bleu", "bleu_uncased", "nist", "meteor", "wer", "per"]
RESERVED_NAMES = SYSTEM, STEPS, RECORD, RESULTS = ("system", "steps", "run.json", "results.md")  # in a run's folder


def _word_or_number(words: tuple[str, ...], value: object) -> object:
    if value not in words and not (type(value) is int and value >= 0):
        raise ValueError(f"should be {', '.join(map(json.dumps, words))} or a number without quotes")
    return value


def _metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(f"there is no metric {name!r:.60}; choose from {', '.join(METRICS)}")
    return name


def _enough_memory(size: int) -> int:
    if size < LEAST_MEMORY:
        raise ValueError(f'is too little; give at least "{LEAST_MEMORY >> 20}M"')
    return size


Genres = Annotated[Literal["auto", "none"] | int, PlainValidator(partial(_word_or_number, ("auto", "none")))]
Genre = Annotated[str | int, PlainValidator(partial(_word_or_number, ("auto", "infer", "none")))]


class Train(Section):
    source: InputFile
    target: InputFile
    monolingual: Several[InputFile] = Field(default_factory=list)
    alignment: InputFile | None = None
    tokenized: bool = False
    paths: Choices[SearchPath] = Field(default_factory=lambda: list(PATHS))
    recipe: Form = Recipe.form
    genres: Genres = Recipe.genres
    docs: InputFile | None = None
    context_lm: bool = Recipe.context_lm
    rescoring_lm: InputFile | None = None
    parser: Literal["stanza"] | Folder | None = None
    word_lists: InputFile | None = None
    memory: Annotated[Size, AfterValidator(_enough_memory)] = Recipe.memory


class Tune(Section):
    optimizer: Optimizer = TuningOptions.optimizer
    rounds: int = Field(default=TuningOptions.rounds, ge=1)
    nbest_size: int = Field(default=TuningOptions.nbest_size, ge=2, le=MAX_NBEST_SIZE)


class Translate(Section):
    """How the row "ours" is translated."""

    path: Literal["auto", "route", "phrase", "chart"] = "auto"
    genre: Genre = "auto"
    context_lm: bool | None = None


class Score(Section):
    metrics: Choices[Annotated[str, AfterValidator(_metric)]] = PAPER_METRICS
    baseline: Row | None = None


class TextSet(Section):
    source: InputFile
    references: Several[InputFile] = Field(default_factory=list)
    docs: InputFile | None = None


class TestSet(TextSet):
    name: Name


class Experiment(Section):
    name: Name
    source_lang: Language
    target_lang: Language
    data: Folder | None = None
    out: Folder
    seed: int = Field(default=TuningOptions.seed, ge=0, lt=2**32)
    system: Folder | None = None  # a trained one, in place of [train]
    rows: Choices[Row] | None = None
    train: Train | None = None
    tune: Tune = Tune()
    dev: TextSet | None = None
    translate: Translate = Translate()
    score: Score = Score()
    test: Several[TestSet] = Field(default_factory=list)
    speech: SpeechSection | None = None

    @model_validator(mode="after")
    def _check_training(self) -> Self:
        if (self.train is None) == (self.system is None):
            raise ValueError('train: give either a [train] section, or a trained system as system = "FOLDER"')
        if self.train and not self.dev:
            raise ValueError("dev: is missing; tuning needs a [dev] section, with source and references")
        if self.system and "tune" in self.model_fields_set:
            raise ValueError("tune: a given system is left as it is; remove [tune], and use `semdecode tune` on it")
        return self

    @model_validator(mode="after")
    def _check_test_names(self) -> Self:
        taken = set(RESERVED_NAMES)
        for number, test in enumerate(self.test, 1):
            if test.name.casefold() in taken:
                raise ValueError(f"test[{number}].name: {test.name} is taken in the run's folder; choose another name")
            taken.add(test.name.casefold())
        return self

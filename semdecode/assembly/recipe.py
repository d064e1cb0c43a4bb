"""What to train, and from what. This module loads quickly, so that the command's help can show the defaults."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from moses_wrappers.errors import UserError
from semdecode.folder.manifest import PATHS, SearchPath
from semdecode.tuning.options import TuningOptions

File: TypeAlias = str | os.PathLike[str]
Form: TypeAlias = Literal["best", "paper"]

LEAST_MEMORY = 512 << 20
MOST_GENRES = 64


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The fields are the flags of `semdecode train`."""

    source: File
    target: File
    dev_source: File
    dev_targets: Sequence[File]
    source_lang: str | None = None  # needed unless the text is tokenized
    target_lang: str | None = None
    tokenized: bool = False
    monolingual: Sequence[File] = ()
    alignment: File | None = None
    paths: Sequence[SearchPath] | None = None  # by default those of `inis`, or else all
    inis: Mapping[SearchPath, File] = field(default_factory=dict)  # Moses models to take instead of training
    truecase_model: File | None = None
    genres: Literal["auto", "none"] | int = "auto"
    context_lm: bool = True
    form: Form = "best"  # --recipe
    docs: File | None = None
    parser: File | None = None  # "stanza", or a folder of its models
    conllu: File | None = None
    word_lists: File | None = None
    rescoring_lm: File | None = None
    scheduler: str | None = None
    memory: int = 2 << 30  # bytes; no result depends on it but the links of a very large corpus
    moses: File | None = None
    tuning: TuningOptions = field(default_factory=TuningOptions)  # its threads serve every step

    def __post_init__(self) -> None:
        self._check_paths()
        self._check_text()
        self._check_semantics()
        if self.memory < LEAST_MEMORY:
            raise UserError(f"--memory must be at least {LEAST_MEMORY >> 20}M")
        for name in ("dev_targets", "monolingual"):
            if isinstance(getattr(self, name), str | os.PathLike):
                raise TypeError(f"{name} takes a list of files, not one file")

    @property
    def wanted_paths(self) -> list[SearchPath]:
        return [path for path in PATHS if path in (self.paths or self.inis or PATHS)]

    @property
    def trained_paths(self) -> list[SearchPath]:
        return [path for path in self.wanted_paths if path not in self.inis]

    @property
    def wants_genres(self) -> bool:
        return self.genres not in ("none", 1)

    @property
    def wants_router(self) -> bool:
        return len(self.wanted_paths) > 1

    def _check_paths(self) -> None:
        for path in [*(self.paths or ()), *self.inis]:
            if path not in PATHS:
                raise UserError(f"there is no path {path!r}; --paths takes phrase, chart or phrase,chart")
        for path in self.inis.keys() - self.wanted_paths:
            raise UserError(f"--{path}-ini is given, but --paths leaves out {path}")
        unused = {"--alignment": self.alignment}
        if not (self.wants_genres or self.context_lm):
            unused["--monolingual"] = next(iter(self.monolingual), None)
        for flag, given in unused.items():
            if given and not self.trained_paths:
                raise UserError(f"{flag} would have no effect, since a Moses model brings its own tables and LM")

    def _check_semantics(self) -> None:
        if self.genres not in ("auto", "none", *range(1, MOST_GENRES + 1)):
            raise UserError(f"--genres takes auto, none or a number from 1 to {MOST_GENRES}, not {self.genres!r}")
        if self.form not in get_args(Form):
            raise UserError(f"there is no recipe {self.form!r}; choose best or paper")
        if self.docs and not self.wants_genres:
            raise UserError("--docs serves to find genres, so it cannot go with --genres none")
        for flag, given in (("--parser", self.parser), ("--conllu", self.conllu), ("--word-lists", self.word_lists)):
            if given and not self.wants_router:
                raise UserError(f"{flag} serves the router, which needs both paths; give --paths phrase,chart")
        if self.parser and self.conllu:
            raise UserError("give --parser or --conllu, not both")
        if self.parser and not self.source_lang:
            raise UserError("--parser needs --source-lang")

    def _check_text(self) -> None:
        if not self.tokenized and not (self.source_lang and self.target_lang):
            raise UserError("raw text needs --source-lang and --target-lang; for tokens, give --tokenized")
        if self.tokenized and self.truecase_model:
            raise UserError("--tokenized leaves the text alone, so it cannot go with --truecase-model")
        if self.inis and not (self.tokenized or self.truecase_model):
            raise UserError("a Moses model needs text as it was trained on; give its --truecase-model, or --tokenized")
        if not self.dev_targets:
            raise UserError("tuning needs a reference; give --dev-target")

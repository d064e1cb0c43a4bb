"""Build the features that our decoder has from their ini lines, and refuse the others by name."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, get_args

from moses_wrappers.feature_lines import BINARY_SUFFIXES, FeatureLine, locate, stored_as
from moses_wrappers.model import (
    Distortion,
    Feature,
    InputFeature,
    LanguageModel,
    LexicalReordering,
    PhrasePenalty,
    PhraseTable,
    ReorderingClasses,
    UnknownWordPenalty,
    WordPenalty,
)
from moses_wrappers.scores import floored_log
from moses_wrappers.settings import Value

MAX_VALUES = 1000  # of one feature
STATEFUL = (LexicalReordering, Distortion, LanguageModel)
KEYLESS = {kind.__name__: kind for kind in (WordPenalty, PhrasePenalty, UnknownWordPenalty, Distortion)}
KEYS_WITHOUT_EFFECT = {"filterable", "verbosity", "cache-size", "order", "lazyken", "load"}
DESCRIPTIONS = {
    "PhraseDictionaryCompact": "compact phrase tables (PhraseDictionaryCompact)",
    "PhraseDictionaryOnDisk": "on-disk tables (PhraseDictionaryOnDisk)",
    "PhraseDictionaryBinary": "binary phrase tables (PhraseDictionaryBinary)",
    "ProbingPT": "probing phrase tables (ProbingPT)",
    "OpSequenceModel": "operation sequence models (OpSequenceModel)",
    "Generation": "generation tables (Generation)",
    "SRILM": "the feature SRILM (for an ARPA file, -feature-name-overwrite 'SRILM KENLM' reads it as KENLM)",
    "IRSTLM": "the feature IRSTLM (for an ARPA file, -feature-name-overwrite 'IRSTLM KENLM' reads it as KENLM)",
}
CLASSES: tuple[ReorderingClasses, ...] = get_args(ReorderingClasses)
DIRECTIONS = ("backward", "unidirectional", "forward", "bidirectional")
REORDERING_PARTS = ("wbe", "phrase", "hier", *CLASSES, *DIRECTIONS, "fe", "f", "allff", "collapseff")

Part = TypeVar("Part", bound=str)


def build_feature(line: FeatureLine, ini: Path, need_files: bool) -> Feature:
    return _Builder(line, ini, need_files).build()


def in_nbest_order(features: Iterable[Feature]) -> tuple[Feature, ...]:
    return tuple(sorted(features, key=lambda feature: not isinstance(feature, STATEFUL)))


def require_first_factor(factors: Value) -> None:
    if factors.text != "0":
        raise factors.unsupported(f"factored models (factor {factors.text} is asked for; only 0 is read)")


class _Builder:
    """Takes the keys of a line one by one, so that those left over are the unknown ones."""

    def __init__(self, line: FeatureLine, ini: Path, need_files: bool) -> None:
        self.kind, self.name, self.line = line.kind, line.name, line.line
        self.keys = {key: value for key, value in line.keys.items() if key not in KEYS_WITHOUT_EFFECT}
        self.ini = ini
        self.need_files = need_files

    def build(self) -> Feature:
        builders: dict[str, Callable[[], Feature]] = {
            **dict.fromkeys(KEYLESS, self.keyless),
            "PhraseDictionaryMemory": self.phrase_table,
            "LexicalReordering": self.reordering,
            "KENLM": self.language_model,
            "InputFeature": self.input_feature,
        }
        if self.kind not in builders:
            raise self.line.unsupported(DESCRIPTIONS.get(self.kind, f"the feature {self.kind}"))
        feature = builders[self.kind]()
        for key, value in self.keys.items():
            raise value.error(f"{self.kind} has no key {key}=")
        return feature

    def take(self, key: str, default: object = None) -> Value:
        if key not in self.keys and default is None:
            raise self.line.error(f"{self.kind} needs {key}=")
        return self.keys.pop(key, self.line.with_text(str(default)))

    def factors(self, *keys: str) -> None:
        for key in keys:
            require_first_factor(self.take(key, 0))

    def tuneable(self, size: int) -> tuple[bool, ...]:
        declared = self.take("num-features", size)
        if declared.integer() != size:
            raise declared.error(f"num-features={declared.text}, but this {self.kind} has {size}")
        whole = self.take("tuneable", self.kind != "UnknownWordPenalty").boolean()
        components = self.take("tuneable-components", ",".join("1" * size)).split(",")
        if len(components) != size:
            raise components[0].error(f"tuneable-components has {len(components)} entries, but needs {size}")
        return tuple(component.boolean() and whole for component in components)

    def path(self) -> Path:
        given = self.take("path")
        path = locate(given.text, self.ini)
        suffixes = stored_as(path)
        if self.kind != "LexicalReordering":  # only that feature prefers a binary file to the text beside it
            suffixes.sort(key=BINARY_SUFFIXES.__contains__)
        found = Path(f"{path}{suffixes[0]}") if suffixes else path
        if found.name.endswith(BINARY_SUFFIXES):
            raise given.unsupported(f"compact or binary tables ({found})")
        if self.need_files and not suffixes:
            places = "" if Path(given.text).is_absolute() else " in the working directory or beside the ini"
            raise given.error(f"there is no file {given.text}{places}")
        return found

    def keyless(self) -> Feature:
        return KEYLESS[self.kind](name=self.name, tuneable=self.tuneable(1))

    def phrase_table(self) -> Feature:
        self.factors("input-factor", "output-factor")
        tuneable = self.tuneable(self.take("num-features").integer(1, MAX_VALUES))
        limit = self.take("table-limit", 20).integer()
        return PhraseTable(name=self.name, tuneable=tuneable, path=self.path(), table_limit=limit)

    def language_model(self) -> Feature:
        self.factors("factor")
        size = 1 + self.take("oov-feature", False).boolean()
        if size == 2:
            self.keys.pop("num-features", None)  # Moses overrides it
        return LanguageModel(name=self.name, tuneable=self.tuneable(size), path=self.path())

    def input_feature(self) -> Feature:
        size = self.take("num-features", 1).integer(1, MAX_VALUES)
        counts_words = self.take("real-word-count", 0).integer(0, 1)
        if self.take("num-input-features", size - counts_words).integer() + counts_words != size:
            raise self.line.error("num-features must be the sum of num-input-features and real-word-count")
        return InputFeature(name=self.name, tuneable=self.tuneable(size), real_word_count=bool(counts_words))

    def reordering(self) -> Feature:
        if sparse := [key for key in self.keys if key.startswith("sparse-")]:
            raise self.line.unsupported(f"sparse reordering features ({sparse[0]})")
        parts = [part.choice(REORDERING_PARTS) for part in self.take("type").split("-")]
        classes, direction = _last(parts, CLASSES), _last(parts, DIRECTIONS) or "backward"
        if classes is None:
            raise self.line.error(f"type= needs one of {', '.join(CLASSES)}")
        has_target = "output-factor" in self.keys
        if _last(parts, ("f", "fe")) == "fe" and not has_target:
            raise self.line.error("a reordering model of type fe needs output-factor=0")
        self.factors("input-factor", "output-factor")
        feature = LexicalReordering(
            name=self.name,
            tuneable=(),
            path=self.path(),
            hierarchical=_last(parts, ("wbe", "phrase", "hier")) == "hier",
            classes=classes,
            backward=direction != "forward",
            forward=direction in ("forward", "bidirectional"),
            has_target=has_target,
            collapsed=_last(parts, ("allff", "collapseff")) == "collapseff",
        )
        self.keys.pop("num-features", None)  # Moses takes the number from the type
        size = feature.backward + feature.forward if feature.collapsed else feature.columns
        return replace(feature, tuneable=self.tuneable(size), default_scores=self.default_scores(feature.columns))

    def default_scores(self, columns: int) -> tuple[float, ...] | None:
        if "default-scores" not in self.keys:
            return None
        scores = self.take("default-scores").split(",")
        if len(scores) != columns:
            raise scores[0].error(f"default-scores has {len(scores)} entries, but the table has {columns} columns")
        return tuple(floored_log(score.real(0)) for score in scores)


def _last(parts: list[str], choices: Iterable[Part]) -> Part | None:
    return next((choice for part in reversed(parts) for choice in choices if part == choice), None)

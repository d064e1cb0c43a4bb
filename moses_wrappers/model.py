"""What a moses.ini says about the model: its features and decoding paths."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias, TypeVar

Weights: TypeAlias = Mapping[str, Sequence[float]]
"""A weight for every value of every feature, by feature name."""

ReorderingClasses: TypeAlias = Literal["msd", "mslr", "monotonicity", "leftright"]
CLASS_OF_DIRECTION: Mapping[str, tuple[int, int, int, int]] = {
    "msd": (0, 1, 2, 2),
    "mslr": (0, 1, 2, 3),
    "monotonicity": (0, 1, 1, 1),
    "leftright": (0, 1, 1, 0),
}
"""The classes of a monotone step, a swap, a jump to the left and a jump to the right, as a table orders its columns."""


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str
    tuneable: tuple[bool, ...]  # one flag per value

    @property
    def size(self) -> int:
        return len(self.tuneable)


class WordPenalty(Feature):
    """-1 per target word."""


class PhrasePenalty(Feature):
    """+1 per phrase or rule."""


class UnknownWordPenalty(Feature):
    """-100 per unknown word."""


class Distortion(Feature):
    """Minus the distance of every jump in the source."""


@dataclass(frozen=True, kw_only=True)
class PhraseTable(Feature):
    path: Path
    table_limit: int = 20  # 0 keeps every entry


@dataclass(frozen=True, kw_only=True)
class LexicalReordering(Feature):
    path: Path
    hierarchical: bool = False
    classes: ReorderingClasses = "msd"
    backward: bool = True
    forward: bool = True
    has_target: bool = True  # the table has a target column
    collapsed: bool = False
    default_scores: tuple[float, ...] | None = None  # natural logs, one per column

    @property
    def class_count(self) -> int:
        return len(set(CLASS_OF_DIRECTION[self.classes]))

    @property
    def columns(self) -> int:
        """The number of scores in a row of the table."""
        return self.class_count * (self.backward + self.forward)


@dataclass(frozen=True, kw_only=True)
class LanguageModel(Feature):
    """The log probability, then, if the size is 2, the number of words that the model lacks."""

    path: Path


@dataclass(frozen=True, kw_only=True)
class InputFeature(Feature):
    """The scores of lattice arcs, then -1 per word if `real_word_count` is set."""

    real_word_count: bool = False


@dataclass(frozen=True)
class DecodingPath:
    """Phrase tables that must all hold a pair for it to be an option."""

    tables: tuple[int, ...]  # counting the model's phrase tables in order
    backoff: int = 0
    max_chart_span: int = 20  # 0 is no limit


F = TypeVar("F", bound=Feature)


@dataclass(frozen=True)
class ModelSpec:
    features: tuple[Feature, ...]  # in the order of n-best lists: stateful features first
    paths: tuple[DecodingPath, ...] = (DecodingPath((0,)),)
    factor_delimiter: str = "|"  # a word in a text table ends there; empty if words have no factors

    def of_type(self, kind: type[F]) -> list[F]:
        return [feature for feature in self.features if isinstance(feature, kind)]

    def flatten(self, weights: Weights) -> list[float]:
        """The weights as one vector, parallel to the feature values."""
        return [weight for feature in self.features for weight in weights[feature.name]]

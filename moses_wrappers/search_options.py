"""The Moses options that decide which translations are found."""

from dataclasses import dataclass
from enum import IntEnum

from moses_wrappers.settings import Settings


class Algorithm(IntEnum):
    STACK = 0
    CUBE_PRUNING = 1
    CHART = 3


def asks_for_chart(settings: Settings) -> bool:
    """Moses's algorithms after the first two, which only it may have, all parse."""
    return settings.value("search-algorithm", 0).integer() > Algorithm.CUBE_PRUNING


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """Each field is the Moses flag of that name, with Moses's default and its meaning of 0."""

    algorithm: Algorithm = Algorithm.STACK
    stack: int = 200
    stack_diversity: int = 0
    beam_threshold: float = 0.00001
    cube_pruning_pop_limit: int = 1000
    cube_pruning_diversity: int = 0
    distortion_limit: int = -1
    early_distortion_cost: bool = False
    max_phrase_length: int = 20
    max_trans_opt_per_coverage: int = 5000
    translation_option_threshold: float = 0.0
    rule_limit: int = 5000
    drop_unknown: bool = False
    n_best_factor: int | None = 20  # None, which Moses lacks, looks as far as it takes to fill a distinct list

"""The settings of a tuning run. This module loads quickly, so that the command's help can show the defaults."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError

Optimizer: TypeAlias = Literal["mert", "mira"]


@dataclass(frozen=True, kw_only=True)
class TuningOptions:
    optimizer: Optimizer = "mert"
    rounds: int = 10  # at most
    nbest_size: int = 100
    seed: int = 1
    threads: int = field(default_factory=available_cores)  # no result depends on it

    def __post_init__(self) -> None:
        if self.optimizer not in get_args(Optimizer):
            raise UserError(f"there is no optimizer '{self.optimizer}'; choose {' or '.join(get_args(Optimizer))}")
        for name, least in {"rounds": 1, "nbest_size": 2, "seed": 0, "threads": 1}.items():
            if getattr(self, name) < least:
                raise UserError(f"{name} must be at least {least}, not {getattr(self, name)}")

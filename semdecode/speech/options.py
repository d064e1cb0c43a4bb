"""What to train for speech. This module loads quickly, so that the command's help can show the defaults."""

import os
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from moses_wrappers.config import available_cores
from moses_wrappers.errors import UserError

Learner: TypeAlias = Literal["best", "single", "pairwise", "mplet"]

LEARNERS: tuple[Learner, ...] = get_args(Learner)
LONG_LIST = 20
SHORT_LIST = 10


@dataclass(frozen=True, kw_only=True)
class SpeechOptions:
    """The fields are the flags of `semdecode speech train`."""

    learner: Learner = "best"
    k: int | None = None  # hypotheses of an utterance
    nbest: int | None = None  # translations of each of the first hypotheses, for "best"
    m: int = 2  # the size of an M-plet
    front_end: bool | None = None  # None uses one if it helps
    parser: str | os.PathLike[str] | None = None
    seed: int = 1
    threads: int = field(default_factory=available_cores)  # no result depends on it

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise UserError(f"there is no learner {self.learner!r}; choose from {', '.join(LEARNERS)}")
        for name, least, most in (("k", 1, 1000), ("nbest", 1, 1000), ("m", 2, 5), ("seed", 0, 2**32 - 1)):
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise UserError(f"--{name} must be from {least} to {most}, not {value}")
        if self.learner != "best" and self.nbest not in (None, 1):
            raise UserError(f"--learner {self.learner} ranks one translation of each hypothesis; leave out --nbest")
        if self.learner != "mplet" and self.m != 2:
            raise UserError("--m is the size of an M-plet; give it with --learner mplet")
        if self.learner != "best" and self.hypotheses < self.m:
            raise UserError(f"--learner {self.learner} compares hypotheses, so it needs a --k of at least {self.m}")

    @property
    def hypotheses(self) -> int:
        return self.k or (LONG_LIST if self.learner == "best" else SHORT_LIST)

    @property
    def translations(self) -> int:
        return self.nbest or (50 if self.learner == "best" else 1)

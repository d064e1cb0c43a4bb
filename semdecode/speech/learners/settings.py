"""What to learn."""

from dataclasses import dataclass

from moses_wrappers.errors import UserError

LEARNERS = ("single", "pairwise", "mplet")
LARGEST_M = 5


@dataclass(frozen=True)
class Settings:
    learner: str = "pairwise"
    m: int = 2  # the size of an M-plet
    c: float = 0.3  # the cost of errors, per hypothesis however many samples it takes part in
    gamma: float = 0.5  # of the RBF kernel, times the number of values in a sample
    epsilon: float = 0.1  # the error that a regression ignores, in standard deviations of its target
    dimensions: int | None = None  # of the linear discriminant projection, if there is to be one
    landmarks: int = 1200  # of the Nystroem map, at most
    seed: int = 0

    def __post_init__(self) -> None:
        if self.learner not in LEARNERS:
            raise UserError(f"there is no learner {self.learner!r}; choose from {', '.join(LEARNERS)}")
        if not 2 <= self.m <= LARGEST_M:
            raise UserError(f"an M-plet has 2 to {LARGEST_M} hypotheses, not {self.m}")
        for name in ("c", "gamma", "dimensions", "landmarks"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise UserError(f"the learner's {name} must be above 0, not {value}")

    @property
    def arity(self) -> int:
        """The hypotheses in a sample."""
        return {"single": 1, "pairwise": 2, "mplet": self.m}[self.learner]

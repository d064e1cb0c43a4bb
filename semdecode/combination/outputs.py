"""What is combined, and the checks on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from moses_wrappers.errors import UserError
from semdecode.evaluation.results import check_lines


@dataclass(frozen=True)
class Outputs:
    """The raw lines that each named system gave for one text. Only the augmented form needs the source."""

    systems: Mapping[str, Sequence[str]]
    source: Sequence[str] | None = None
    docs: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if len(self.systems) < 2:
            raise UserError("there is nothing to combine; give the outputs of at least two systems")
        if not self.size:
            raise UserError("there is nothing to combine; give at least one sentence")
        for name, lines in [*self.systems.items(), ("the source", self.source), ("the document ids", self.docs)]:
            if lines is not None:
                check_lines(name, lines, self.size)

    @property
    def size(self) -> int:
        return len(next(iter(self.systems.values())))

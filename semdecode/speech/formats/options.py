"""How to read recogniser output."""

from dataclasses import dataclass
from os import PathLike

from moses_wrappers.errors import UserError

FORMATS = ("plf", "slf", "kaldi", "kaldi-nbest", "pocketsphinx", "ctm", "jsonl")
SCORES = ("log", "prob", "log10", "cost")
MAX_K = 1000

File = str | PathLike[str]


@dataclass(frozen=True)
class Options:
    """The arguments of `read_asr`, which describes them."""

    k: int
    scores: str
    acoustic_scale: float | None
    words: File | None
    costs: File | None
    acoustic_costs: File | None
    pause: float | None

    def __post_init__(self) -> None:
        if not 1 <= self.k <= MAX_K:
            raise UserError(f"lists of {self.k} hypotheses cannot be made; give a k from 1 to {MAX_K}")
        if self.scores not in SCORES:
            raise UserError(f"'{self.scores}' is no kind of score; choose from {', '.join(SCORES)}")
        for name, value in (("acoustic scale", self.acoustic_scale), ("pause", self.pause)):
            if value is not None and not 0 < value < 1e6:
                raise UserError(f"the {name} is {value}; give a positive number below a million")

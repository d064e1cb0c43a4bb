"""What `speech train` stores beside a reranker, and the names of its parts in a system."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import get_type_hints

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import File
from semdecode.folder.layout import SystemFolder, is_system
from semdecode.folder.manifest import LaterFormatError
from semdecode.speech.options import SpeechOptions
from semdecode.storage.atomic import write_lines

FORMAT = 1
RECORD = "speech.json"
FRONT_END_STEP, FEATURES_STEP, RANKER_STEP = STEPS = "speech-front-end", "speech-features", "speech-ranker"
CONTENTS = "model"  # the folder in a part, or beside a record, that holds what was trained


@dataclass(frozen=True, kw_only=True)
class Record:
    learner: str
    k: int
    nbest: int
    front_end: bool  # whether hypotheses pass through it
    used: bool  # whether they are reranked
    utterances: int
    baseline_bleu: float  # without case or punctuation, of the best hypotheses of the training speech
    gain: float  # over that, under cross-validation
    p: float

    def __str__(self) -> str:
        found = f"BLEU {self.baseline_bleu:.2f} without reranking, {self.gain:+.2f} with it (p = {self.p:.3f})"
        verdict = "" if self.used else ", so the best hypothesis will be translated; more speech may help"
        return f"cross-validation on {self.utterances:,} utterances: {found}{verdict}"

    def save(self, folder: Path) -> None:
        write_lines(folder / RECORD, [json.dumps({"format": FORMAT, **asdict(self)}, indent=1)])


def read_record(folder: Path) -> Record:
    try:
        fields = dict(json.loads((folder / RECORD).read_bytes()))
        if (version := fields.pop("format")) != FORMAT:
            raise LaterFormatError(f"format {version}", folder / RECORD)
        if {name: type(value) for name, value in fields.items()} != get_type_hints(Record):
            raise TypeError
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        raise UserError("is missing or damaged; run `semdecode speech train` again", folder / RECORD) from None
    SpeechOptions(**{name: fields[name] for name in ("learner", "k", "nbest")})  # checks their ranges
    return Record(**fields)


def stored_record(system: File) -> Record | None:
    """That of a system that has a reranker."""
    if is_system(system) and RANKER_STEP in (folder := SystemFolder(system)).manifest.parts:
        return read_record(folder.part(RANKER_STEP).folder)
    return None


def contents(system: File, step: str) -> Path:
    folder = SystemFolder(system)
    if step not in folder.manifest.parts:
        raise UserError(f"has lost its part {step}; run `semdecode speech train` again", system)
    return folder.part(step).folder / CONTENTS

"""From hypotheses to their translations, through the front end and a system."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from moses_wrappers.errors import UserError
from semdecode.assembly.recipe import File
from semdecode.folder.layout import SystemFolder, is_system
from semdecode.speech.candidates import Candidates, Line, Scored
from semdecode.speech.formats import Utterance
from semdecode.speech.front_end import FrontEnd
from semdecode.system import System, load
from semdecode.text.pipeline import Pipeline, TokenizedText, load_pipeline

T = TypeVar("T")

_SHARES = ((3, 1.0), (10, 0.5), (math.inf, 0.25))  # of the list size, for the hypotheses before each rank


@dataclass(frozen=True)
class SpeechDecoder:
    """Gives tokens, since detokenising every candidate would take longer than finding it."""

    system: System  # which takes and gives tokens
    pipeline: Pipeline
    front_end: FrontEnd | None = None

    def candidates(self, batch: Sequence[Utterance], size: int = 1) -> list[Candidates]:
        """Up to `size` translations of the likeliest hypotheses, and fewer of the rest."""
        sources = self._sources(batch)
        wanted: dict[int, dict[str, Utterance]] = {}
        for utterance, own in zip(batch, sources, strict=True):
            for rank, source in enumerate(own):
                wanted.setdefault(_size_at(rank, size), {}).setdefault(source, utterance)
        found = {each: dict(self._translate(lines, each)) for each, lines in wanted.items()}
        return [
            Candidates(utterance, own, [found[_size_at(rank, size)][source] for rank, source in enumerate(own)])
            for utterance, own in zip(batch, sources, strict=True)
        ]

    def _sources(self, batch: Sequence[Utterance]) -> list[list[str]]:
        heard = [[hypothesis.text for hypothesis in utterance.hypotheses] for utterance in batch]
        if self.front_end is None:
            return heard
        owners = {text: utterance for utterance, own in zip(batch, heard, strict=True) for text in own}
        written = dict(_blaming(owners, self.front_end.restore_many(owners, self.pipeline)))
        return [[written[text] for text in own] for own in heard]

    def _translate(self, owners: dict[str, Utterance], size: int) -> Iterator[tuple[str, Sequence[Scored]]]:
        lines = list(map(self.pipeline.prepare, owners))
        if size == 1:
            return _blaming(owners, ([best] for best in self.system.translate_many(lines)))
        return _blaming(owners, (found or [Line("")] for found in self.system.nbest_many(lines, size)))


def open_decoder(config: File, **choices: Any) -> SpeechDecoder:
    """Without a front end. `choices` are those of `semdecode.load`; the caller closes the system."""
    pipeline = load_pipeline(SystemFolder(config).part("text").folder) if is_system(config) else TokenizedText()
    return SpeechDecoder(load(config, escape=False, **choices), pipeline)


def _size_at(rank: int, size: int) -> int:
    return math.ceil(size * next(share for stop, share in _SHARES if rank < stop))


def _blaming(owners: dict[str, Utterance], results: Iterator[T]) -> Iterator[tuple[str, T]]:
    """Pair each line with its result. The error of a bad line names its utterance."""
    for line, utterance in owners.items():
        try:
            yield line, next(results)
        except UserError as error:
            if error.file is not None:
                raise
            raise UserError(f"utterance {utterance.id}: {error.message}") from None

"""From two parallel files to clean tokenised text, and the pipeline that treats new text in the same way."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from moses_wrappers.errors import UserError
from semdecode.progress import progress
from semdecode.storage.atomic import atomic_file, write_lines
from semdecode.text.casing import CaseCounter
from semdecode.text.characters import normalise
from semdecode.text.escaping import escape
from semdecode.text.lines import Source, name_of, read_lines
from semdecode.text.pairs import Sample, read_pairs
from semdecode.text.pipeline import Pipeline, RawText, TokenizedText, split_tokens

LONGEST_SENTENCE = 80
LARGEST_RATIO = 9

_SPACING_LINES = 50_000

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PreparedText:
    pipeline: Pipeline
    source: Path  # the pairs that were kept, as the decoder sees them
    target: Path
    kept: NDArray[np.bool_]  # for each line of the input
    dropped: Counter[str]  # by reason


def prepare_text(
    source: Source, target: Source, pipeline: Pipeline, folder: Path, longest: int = LONGEST_SENTENCE
) -> PreparedText:
    """Tokenise, clean and truecase into `folder`, reading each input once.

    `pipeline` is `TokenizedText()` or `raw_text(...)`; the result holds its trained form, which is not saved here.
    A source truecaser that already knows words is kept.
    """
    cleaner = _Cleaner(source, target, longest)
    paths = folder / "source.txt", folder / "target.txt"
    if isinstance(pipeline, TokenizedText):
        with atomic_file(paths[0]) as source_file, atomic_file(paths[1]) as target_file:
            for source_tokens, target_tokens, _ in cleaner.pairs(split_tokens, split_tokens):
                source_file.write(escape(" ".join(source_tokens)).encode() + b"\n")
                target_file.write(escape(" ".join(target_tokens)).encode() + b"\n")
    else:
        pipeline = _prepare_raw(cleaner, pipeline, *paths)
    return PreparedText(pipeline, *paths, np.frombuffer(cleaner.kept, np.bool_), cleaner.dropped)


class _Cleaner:
    def __init__(self, source: Source, target: Source, longest: int) -> None:
        self._files = source, target
        self._longest = longest
        self.kept = bytearray()
        self.dropped: Counter[str] = Counter()

    def pairs(
        self, split_source: Callable[[str], list[str]], split_target: Callable[[str], list[str]]
    ) -> Iterator[tuple[list[str], list[str], str]]:
        """Yield the tokens of each pair that is fit for training, and its target line."""
        with progress("tokenising", unit="pairs") as advance:
            for source_line, target_line in read_pairs(*self._files):
                source, target = split_source(source_line), split_target(target_line)
                fault = self._fault(*sorted((len(source), len(target))))
                self.kept.append(not fault)
                advance(1)
                if fault:
                    self.dropped[fault] += 1
                else:
                    yield source, target, target_line
        self._report()

    def _fault(self, shorter: int, longer: int) -> str | None:
        if shorter == 0:
            return "an empty side"
        if longer > self._longest:
            return f"over {self._longest} tokens on a side"
        return f"one side over {LARGEST_RATIO} times as long" if longer > LARGEST_RATIO * shorter else None

    def _report(self) -> None:
        reasons = ", ".join(f"{count:,} with {fault}" for fault, count in self.dropped.most_common())
        if not any(self.kept):
            names = " and ".join(map(name_of, self._files))
            raise UserError(f"{names} hold no usable pair ({reasons}); give files with one sentence a line")
        if self.dropped:
            _log.info("dropped %s of %s pairs: %s", f"{self.dropped.total():,}", f"{len(self.kept):,}", reasons)


def _prepare_raw(cleaner: _Cleaner, pipeline: RawText, source_path: Path, target_path: Path) -> RawText:
    """Case can be chosen only when all has been counted, so the tokens wait in files."""
    source_cases, target_cases = CaseCounter(), CaseCounter()
    sample: Sample[str] = Sample(_SPACING_LINES)
    source_draft, target_draft = source_path.with_suffix(".cased"), target_path.with_suffix(".cased")
    try:
        with atomic_file(source_draft) as source_file, atomic_file(target_draft) as target_file:
            for source, target, target_line in cleaner.pairs(pipeline.source.tokenize, pipeline.target.tokenize):
                source_cases.add(source)
                target_cases.add(target)
                sample.add(target_line)
                source_file.write(" ".join(source).encode() + b"\n")
                target_file.write(" ".join(target).encode() + b"\n")
        trained = RawText(
            replace(pipeline.source, truecaser=pipeline.source.truecaser or source_cases.truecaser()),
            replace(pipeline.target, truecaser=target_cases.truecaser()),
            pipeline.detokenizer.trained((normalise(line), pipeline.target.tokenize(line)) for line in sample.items),
        )
        write_lines(source_path, (trained.finish_source(line.split()) for line in read_lines(source_draft)))
        write_lines(target_path, (trained.finish_target(line.split()) for line in read_lines(target_draft)))
    finally:
        source_draft.unlink(missing_ok=True)
        target_draft.unlink(missing_ok=True)
    return trained

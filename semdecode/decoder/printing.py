"""What Moses prints for one input, given a model that decodes it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from moses_wrappers.errors import UserError
from moses_wrappers.io_options import OutputOptions
from moses_wrappers.model import Feature
from moses_wrappers.nbest import NBest, no_translation
from moses_wrappers.output import ChartFormat, PhraseFormat

Decode = Callable[[int, bool], NBest]
"""Gives one input's list of a size, distinct or not."""


class Printed(NamedTuple):
    """What one sentence adds to each output."""

    translation: str
    nbest: str
    unknown_words: str
    alignment: str
    error: UserError | None = None


class Printer:
    def __init__(self, options: OutputOptions, features: Sequence[Feature], is_chart: bool) -> None:
        self._options, self._features = options, features
        self._format = (ChartFormat if is_chart else PhraseFormat)(options, features)
        self._uses_mbr = bool(options.mbr_size) and not is_chart
        self._request = (options.nbest_size or 1, options.nbest_distinct)
        if self._uses_mbr and not options.nbest_size:
            self._request = (options.mbr_size, True)

    def print(self, identifier: int, length: int, decode: Decode) -> Printed:
        """`length` is the number of source words."""
        options, form, nbest = self._options, self._format, decode(*self._request)
        if self._uses_mbr and nbest.texts:
            candidates, rank = self._least_risk(nbest, decode)
            translation = form.words(candidates, rank) + "\n"
        else:
            candidates, rank, translation = nbest, 0, form.translation(identifier, nbest)
        return Printed(
            translation,
            form.nbest(identifier, nbest, length) if options.nbest_file else "",
            form.unknown_words(nbest) if options.unknowns_file else "",
            form.alignment(candidates, rank, length) if options.alignment_file else "",
        )

    def failure(self, identifier: int, error: UserError) -> Printed:
        return self.print(identifier, 0, lambda *_: no_translation(self._features))._replace(error=error)

    def _least_risk(self, nbest: NBest, decode: Decode) -> tuple[NBest, int]:
        from semdecode.decoder.mbr import least_risk

        request = (self._options.mbr_size, True)
        candidates = nbest if request == self._request else decode(*request)
        return candidates, least_risk(candidates.texts, candidates.scores, self._options.mbr_scale)

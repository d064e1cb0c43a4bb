"""Decode a stream of input as Moses does, writing the translations and every side file as results come."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple

from moses_wrappers.config import Config
from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.input_reader import InputReader, numbered_inputs
from moses_wrappers.io_options import is_stdout
from moses_wrappers.nbest import NBest, no_translation
from moses_wrappers.output import ChartFormat, PhraseFormat
from moses_wrappers.search_options import Algorithm
from moses_wrappers.source import Source
from moses_wrappers.streams import ordered_batches
from semdecode.decoder.decoder import Decoder
from semdecode.decoder.model import Model

_log = logging.getLogger(__name__)


class Printed(NamedTuple):
    """What one sentence adds to each output."""

    translation: str
    nbest: str
    unknown_words: str
    alignment: str
    error: UserError | None


class Batch:
    def __init__(self, config: Config, input_name: str) -> None:
        self._config = config
        self._options = options = config.output
        chart = config.search.algorithm == Algorithm.CHART
        self._reader = InputReader(config.input, config.model, config.search, input_name)
        self._format = (ChartFormat if chart else PhraseFormat)(options, config.model.features)
        self._uses_mbr = bool(options.mbr_size) and not chart
        self._request = (options.nbest_size or 1, options.nbest_distinct)
        if self._uses_mbr and not options.nbest_size:
            self._request = (options.mbr_size, True)
        self._decoder = Decoder(Model(config.model), config.weights, config.search)

    def run(self, lines: Iterable[str], stdout: IO[bytes]) -> int:
        """Return the number of bad lines. Each gets a message and an empty translation."""
        inputs = enumerate(numbered_inputs(lines, self._config.input.kind), self._options.first_id)
        bad_lines = 0
        with ExitStack() as stack:
            outputs = self._open_outputs(stdout, stack)
            for batch in ordered_batches(self._process, inputs, self._config.threads):
                for printed in batch:
                    if printed.error:
                        _log.error("%s", printed.error)
                        bad_lines += 1
                _write(batch, outputs)
        return bad_lines

    def _open_outputs(self, stdout: IO[bytes], stack: ExitStack) -> list[tuple[IO[bytes], list[int]]]:
        """Each stream with its fields of `Printed`. Stdout is last, so a translation implies its side files."""
        options = self._options
        translations = None if is_stdout(options.nbest_file) else Path("-")
        fields: dict[Path | None, list[int]] = {}
        for field, path in enumerate([translations, options.nbest_file, options.unknowns_file, options.alignment_file]):
            if path:
                fields.setdefault(None if is_stdout(path) else path, []).append(field)
        files = [(stack.enter_context(_side_file(path)), taken) for path, taken in fields.items() if path]
        return [*files, (stdout, fields[None])]

    def _process(self, item: tuple[int, tuple[int, str]]) -> Printed:
        identifier, (number, text) = item
        try:
            source = self._reader.read(text, number)
            return self._print(identifier, source, self._decoder.decode(source, *self._request), None)
        except UserError as error:
            located = UserError(error.message, self._reader.name, number)
            return self._print(identifier, Source(()), no_translation(self._config.model.features), located)

    def _print(self, identifier: int, source: Source, nbest: NBest, error: UserError | None) -> Printed:
        options, form, length = self._options, self._format, len(source.words)
        if self._uses_mbr and nbest.texts:
            candidates, rank = self._choose(source, nbest)
            translation = form.words(candidates, rank) + "\n"
        else:
            candidates, rank, translation = nbest, 0, form.translation(identifier, nbest)
        return Printed(
            translation,
            form.nbest(identifier, nbest, length) if options.nbest_file else "",
            form.unknown_words(nbest) if options.unknowns_file else "",
            form.alignment(candidates, rank, length) if options.alignment_file else "",
            error,
        )

    def _choose(self, source: Source, nbest: NBest) -> tuple[NBest, int]:
        from semdecode.decoder.mbr import least_risk

        request = (self._options.mbr_size, True)
        candidates = nbest if request == self._request else self._decoder.decode(source, *request)
        return candidates, least_risk(candidates.texts, candidates.scores, self._options.mbr_scale)


@contextmanager
def _side_file(path: Path) -> Iterator[IO[bytes]]:
    """Written in place, since a program at the other end of an open pipe reads it sentence by sentence."""
    file = path.open("wb")
    try:
        yield file
    finally:
        try:
            file.close()  # this repeats a write that failed
        except OSError as error:
            error.filename = path
            raise


def _write(batch: list[Printed], outputs: list[tuple[IO[bytes], list[int]]]) -> None:
    for stream, fields in outputs:
        text = "".join([str(printed[field]) for printed in batch for field in fields])
        stream.write(original_bytes(text))
        stream.flush()

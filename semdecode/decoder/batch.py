"""Decode a stream of input as Moses does, writing the translations and every side file as results come."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Self

from moses_wrappers.config import Config
from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.input_reader import InputReader, numbered_inputs
from moses_wrappers.io_options import OutputOptions, is_stdout
from moses_wrappers.search_options import Algorithm
from moses_wrappers.source import Source
from moses_wrappers.streams import ordered_batches
from semdecode.decoder.decoder import Decoder
from semdecode.decoder.model import Model
from semdecode.decoder.printing import Decode, Printed, Printer

Choose = Callable[[Source, str, int], tuple[Printer, Decode]]
"""Gives the model for an input, which comes with its text and line number."""

_log = logging.getLogger(__name__)


class Batch:
    def __init__(
        self, reader: InputReader, options: OutputOptions, threads: int, usual: Printer, choose: Choose
    ) -> None:
        """A bad line is printed by `usual`."""
        self._reader, self._options, self._threads, self._usual, self._choose = reader, options, threads, usual, choose

    @classmethod
    def of(cls, config: Config, input_name: str) -> Self:
        """For one model."""
        printer = Printer(config.output, config.model.features, config.search.algorithm == Algorithm.CHART)
        decoder = Decoder(Model(config.model), config.weights, config.search)
        reader = InputReader(config.input, config.model, config.search, input_name)
        return cls(
            reader,
            config.output,
            config.threads,
            printer,
            lambda source, *_: (printer, partial(decoder.decode, source)),
        )

    def run(self, lines: Iterable[str], stdout: IO[bytes]) -> int:
        """Return the number of bad lines. Each gets a message and an empty translation."""
        inputs = enumerate(numbered_inputs(lines, self._reader.options.kind), self._options.first_id)
        bad_lines = 0
        with ExitStack() as stack:
            outputs = self._open_outputs(stdout, stack)
            for batch in ordered_batches(self._process, inputs, self._threads):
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
            printer, decode = self._choose(source, text, number)
            return printer.print(identifier, len(source.words), decode)
        except UserError as error:
            if error.file is not None:  # a model or a real Moses is at fault, not the line
                raise
            return self._usual.failure(identifier, UserError(error.message, self._reader.name, number))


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

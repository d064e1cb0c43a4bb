"""Tuning a moses.ini on files of tokenised text."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.ini_writer import ini_with_weights
from moses_wrappers.input_reader import numbered_inputs
from moses_wrappers.io_options import InputType, read_input_options
from moses_wrappers.settings import Settings, read_settings
from semdecode.decoder.engine import open_engine
from semdecode.storage.atomic import atomic_file
from semdecode.text import escaping
from semdecode.text.lines import read_lines
from semdecode.tuning.loop import Round, Tuning, tune
from semdecode.tuning.options import TuningOptions
from semdecode.workers import Workers


def tune_ini(
    ini: Path,
    source: Path,
    references: Sequence[Path],
    options: TuningOptions | None = None,
    *,
    out: Path | None = None,
    moses: str | os.PathLike[str] | None = None,
    scheduler: str | None = None,
    escape: bool = True,
    report: Callable[[Round], object] | None = None,
) -> Tuning:
    """Tune, and save the ini with the best weights in place or as `out`. Nothing is written before the end.

    `moses` names a real Moses program to decode with. With `escape`, the characters that Moses reserves are escaped
    where they are not already, except in a source with markup, factors or lattices.
    """
    options, out = options or TuningOptions(), out or ini
    arguments = ["-f", str(ini.absolute())]
    settings = read_settings(arguments)
    inputs = list(numbered_inputs(read_lines(source), read_input_options(settings).kind))
    lines = [text for _, text in inputs]
    if not any(map(str.strip, lines)):
        raise UserError("there is no text to tune on; give a file with one sentence a line", source)
    targets = [_read_reference(path, source, len(lines)) for path in references]
    if escape:
        targets = [_escaped(target) for target in targets]
        lines = _escaped(lines) if _takes_plain_words(settings) else lines
    moved = out.absolute().parent.resolve() != ini.absolute().parent.resolve()
    ini_with_weights(ini, {}, moved)  # what would fail at the end fails now
    _check_writable(out, inputs=[source, *references])

    with (
        Workers(options.threads, scheduler) as workers,
        closing(open_engine(arguments, moses, options.threads, True, workers)) as engine,
    ):
        try:
            tuning = tune(engine, lines, list(zip(*targets, strict=True)), options, report)
        except UserError as error:
            if error.file is None and error.line is not None:
                error.file, error.line = source, inputs[error.line - 1][0]
            raise
    if tuning.best.number > 0 or out != ini:
        with atomic_file(out) as file:
            file.write(original_bytes(ini_with_weights(ini, tuning.best.weights, moved)))
    return tuning


def _read_reference(path: Path, source: Path, sentences: int) -> list[str]:
    lines = list(read_lines(path))
    if len(lines) != sentences:
        message = f"has {len(lines):,} lines, but {source} has {sentences:,} sentences; each needs one line here"
        raise UserError(message, path)
    if not any(map(str.strip, lines)):
        raise UserError("holds no word; give the translation of each sentence, one a line", path)
    return lines


def _escaped(lines: list[str]) -> list[str]:
    return [escaping.escape(escaping.unescape(line)) for line in lines]


def _takes_plain_words(settings: Settings) -> bool:
    options = read_input_options(settings)
    is_text = options.kind in (InputType.TEXT, InputType.TREE)
    return is_text and options.xml_mode == "pass-through" and len(settings.lines("input-factors")) <= 1


def _check_writable(out: Path, inputs: Sequence[Path]) -> None:
    place = out.resolve()
    folder = next(parent for parent in (*place.parents, place) if parent.exists())
    if place.is_dir():
        raise UserError("is a folder; name the new ini itself with --out", out)
    if place in [path.resolve() for path in inputs]:
        raise UserError("is a text to tune on and would be overwritten; name another file with --out", out)
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"cannot be written in {folder}; name another place with --out", out)

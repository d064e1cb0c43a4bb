"""`semdecode -f moses.ini ...`: Moses's own command line."""

import gc
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from moses_wrappers.config import Config, read_config
from moses_wrappers.errors import UserError
from moses_wrappers.flags import parse_arguments
from moses_wrappers.io_options import given_path
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import arriving_lines
from moses_wrappers.weights import show_weights
from semdecode import __version__


def run(arguments: Sequence[str]) -> int:
    moses, arguments = _take_moses(arguments)
    flags = dict(parse_arguments(arguments))
    if "version" in flags:
        print(f"semdecode {__version__}")
    elif "help" in flags or "h" in flags:
        raise UserError("for help, run semdecode --help without other arguments")
    elif moses is not None:
        from moses_wrappers.relay import relay

        settings = read_settings(arguments)
        relay(moses, arguments, settings, _input(given_path(settings, "input-file"))[0], sys.stdout.buffer)
    elif (config := read_config(arguments)).show_weights:
        sys.stdout.buffer.write(show_weights(config.model.features, config.weights).encode(errors="surrogateescape"))
    else:
        return _translate(config)
    return 0


def _take_moses(arguments: Sequence[str]) -> tuple[str | None, list[str]]:
    for index, argument in enumerate(arguments):
        name, joined, value = argument.partition("=")
        if name in ("--moses", "-moses"):
            after = [value] * bool(joined) + list(arguments[index + 1 :])
            if not after or after[0].startswith("-"):
                raise UserError("--moses needs the path of moses, moses_chart or moses2")
            return after[0], [*arguments[:index], *after[1:]]
    return None, list(arguments)


def _input(path: Path | None) -> tuple[Iterator[str], str]:
    """The lines, and what to call them. Not sys.stdin: Python aborts if it exits while a thread waits on that."""
    if path is None:
        return arriving_lines(sys.stdin.fileno(), "<stdin>"), "<stdin>"
    path.stat()  # fail before the model is loaded
    return arriving_lines(path, str(path)), str(path)


def _translate(config: Config) -> int:
    lines, name = _input(config.input_file)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin on the cores that we decode on
    gc.disable()  # importing Numba makes many objects and no garbage
    try:
        from semdecode.decoder.batch import Batch

        batch = Batch(config, name)
        gc.freeze()
    finally:
        gc.enable()
    return 1 if batch.run(lines, sys.stdout.buffer) else 0

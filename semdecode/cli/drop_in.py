"""`semdecode -f moses.ini ...`: Moses's own command line."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from moses_wrappers.config import Config, read_config
from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.flags import parse_arguments
from moses_wrappers.io_options import given_path
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import arriving_lines
from moses_wrappers.weights import show_weights
from semdecode import __version__
from semdecode.cli.startup import quick_start
from semdecode.folder.choice import choose_model, refuse_semantics
from semdecode.folder.layout import is_system


def run(arguments: Sequence[str]) -> int:
    moses, arguments = _take(arguments, "--moses", "the path of moses, moses_chart or moses2")
    arguments = _with_model(arguments, moses)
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
        sys.stdout.buffer.write(original_bytes(show_weights(config.model.features, config.weights)))
    elif config.server:
        from semdecode.cli.serve import run_as_moses

        run_as_moses(arguments, config, config.server)
    else:
        return _translate(config)
    return 0


def _take(arguments: Sequence[str], flag: str, wanted: str) -> tuple[str | None, list[str]]:
    """The value of a flag that Moses lacks, and the other arguments."""
    for index, argument in enumerate(arguments):
        name, joined, value = argument.partition("=")
        if name in (flag, flag[1:]):
            after = [value] * bool(joined) + list(arguments[index + 1 :])
            if not after or after[0].startswith("-"):
                raise UserError(f"{flag} needs {wanted}")
            return after[0], [*arguments[:index], *after[1:]]
    return None, list(arguments)


def _with_model(arguments: Sequence[str], moses: str | None) -> list[str]:
    """Moses's own arguments: a system, with the flags that choose among its models, becomes that model's ini."""
    path, arguments = _take(arguments, "--path", "auto, phrase or chart")
    genre, arguments = _take(arguments, "--genre", "auto or none")
    refuse_semantics(genre or "auto", "--context-lm" in arguments)
    arguments = [argument for argument in arguments if argument != "--no-context-lm"]
    configs = dict(parse_arguments(arguments)).get("config", [])
    if len(configs) != 1 or not (path or is_system(configs[0])):
        return arguments
    model = choose_model(Path(configs[0]), path or "auto", arguments, moses)
    return ["-f", str(model.ini), *arguments] if model.system else arguments  # of a repeated flag the first counts


def _input(path: Path | None) -> tuple[Iterator[str], str]:
    """The lines, and what to call them. Not sys.stdin: Python aborts if it exits while a thread waits on that."""
    if path is None:
        return arriving_lines(sys.stdin.fileno(), "<stdin>"), "<stdin>"
    path.stat()  # fail before the model is loaded
    return arriving_lines(path, str(path)), str(path)


def _translate(config: Config) -> int:
    lines, name = _input(config.input_file)
    with quick_start():
        from semdecode.decoder.batch import Batch

        batch = Batch(config, name)
    return 1 if batch.run(lines, sys.stdout.buffer) else 0

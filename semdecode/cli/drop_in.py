"""`semdecode -f moses.ini ...`: Moses's own command line."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from moses_wrappers.config import Config, read_config, read_threads, server_options
from moses_wrappers.errors import UserError
from moses_wrappers.files import original_bytes
from moses_wrappers.flags import parse_arguments
from moses_wrappers.io_options import given_path
from moses_wrappers.server_options import ServerOptions
from moses_wrappers.settings import read_settings
from moses_wrappers.streams import arriving_lines
from moses_wrappers.weights import show_weights
from semdecode import __version__
from semdecode.cli.startup import quick_start
from semdecode.folder.choice import Choice, choose
from semdecode.folder.layout import is_system

_ONE_MODEL_FLAGS = ("n-best-list", "show-weights", "weight")  # and those that start like the last


def run(arguments: Sequence[str]) -> int:
    moses, arguments = _take(arguments, "--moses", "the path of moses, moses_chart or moses2")
    parser, arguments = _take(arguments, "--parser", "stanza, or a folder of its models")
    choice, arguments = _take_choice(arguments, moses)
    flags = dict(parse_arguments(arguments))
    if parser and not choice:
        raise UserError("--parser serves the router of a system; leave it out, or name a system with -f")
    if choice and not flags.keys() & {"version", "help", "h"}:
        _check_one_model(choice, flags)
        if parser or not (choice.is_plain_moses or "show-weights" in flags):
            return _translate_with_system(choice, arguments, parser)
        ini = choice.ini(choice.path, choice.genre)
        arguments = ["-f", str(ini), *arguments]  # of a repeated flag the first counts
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
        _serve(choose(read_settings(arguments).ini, flags=arguments), arguments, None, config.server)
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


def _take_choice(arguments: Sequence[str], moses: str | None) -> tuple[Choice | None, list[str]]:
    """What the flags choose among the models of a system, unless a bare ini is all there is, and Moses's arguments."""
    path, arguments = _take(arguments, "--path", "auto, route, phrase or chart")
    genre, arguments = _take(arguments, "--genre", "auto, infer, none or a number")
    switches = [argument for argument in arguments if argument in ("--context-lm", "--no-context-lm")]
    arguments = [argument for argument in arguments if argument not in switches]
    configs = dict(parse_arguments(arguments)).get("config", [])
    if len(configs) != 1 or not (path or genre or switches or is_system(configs[0])):
        return None, arguments
    context_lm = switches[-1] == "--context-lm" if switches else None
    choice = choose(Path(configs[0]), path or "auto", genre or "auto", context_lm, arguments, moses)
    return choice if choice.system else None, arguments


def _check_one_model(choice: Choice, flags: Iterable[str]) -> None:
    for flag in flags if not choice.has_one_model else ():
        if flag.startswith(_ONE_MODEL_FLAGS):
            remedy = f"add --path {choice.path} and --genre none, or a genre's number"
            message = f"-{flag} needs one model, but this system chooses one for each line; {remedy}"
            raise UserError(message, choice.config)


def _input(path: Path | None) -> tuple[Iterator[str], str]:
    """The lines, and what to call them. Not sys.stdin: Python aborts if it exits while a thread waits on that."""
    if path is None:
        return arriving_lines(sys.stdin.fileno(), "<stdin>"), "<stdin>"
    path.stat()  # fail before the model is loaded
    return arriving_lines(path, str(path)), str(path)


def _serve(choice: Choice, arguments: Sequence[str], parser: str | None, options: ServerOptions) -> None:
    with quick_start():
        from semdecode.dispatch import Dispatcher
        from semdecode.server.listener import serve
        from semdecode.server.service import drop_in_service

        service = drop_in_service(Dispatcher(choice, arguments, options.threads if choice.moses else 1, parser))
    serve(service, options)


def _translate(config: Config) -> int:
    lines, name = _input(config.input_file)
    with quick_start():
        from semdecode.decoder.batch import Batch

        batch = Batch.of(config, name)
    return 1 if batch.run(lines, sys.stdout.buffer) else 0


def _translate_with_system(choice: Choice, arguments: Sequence[str], parser: str | None) -> int:
    settings = choice.settings(arguments)
    if server := server_options(settings):
        _serve(choice, arguments, parser, server)
        return 0
    threads = read_threads(settings)
    with quick_start():
        from moses_wrappers.process import LINES_IN_FLIGHT
        from semdecode.cli.system_batch import system_batch
        from semdecode.dispatch import Dispatcher

        dispatcher = Dispatcher(choice, arguments, threads, parser)
        lines, name = _input(given_path(settings, "input-file"))
        batch = system_batch(dispatcher, name, threads * (LINES_IN_FLIGHT if choice.moses else 1))
    with closing(dispatcher):
        return 1 if batch.run(lines, sys.stdout.buffer) else 0

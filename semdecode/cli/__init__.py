"""The `semdecode` command: it picks a subcommand, and turns every failure that a user can mend into one message."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Sequence

from moses_wrappers.errors import UserError
from semdecode import __version__
from semdecode.cli.startup import prepare_process

# Each names a module of this package with `add_arguments(parser)` and `run(arguments)`, imported only when chosen.
# The module's docstring is the command's help.
COMMANDS = {
    "demo": "train a small system on the sample in the package, and score it",
    "train": "train and tune a system from parallel text",
    "translate": "translate text with a system",
    "tune": "tune the weights of a system or a moses.ini on a development set",
    "run": "train, translate and score the experiment that a TOML file describes",
    "serve": "translate over HTTP, with Moses's XML-RPC interface and with JSON",
    "evaluate": "score translations, and test the differences between systems",
    "combine": "combine the outputs of several systems by confusion networks",
    "inspect": "say what a system holds",
    "export": "write a system as a model for the real Moses",
    "speech": "translate a recogniser's output, reranking its hypotheses",
    "lm": "train an n-gram language model, or measure its perplexity",
    "cache": "show or clear the converted tables and language models",
}

FAILURE = 1
INTERRUPTED = 130  # as the shell reports SIGINT
CLOSED_PIPE = 141  # and SIGPIPE

DESCRIPTION = """\
A fast drop-in for the Moses decoder. With a flag first, it takes Moses's options and translates tokenised text:

  semdecode -f moses.ini -threads 4 -n-best-list nbest.txt 100 distinct < input > output

  -f CONFIG               a moses.ini, or a system; --path, --genre and --[no-]context-lm choose among its parts
  -i FILE                 the input (default: stdin)
  -threads N|all          default: 1
  -s N, -dl N             stack size (default: 200) and distortion limit (default: as in the ini)
  -search-algorithm N     0 stack (default), 1 cube pruning with -cbp N pops (default: 1000), 3 chart
  -show-weights           print the weights and stop
  --server                answer Moses's XML-RPC on --server-port N (default: 8080), on loopback
  --moses PATH            decode with a real moses, moses_chart or moses2

Any other Moses option that changes the output is either honoured or refused by name."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    if arguments is None:
        prepare_process()
    logging.basicConfig(format="semdecode: %(message)s")
    logging.getLogger("semdecode").setLevel(logging.INFO)
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return _fail("interrupted", INTERRUPTED)
    except BrokenPipeError:
        return _fail(None, CLOSED_PIPE)
    except UserError as error:
        return _fail(str(error), FAILURE)
    except OSError as error:
        return _fail(str(UserError(error.strerror or str(error), error.filename)), FAILURE)
    except MemoryError:
        return _fail("out of memory; use fewer threads, tighter search limits or shorter lines", FAILURE)


def _run(arguments: list[str]) -> int:
    first = arguments[0] if arguments else "--help"
    if first.startswith("-") and first not in ("-h", "--help", "--version"):
        from semdecode.cli import drop_in

        return drop_in.run(arguments)
    parser = argparse.ArgumentParser(
        prog="semdecode",
        usage="semdecode -f CONFIG [Moses options] < input > output\n       semdecode COMMAND ...",
        description=DESCRIPTION,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"semdecode {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="semdecode", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter)
        if name == first:
            module = importlib.import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
    parsed = parser.parse_args(arguments or [first])
    return module.run(parsed) or 0


def _fail(message: str | None, status: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:  # Python would otherwise complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        print(f"semdecode: {message}", file=sys.stderr)
    return status

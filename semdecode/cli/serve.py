"""Translate over HTTP, with the XML-RPC interface of the Moses server at /RPC2 and with JSON at /translate.

semdecode serve es-en --port 8080
curl -d '{"text": "La casa es pequeña."}' http://127.0.0.1:8080/translate

Text is what `semdecode translate` takes and gives. For Moses's tokens and options, run `semdecode -f CONFIG --server`.
Ctrl-C or SIGTERM stops the server after the requests in flight.
"""

import argparse
from pathlib import Path

from moses_wrappers.server_options import MAX_PORT, ServerOptions
from moses_wrappers.settings import Value
from semdecode.cli.arguments import add_model_choice, add_moses, add_threads, model_choice
from semdecode.cli.startup import quick_start
from semdecode.storage.sizes import parse_size


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, usual = parser.add_argument, ServerOptions
    add("system", metavar="SYSTEM", help="a folder that `semdecode train` wrote, or a moses.ini")
    add("--host", default=usual.host, help="default: %(default)s; 0.0.0.0 lets anyone in who can reach this machine")
    add("--port", default=str(usual.port), metavar="N", help="default: %(default)s; 0 takes a free one")
    add("--queue", default=str(usual.queue), metavar="N", help="requests that may wait (default: %(default)s)")
    add("--max-request", default=f"{usual.request_bytes >> 20}M", metavar="SIZE", help="default: %(default)s")
    add("--log", type=Path, metavar="F", help="add a line for each request to this file")
    add_model_choice(parser)
    add_threads(parser)
    add_moses(parser)


def run(arguments: argparse.Namespace) -> None:
    options = ServerOptions(
        host=arguments.host,
        port=Value(arguments.port, "--port").integer(0, MAX_PORT),
        threads=arguments.threads,
        queue=Value(arguments.queue, "--queue").integer(),
        request_bytes=max(parse_size(arguments.max_request, "--max-request"), 1),  # aiohttp takes 0 for no limit
        log=arguments.log,
    )
    with quick_start():
        from semdecode.server.listener import serve
        from semdecode.server.service import system_service

        service = system_service(arguments.system, **model_choice(arguments))
    serve(service, options)

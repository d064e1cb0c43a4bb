"""The HTTP side: it takes in a bounded number of requests, and gives each to one of the decoding threads."""

import asyncio
import logging
import os
import signal
import sys
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from aiohttp import web
from aiohttp.http import HttpProcessingError

from moses_wrappers.errors import UserError
from moses_wrappers.server_options import ServerOptions

if sys.platform == "win32":
    from asyncio import new_event_loop as new_event_loop
else:  # a sentence takes about a millisecond, so the loop's own time counts
    from uvloop import new_event_loop as new_event_loop

SHUTDOWN_SECONDS = 60
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_HEADERS = {"X-Content-Type-Options": "nosniff"}  # so that no browser takes a translation for a page

_log = logging.getLogger(__name__)


class Answers(Protocol):
    def answer_rpc(self, body: bytes) -> bytes: ...
    def answer_json(self, body: bytes) -> bytes: ...
    def close(self) -> None: ...


def serve(service: Answers, options: ServerOptions) -> None:
    """Answer until SIGINT or SIGTERM, and then finish the requests that were taken in. A second signal ends at once."""
    with closing(service), asyncio.Runner(loop_factory=new_event_loop) as runner:
        runner.run(_until_signalled(service, options))


async def _until_signalled(service: Answers, options: ServerOptions) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()

    def on_signal() -> None:
        _log.info("stopping, after the requests in flight")
        stop.set()
        for number in _STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    with suppress(NotImplementedError):  # on Windows, Ctrl-C cancels this task instead
        for number in _STOP_SIGNALS:
            loop.add_signal_handler(number, on_signal)
    async with listening(service, options) as url:
        _log.info("listening on %s (XML-RPC at /RPC2, JSON at /translate)", url)
        await stop.wait()


@asynccontextmanager
async def listening(service: Answers, options: ServerOptions) -> AsyncIterator[str]:
    """Give the server's URL. Leaving the block waits for the requests in flight."""
    with ThreadPoolExecutor(options.threads) as pool:
        runner = web.AppRunner(
            _Desk(options, pool).application(service),
            access_log=_access_log(options.log),
            logger=_protocol_log(),
            keepalive_timeout=options.keepalive_seconds,
            shutdown_timeout=SHUTDOWN_SECONDS,
        )
        await runner.setup()
        try:
            yield await _bind(runner, options)
        finally:
            await runner.cleanup()


async def _bind(runner: web.AppRunner, options: ServerOptions) -> str:
    if not options.host:  # which would mean every interface
        raise UserError("the host is empty; give 127.0.0.1 for this machine, or 0.0.0.0 for every interface")
    try:
        await web.TCPSite(runner, options.host, options.port).start()
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None) or 0
        cause = os.strerror(code) if code > 0 else error  # asyncio's own message repeats the address
        raise UserError(f"cannot listen on {options.host}:{options.port}: {cause}; name another port or host") from None
    host, port = runner.addresses[0][:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Desk:
    """A request holds its place from before its body is read, so memory is bounded by places times request size."""

    def __init__(self, options: ServerOptions, pool: ThreadPoolExecutor) -> None:
        self._options = options
        self._pool = pool
        self._in_flight = 0

    def application(self, service: Answers) -> web.Application:
        application = web.Application(client_max_size=self._options.request_bytes)
        application.router.add_post("/RPC2", partial(self._handle, service.answer_rpc, "text/xml"))
        application.router.add_post("/translate", partial(self._handle, service.answer_json, "application/json"))
        application.router.add_get("/health", self._health)
        return application

    async def _health(self, request: web.Request) -> web.Response:
        return web.json_response({"status": "ok", "in_flight": self._in_flight})

    async def _handle(self, answer: Callable[[bytes], bytes], kind: str, request: web.Request) -> web.Response:
        options = self._options
        if (request.content_length or 0) > options.request_bytes:
            return self._too_large()
        if self._in_flight >= options.threads + options.queue:
            return _refusal(503, "the queue is full; try again in a moment", {"Retry-After": "1"})
        self._in_flight += 1
        try:
            async with asyncio.timeout(None if request.content.is_eof() else options.read_seconds):
                body = await request.read()
            reply = await asyncio.get_running_loop().run_in_executor(self._pool, answer, body)
            return web.Response(body=reply, content_type=kind, charset="utf-8", headers=_HEADERS)
        except web.HTTPRequestEntityTooLarge:
            return self._too_large()
        except TimeoutError:
            return _refusal(408, f"the request did not arrive within {options.read_seconds} s; send it again")
        except (web.RequestPayloadError, HttpProcessingError, ConnectionError):
            return _refusal(400, "the body of the request is cut short or wrongly encoded; send it again")
        except UserError as error:
            if error.file is None:
                return _refusal(400, str(error))
            _log.error("%s", error)
            return _refusal(500, "the decoder failed; see the server's messages")
        finally:
            self._in_flight -= 1

    def _too_large(self) -> web.Response:
        return _refusal(413, f"a request may have {self._options.request_bytes} bytes; send less text at a time")


def _refusal(status: int, message: str, headers: dict[str, str] | None = None) -> web.Response:
    return web.json_response({"error": message}, status=status, headers=_HEADERS | (headers or {}))


def _access_log(path: Path | None) -> logging.Logger | None:
    if path is None:
        return None
    log = logging.Logger("access", logging.INFO)
    log.addHandler(logging.FileHandler(path, encoding="utf-8"))
    return log


def _protocol_log() -> logging.Logger:
    """aiohttp's own log, without the tracebacks that it prints for a client's malformed HTTP."""
    log = logging.getLogger(f"{__name__}.protocol")
    log.addFilter(_is_our_fault)
    return log


def _is_our_fault(record: logging.LogRecord) -> bool:
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | web.RequestPayloadError))

"""Where a server listens and how much it takes on, and the Moses options that say so."""

from dataclasses import dataclass
from pathlib import Path

from moses_wrappers.io_options import given_path
from moses_wrappers.settings import Settings

MAX_PORT = 65535


@dataclass(frozen=True, kw_only=True)
class ServerOptions:
    host: str = "127.0.0.1"  # Moses listens on every interface
    port: int = 8080  # 0 takes a free one
    threads: int = 1
    queue: int = 256  # requests that may wait for a thread
    request_bytes: int = 1 << 20
    read_seconds: int = 15  # for the body of a request to arrive
    keepalive_seconds: int = 15
    log: Path | None = None  # gets a line per request


def read_server_options(settings: Settings, threads: int) -> ServerOptions:
    """The server takes in as many requests as Moses would hold in its connections and its backlog together."""
    connections = settings.value("server-maxconn", threads).integer(1)
    threads = 1 if settings.switch("serial") else min(threads, connections)
    return ServerOptions(
        host=settings.value("server-host", ServerOptions.host).text,
        port=settings.value("server-port", ServerOptions.port).integer(0, MAX_PORT),
        threads=threads,
        queue=connections - threads + settings.value("server-maxconn-backlog", ServerOptions.queue).integer(),
        read_seconds=settings.value("server-timeout", ServerOptions.read_seconds).integer(1),
        keepalive_seconds=settings.value("server-keepalive-timeout", ServerOptions.keepalive_seconds).integer(1),
        log=given_path(settings, "server-log"),
    )

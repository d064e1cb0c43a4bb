"""Measure `semdecode serve` under load, beside `semdecode translate` on the same sentences and system.

python scripts/benchmark_server.py es-en newstest2013.es --requests 10000 --clients 16

Each client keeps one connection on loopback, and sends its next request when it has the last reply. Every reply must
equal the batch's line. The time to start and to load the system is measured apart and taken off both sides.
Other options, such as --genre none, go to both commands.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import time
import xmlrpc.client
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from moses_wrappers.config import available_cores
from semdecode.text.lines import read_lines

T = TypeVar("T")

COMMAND = [sys.executable, "-m", "semdecode"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float  # of the child processes

    def less(self, other: "Cost") -> "Cost":
        return Cost(self.seconds - other.seconds, self.cpu_seconds - other.cpu_seconds)


class Load(NamedTuple):
    texts: list[str | None]  # None where the server refused
    latencies: list[float]
    seconds: float


def measured(work: Callable[[], T]) -> tuple[T, Cost]:
    def now() -> Cost:
        return Cost(time.perf_counter(), sum(os.times()[2:4]))

    start, result = now(), work()
    return result, now().less(start)


def batch(options: Sequence[str], lines: Sequence[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines).encode()
    done = subprocess.run([*COMMAND, "translate", *options], input=text, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode().split("\n")[:-1]


@contextmanager
def server(options: Sequence[str]) -> Iterator[int]:
    with subprocess.Popen([*COMMAND, "serve", *options, "--port", "0"], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            if not (found := re.search(r"http://127.0.0.1:(\d+)", said := process.stderr.readline())):
                raise SystemExit(said)
            yield int(found[1])
        finally:
            process.terminate()
            process.communicate()


def served(options: Sequence[str], lines: Sequence[str], clients: int, as_json: bool) -> Load:
    """Requests are encoded before the clock starts and replies decoded after it, to leave the server the cores."""
    requests = [request(line, as_json) for line in lines]
    with server(options) as port:
        asyncio.run(exchange(port, requests[:1], 1))  # the first sentence loads the compiled code
        start = time.perf_counter()
        replies, latencies = asyncio.run(exchange(port, requests[1:], clients))
        seconds = time.perf_counter() - start
    return Load([None if reply is None else text_of(reply, as_json) for reply in replies], latencies, seconds)


def request(line: str, as_json: bool) -> bytes:
    body = (json.dumps({"text": line}) if as_json else xmlrpc.client.dumps(({"text": line},), "translate")).encode()
    path = "/translate" if as_json else "/RPC2"
    return f"POST {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def text_of(reply: bytes, as_json: bool) -> str:
    fields = json.loads(reply) if as_json else xmlrpc.client.loads(reply)[0][0]
    assert isinstance(fields, dict)
    return str(fields["text"]).removesuffix(" ")


async def exchange(port: int, requests: Sequence[bytes], clients: int) -> tuple[list[bytes | None], list[float]]:
    replies: list[bytes | None] = [None] * len(requests)
    latencies: list[float] = []
    unsent = iter(enumerate(requests))

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, message in unsent:
            start = time.perf_counter()
            writer.write(message)
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(head.partition(b"Content-Length: ")[2].partition(b"\r")[0]))
            latencies.append(time.perf_counter() - start)
            replies[number] = body if head.startswith(b"HTTP/1.1 200") else None
        writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    return replies, latencies


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("system")
    parser.add_argument("text", type=Path, help="source sentences, which are repeated as far as needed")
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--threads", default=str(available_cores()))
    parser.add_argument("--json", action="store_true", help="send JSON instead of XML-RPC")
    given, choices = parser.parse_known_args()
    options, count = [given.system, "--threads", given.threads, *choices], given.requests
    lines = list(islice(cycle(read_lines(given.text)), count + 1))

    batch(options, lines[:1])  # compiles, if that is needed
    _, batch_start = measured(lambda: batch(options, lines[:1]))
    _, server_start = measured(lambda: served(options, lines[:1], given.clients, given.json))
    expected, batch_cost = measured(lambda: batch(options, lines))
    load, server_cost = measured(lambda: served(options, lines, given.clients, given.json))
    batch_cost, server_cost = batch_cost.less(batch_start), Cost(load.seconds, server_cost.less(server_start)[1])

    lost = load.texts.count(None)
    wrong = sum(text not in (None, line) for text, line in zip(load.texts, expected[1:], strict=True))
    percentiles = statistics.quantiles(load.latencies, n=100)
    print(f"{count} requests from {given.clients} clients, {given.threads} threads: {lost} lost, {wrong} mixed up")
    for name, cost in (("batch", batch_cost), ("server", server_cost)):
        print(f"{name}: {count / cost.seconds:.0f} sentences/s, {1000 * cost.cpu_seconds / count:.2f} ms of CPU each")
    by_wall, by_cpu = batch_cost.seconds / server_cost.seconds, batch_cost.cpu_seconds / server_cost.cpu_seconds
    print(f"the server has {by_wall:.0%} of the batch's throughput by wall time, and {by_cpu:.0%} by CPU time")
    print(f"latency: median {1000 * percentiles[49]:.0f} ms, p99 {1000 * percentiles[98]:.0f} ms")
    return 1 if lost or wrong else 0


if __name__ == "__main__":
    sys.exit(main())

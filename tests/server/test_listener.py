import gzip
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from moses_wrappers.config import read_config
from moses_wrappers.errors import UserError
from semdecode.cli import main
from tests.server.running import TOY, as_command, as_moses, on_thread


class Echo:
    """Answers when it is told to."""

    def __init__(self):
        self.go = threading.Event()

    def answer_json(self, body):
        self.go.wait(60)
        if body == b"break":
            raise UserError("died", "/private/moses")
        return body

    answer_rpc = answer_json

    def close(self):
        pass


def wait_for_in_flight(client, count):
    while json.loads(client.send("/health")[1])["in_flight"] != count:
        time.sleep(0.005)


def test_a_full_queue_refuses_at_once_and_loses_nothing():
    echo = Echo()
    with on_thread(echo, threads=1, queue=2) as client, ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(client.send, "/translate", str(number)) for number in range(3)]
        wait_for_in_flight(client, 3)
        assert [client.send(path, "late")[0] for path in ("/translate", "/RPC2")] == [503, 503]
        echo.go.set()
        assert [each.result() for each in waiting] == [(200, b"0"), (200, b"1"), (200, b"2")]
        assert client.send("/translate", "again") == (200, b"again")


def test_requests_in_flight_are_finished_on_shutdown():
    echo = Echo()
    with ThreadPoolExecutor(3) as pool:
        with on_thread(echo, threads=1) as client:
            waiting = [pool.submit(client.send, "/translate", "la") for _ in range(3)]
            wait_for_in_flight(client, 3)
            threading.Timer(0.2, echo.go.set).start()
        assert [each.result() for each in waiting] == [(200, b"la")] * 3


def test_limits_on_the_body(caplog):
    echo = Echo()
    echo.go.set()
    with on_thread(echo, request_bytes=1000, read_seconds=0.3) as client:
        assert client.send("/translate", "x" * 1000)[0] == 200
        assert client.send("/translate", "", {"Content-Length": str(10**12)})[0] == 413
        assert client.send("/translate", iter([b"x" * 600] * 2))[0] == 413
        assert client.send("/translate", gzip.compress(b"x" * 500_000), {"Content-Encoding": "gzip"})[0] == 413
        assert client.send("/translate", b"not gzip", {"Content-Encoding": "gzip"})[0] == 400
        assert client.send("/translate", "short", {"Content-Length": "10"})[0] == 408
        assert client.send("/translate", "", {"Content-Length": "many"})[0] == 400
        wait_for_in_flight(client, 0)
    assert not [record for record in caplog.records if record.exc_info and record.levelname != "DEBUG"]


def test_a_broken_decoder_is_logged_and_not_shown_to_the_client(caplog):
    echo = Echo()
    echo.go.set()
    with on_thread(echo) as client:
        status, body = client.send("/translate", "break")
    assert status == 500 and b"private" not in body and "/private/moses: died" in caplog.text


def test_many_clients_get_their_own_answers():
    with on_thread(as_moses(), threads=3) as client, ThreadPoolExecutor(16) as pool:
        replies = pool.map(lambda number: client.call({"text": f"la {number}"})["text"], range(200))
        assert list(replies) == [f"the {number} " for number in range(200)]


def test_moses_flags_start_a_server_on_loopback_that_stops_cleanly(tmp_path):
    with as_command("-f", TOY, "--server", "--server-port", 0, "--server-log", tmp_path / "log") as (process, client):
        assert client.url.startswith("http://127.0.0.1:")
        assert client.call({"text": "la casa"}) == {"text": "the house "}
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0
        assert "Traceback" not in process.stderr.read()
    assert "POST /RPC2" in (tmp_path / "log").read_text()


def test_moses_server_options():
    def read(flags):
        return read_config(["-f", str(TOY), *flags.split()]).server

    assert read("--server-port 9000") is None
    options = read("--server --threads 4 --server-maxconn 10 --server-maxconn-backlog 5 --session-timeout 1h")
    assert (options.host, options.port, options.threads, options.queue) == ("127.0.0.1", 8080, 4, 11)
    assert read("--server --serial --threads 4").threads == 1
    for flags, message in {"--server --daemon": "daemon", "--server --server-port 70000": "0 to 65535"}.items():
        with pytest.raises(UserError, match=message):
            read(flags)


def test_a_port_in_use_gives_one_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["serve", str(TOY), "--port", str(taken.getsockname()[1])]) == 1
    assert "name another port" in capsys.readouterr().err

"""Servers for tests: on a thread of this process, or as the command."""

import asyncio
import http.client
import json
import re
import subprocess
import sys
import threading
import xmlrpc.client
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from moses_wrappers.server_options import ServerOptions
from moses_wrappers.settings import read_settings
from semdecode.dispatch import Dispatcher
from semdecode.folder.choice import choose
from semdecode.server.listener import listening, new_event_loop
from semdecode.server.service import drop_in_service

TOY = Path(__file__).parents[2] / "configs" / "toy" / "moses.ini"


class Client:
    def __init__(self, url):
        self.url = url

    def call(self, fields, method="translate"):
        with xmlrpc.client.ServerProxy(f"{self.url}/RPC2") as proxy:
            return getattr(proxy, method)(fields)

    def connect(self):
        return http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=120)

    def send(self, path, body=None, headers=None):
        connection = self.connect()
        try:
            connection.request("GET" if body is None else "POST", path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def json(self, **fields):
        status, body = self.send("/translate", json.dumps(fields))
        return status, json.loads(body)


def as_moses(*flags, ini=TOY):
    arguments = ["-f", str(ini), *flags]
    return drop_in_service(Dispatcher(choose(read_settings(arguments).ini, flags=arguments), arguments, 1))


@contextmanager
def on_thread(service, **options):
    loop, server = new_event_loop(), listening(service, ServerOptions(port=0, **options))
    url = loop.run_until_complete(server.__aenter__())
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield Client(url)
    finally:
        asyncio.run_coroutine_threadsafe(server.__aexit__(None, None, None), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
        service.close()


@contextmanager
def as_command(*arguments):
    command = [sys.executable, "-m", "semdecode", *map(str, arguments)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            said = process.stderr.readline()
            assert "listening on" in said, said
            yield process, Client(re.search(r"http://\S+", said)[0])
        finally:
            process.kill()

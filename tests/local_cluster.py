"""A Dask scheduler and workers on loopback, each a process of its own, as `dask scheduler` and `dask worker` are."""

import json
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


class LocalCluster:
    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        record = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", record)
        while not (record.exists() and record.read_text().endswith("}")):
            assert self.scheduler.poll() is None
            time.sleep(0.05)
        self.address = json.loads(record.read_text())["address"]

    def add_workers(self, count):
        """Return them once they have joined."""
        from distributed import Client

        options = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", self.folder]
        with Client(self.address, set_as_default=False) as client:
            before = len(client.nthreads())
            started = [self._start("worker", self.address, *options) for _ in range(count)]
            client.wait_for_workers(before + count, timeout=120)
        return started

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        with (self.folder / "log").open("ab") as log:
            command = [sys.executable, "-m", "dask", *map(str, arguments), *local]
            self.processes.append(subprocess.Popen(command, stdout=log, stderr=log, cwd=ROOT))
        return self.processes[-1]

"""Run a semdecode command that is stopped at a given moment:  python -m tests.kills.victim WAY MOMENT ARGUMENT...

`write` kills it just before that many changes to the file system, `kill` and `interrupt` signal it after that many CPU
seconds. A command that ends by itself finally prints how many changes and seconds it took.
"""

import os
import signal
import sys
import threading
import time

from semdecode.cli import main

CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.link"}

way, moment, changes = sys.argv[1], float(sys.argv[2]), 0


def count(event, arguments):
    global changes
    if event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
        changes += 1
        if way == "write" and changes >= moment:
            os.kill(os.getpid(), signal.SIGKILL)


def watch():
    while time.process_time() - start < moment:
        time.sleep(0.002)
    with running:
        os.kill(os.getpid(), signal.SIGKILL if way == "kill" else signal.SIGINT)


signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits "ignore"
sys.addaudithook(count)
start, running = time.process_time(), threading.Lock()
if way != "write":
    threading.Thread(target=watch, daemon=True).start()
status = main(sys.argv[3:])
running.acquire()
if status == 0:
    print(changes, time.process_time() - start, file=sys.stderr)
sys.exit(status)

"""Show or clear the cache of converted tables and language models.

SEMDECODE_CACHE names its folder, and SEMDECODE_CACHE_SIZE bounds it, as in

  SEMDECODE_CACHE_SIZE=5G semdecode cache show
"""

import argparse
import time

from semdecode.storage import cache


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=["show", "clear"], default="show", help="default: show")


def run(arguments: argparse.Namespace) -> None:
    if arguments.action == "clear":
        print(f"freed {_megabytes(cache.clear())}")
        if in_use := len(cache.entries()):
            print(f"entries kept because they are in use: {in_use}")
        return
    entries = cache.entries()
    used = sum(entry.size for entry in entries)
    print(f"{cache.cache_folder()}: {_megabytes(used)} of at most {_megabytes(cache.size_limit())}")
    for entry in entries:
        last_used = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.last_used))
        print(f"{_megabytes(entry.size):>12}  {last_used}  {entry.source}  ({entry.kind})")


def _megabytes(size: int) -> str:
    return f"{size / 2**20:,.1f} MB"

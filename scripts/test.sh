#!/usr/bin/env bash
# Set up .venv, then run ruff, mypy and pytest. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/environment.sh"

# Tests skip where these programs are absent: a browser for the report, and a voice for the recogniser.
if ! { command -v chromium && command -v flite; } >/dev/null && [ "$EUID" = 0 ] && command -v apt-get >/dev/null; then
    { apt-get update && apt-get install --yes --no-install-recommends chromium flite; } >/dev/null || true
fi
make_venv
python -c 'import torch' 2>/dev/null || python -m pip install --quiet torch==2.13.0  # for stanza; a CPU build will do
extras=dev,cluster,parse
if command -v c++ >/dev/null; then extras+=,kenlm; fi  # without kenlm, the tests that use it skip
install "$extras"
cd "$root"
ruff check .
ruff format --check .
mypy
pytest --numprocesses 2 --dist loadfile "$@"

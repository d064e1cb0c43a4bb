#!/usr/bin/env bash
# Set up .venv, then run ruff, mypy and pytest. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
if command -v c++ >/dev/null; then install dev,kenlm; else install dev; fi  # without kenlm, the tests that use it skip
cd "$root"
ruff check .
ruff format --check .
mypy
pytest "$@"

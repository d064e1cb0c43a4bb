#!/usr/bin/env bash
# Set up .venv, then run ruff, mypy and pytest. Arguments go to pytest.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
install dev,kenlm
cd "$root"
ruff check .
ruff format --check .
mypy
pytest "$@"

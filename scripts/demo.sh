#!/usr/bin/env bash
# Set up .venv, then train a system on the sample, translate with it and print scores. Arguments go to `semdecode demo`.
set -euo pipefail
source "$(dirname "$0")/environment.sh"
install ""
semdecode demo "$@"

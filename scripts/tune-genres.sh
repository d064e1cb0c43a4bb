#!/usr/bin/env bash
# Tune every genre of a system again, each on the sentences that have it:
#
#     scripts/tune-genres.sh SYSTEM SOURCE TARGET [options of `semdecode tune`, such as --genre 3]
set -euo pipefail
if [ $# -lt 3 ]; then
    echo "usage: $0 SYSTEM SOURCE TARGET [options of semdecode tune]" >&2
    exit 2
fi
if ! command -v semdecode >/dev/null; then
    source "$(dirname "$0")/environment.sh"
    install
fi
exec semdecode tune "$1" --source "$2" --target "$3" --genre all "${@:4}"

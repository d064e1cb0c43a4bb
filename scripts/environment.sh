# Sourced by the other scripts. `install EXTRAS` puts the checkout into .venv and that on PATH.
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)"

make_venv() {
    local python="${PYTHON:-python3}"
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "semdecode needs Python 3.11 or later: set PYTHON to such an interpreter" >&2
        exit 1
    fi
    [ -x "$root/.venv/bin/pip" ] || "$python" -m venv "$root/.venv"
    export PATH="$root/.venv/bin:$PATH"
}

install() {
    make_venv
    python -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
}

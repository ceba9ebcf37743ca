# Sourced by the other scripts: installs this checkout into .venv, with the extras in $1, when that is out of date.
root=$(CDPATH='' cd "$(dirname "$0")/.." && pwd -P)
venv="$root/.venv"
stamp="$venv/installed${1:+-$1}"

fail() { echo "$1" >&2; exit 1; }
new_enough() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; }

find_python() {
    for python in "${PYTHON:-python3}" python3.{15,14,13,12,11}; do
        new_enough "$python" && return
        [ -z "${PYTHON:-}" ] || break
    done
    fail "cogagent needs Python 3.11 or newer: install one, or set PYTHON to its path."
}

# The stamp holds the checkout's path, since an environment stops working when it is moved.
if [ ! "$stamp" -nt "$root/pyproject.toml" ] || [ "$(cat "$stamp")" != "$root" ]; then
    echo "Installing cogagent into $venv ..." >&2
    if [ ! -d "$venv" ]; then
        find_python
        "$python" -m venv "$venv" >&2
    fi
    new_enough "$venv/bin/python" || fail "$venv has no working Python 3.11 or newer: delete it, and run this again."
    [ -e "$venv/bin/pip" ] || "$venv/bin/python" -m ensurepip --default-pip >&2
    "$venv/bin/python" -m pip install --quiet --editable "$root${1:+[$1]}" >&2
    echo "$root" >"$stamp"
fi

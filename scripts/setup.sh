# Sourced by the other scripts: installs this checkout into .venv, with the extras in $1, when that is out of date.
root=$(cd "$(dirname "$0")/.." && pwd)
venv="$root/.venv"
stamp="$venv/installed${1:+-$1}"
if [ ! "$stamp" -nt "$root/pyproject.toml" ]; then
    echo "Installing cogagent into $venv ..." >&2
    [ -x "$venv/bin/pip" ] || "${PYTHON:-python3}" -m venv "$venv"
    "$venv/bin/pip" install --quiet --editable "$root${1:+[$1]}" >&2
    touch "$stamp"
fi

#!/bin/sh
# Installs or upgrades MailMind for the current user, on Linux and macOS. It finds a Python, and run.py does the rest.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)

for python in python3 python3.14 python3.13 python3.12 python3.11 /opt/homebrew/bin/python3 /usr/local/bin/python3; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
    exec "$python" "$root/run.py" install "$@"
  fi
done
if command -v uv >/dev/null; then
  exec uv run --no-project --python '>=3.11' python "$root/run.py" install "$@"
fi
echo "MailMind needs Python 3.11 or later. Install it from python.org or your system's packages, or install uv," \
  "which needs no administrator. Then run this again." >&2
exit 1

#!/usr/bin/env bash
# Gradescope runs this once, as root, to build its image. Any failure here fails the build.
set -euo pipefail
umask 022 # Student code runs as another user, who must be able to read the packages.
root="${SEARCHLAB_AUTOGRADER:-/autograder}"
python="$root/venv/bin/python"

install() {
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@"
}

python3 -c 'import ensurepip' 2>/dev/null || install python3 python3-venv
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 10))'; then
    echo "This grader needs Python 3.10 or newer. Choose the base image Ubuntu 22.04." >&2
    exit 1
fi
# Editors add `from turtle import ...` unasked, and Ubuntu packages that part of Python apart.
python3 -c 'import tkinter' 2>/dev/null || install python3-tk ||
    echo "Warning: without python3-tk, a submission that imports turtle or tkinter fails." >&2

python3 -m venv "$root/venv"
"$python" -m pip install --quiet --no-cache-dir --disable-pip-version-check \
    --requirement "$root/source/requirements.txt"

cd "$root/source"
"$python" -m compileall -q autograder provided
chmod go-rwx .
"$python" -E -s -X utf8 -m autograder.gradescope.self_test

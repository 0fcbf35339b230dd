#!/bin/bash
# Installs the Python package, with this folder's library, into python-env/ and tests it. Arguments go to pytest.
set -euo pipefail
sources=$(cd "$(dirname "$0")/../.." && pwd)
environment=$PWD/python-env

[ -x "$environment/bin/pip" ] || "${PYTHON:-python3}" -m venv "$environment"
CLNUM_BUILD_DIR=$PWD "$environment/bin/pip" install --quiet --disable-pip-version-check --no-compile "${sources}[test]"
cd "$sources"
exec "$environment/bin/python" -B -m pytest --quiet "$@"

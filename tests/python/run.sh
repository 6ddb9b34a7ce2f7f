#!/usr/bin/env bash
# Builds the Python package into a virtual environment, and checks its types and its behaviour.
# It is compared with the program in build/, or with the one that COFI names. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/../.."

home=$PWD/build-python
export PATH=$home/venv/bin:$PATH
# Spinning threads are slow where cores are shared.
export OMP_WAIT_POLICY=passive

[[ -x $home/venv/bin/pip ]] || python3 -m venv "$home/venv"
install=(pip install --quiet --disable-pip-version-check --no-compile)
"${install[@]}" scikit-build-core numpy pandas scipy pytest mypy==1.11.2
"${install[@]}" --no-build-isolation --no-deps --force-reinstall . \
    --config-settings build-dir="$home/cmake" --config-settings cmake.define.COFI_WERROR="${CI:-false}"

mypy --strict --ignore-missing-imports src/python/cofi
pytest --quiet -p no:cacheprovider "$@"

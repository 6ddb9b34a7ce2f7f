#!/usr/bin/env bash
# Installs what is missing, builds cofi, trains on the sample and shows the result.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh build
echo "Building build/cofi" >&2
cmake -S . -B build >/dev/null
cmake --build build --parallel "$(nproc)" --target cofi >/dev/null

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

model=build/sample.model
show build/cofi train datasets/sample-train.csv --validate datasets/sample-test.csv -o $model --force
show build/cofi eval $model datasets/sample-test.csv
head -n 6 datasets/sample-test.csv >build/sample-pairs.csv
show build/cofi predict $model build/sample-pairs.csv

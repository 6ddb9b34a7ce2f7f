#!/usr/bin/env bash
# Installs what is missing, builds cofi, trains on the sample, and shows errors and recommendations.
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
show build/cofi train datasets/sample-train.csv --solver ials -o build/lists.model --force --quiet
show build/cofi recommend build/lists.model --user 1 --user 2 -n 5

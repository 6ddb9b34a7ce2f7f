#!/usr/bin/env bash
# Installs what is missing, and runs the tests: optimised, from Python, and under ASan and UBSan.
# Arguments go to Criterion, such as --filter 'convert/*'.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh test

# Without abort_on_error, Criterion passes a test that leaks.
export ASAN_OPTIONS=abort_on_error=1

build_and_test() {
    local folder=$1 options
    read -ra options <<<"$2"
    shift 2
    echo "Building $folder" >&2
    cmake -S . -B "$folder" -DCOFI_WERROR="${CI:-false}" "${options[@]}" >/dev/null
    cmake --build "$folder" --parallel "$(nproc)" >/dev/null
    # Criterion names a skipped test only when it is verbose.
    "$folder/tests/cofi-tests" --verbose --timeout 600 "$@" 2>&1 |
        grep -vE '^\[(RUN |PASS)\]|Running [0-9]+ test|is disabled'
}

build_and_test build "" "$@"
(($# > 0)) || tests/python/run.sh
build_and_test build-sanitized "-DCOFI_SANITIZE=ON -DCOFI_CUDA=OFF" "$@"

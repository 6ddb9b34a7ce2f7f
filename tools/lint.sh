#!/usr/bin/env bash
# Checks the format and runs the static checkers on all code. Configure build/ first.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh lint

tracked() {
    git ls-files --cached --others --exclude-standard -z "$@"
}

tracked '*.c' '*.h' '*.cu' '*.cuh' | xargs -0 clang-format --dry-run --Werror
tracked '*.sh' '*.bash' .ci/run | xargs -0 shellcheck

[[ -x build-lint/bin/pip ]] || python3 -m venv build-lint
build-lint/bin/pip install --quiet ruff==0.6.9 mypy==1.11.2
build-lint/bin/ruff format --check --quiet .
build-lint/bin/ruff check --quiet .
build-lint/bin/mypy --strict --ignore-missing-imports tools/bench

# Flags by hand, because no one build compiles every file.
read -ra flags <<<"$(pkg-config --cflags libzstd libxxhash jansson criterion ompi-c)"
flags+=(-std=c11 -fopenmp -D_GNU_SOURCE -Iinclude -Isrc -Itests -isystem /usr/include/suitesparse
    -DCOFI_X86_KERNELS -DKERNELS=kernels_baseline '-DCOFI_MATIO_LIBRARY=""'
    -DSANITIZED=0 '-DBUILD_FOLDER=""' '-DSOURCE_FOLDER=""' '-DCOFI_LIBRARIES_FROM_PROGRAMS=""')
flags+=(-isystem "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')")
sources=('*.c')
if cuda=$(grep -m 1 -o -- '-isystem [^ ]*cuda[^ ]*' build/compile_commands.json); then
    flags+=(-isystem "${cuda#-isystem }")
else
    sources+=(':!src/train/cuda/[b-z]*.c')
fi
tracked "${sources[@]}" | xargs -0 -P "$(nproc)" -I {} clang-tidy --quiet {} -- "${flags[@]}" 2>&1 |
    { grep -v 'warnings\? generated' || true; }
echo "All static checks passed."

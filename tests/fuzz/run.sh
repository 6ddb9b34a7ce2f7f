#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh store|model|ratings [SECONDS]
# Needs clang and its sanitizer runtime. Findings are left in build-fuzz/.
set -euo pipefail
cd "$(dirname "$0")/../.."
target=$1
build=$PWD/build-fuzz
CC=clang cmake -S . -B "$build" -DCOFI_FUZZ=ON -DCOFI_CUDA=OFF >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target cofi "fuzz_$target" >/dev/null

work=$(mktemp -d --tmpdir=/dev/shm)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir corpus

add_seed() {
    (cd seed && for file in *; do printf '\n@@ %s\n' "$file" && cat "$file"; done) >"corpus/$1"
    rm -r seed
}

printf 'a,x,1\nb,x,4\nb,a longer id,2\nc,x,3\n' >ratings.csv
cofi=$build/cofi
case $target in
store)
    "$cofi" convert ratings.csv -o seed --names <(echo x,Title) -q && add_seed codes
    seq 300 | awk '{ print "a," $1 "," $1 / 7 }' | "$cofi" convert - -o seed -q && add_seed wide
    ;;
model)
    "$cofi" train ratings.csv -o seed --epochs 2 --validate ratings.csv -q && add_seed finished
    timeout 1 "$cofi" train ratings.csv -o seed --epochs 999999 --checkpoint-every 0 -q || true
    add_seed unfinished
    ;;
ratings)
    cp ratings.csv corpus/plain
    printf 'Title\nsep=;\n# note\nuser;item;rating;date\na;"x\ny";1,5;2024-01-02T03:04:05+01:00\n' >corpus/dated
    printf '%%%%MatrixMarket matrix coordinate real symmetric\n2 2 1\n2 1 4\n' >corpus/matrix
    printf '1:\n7,4,2005-09-06\n2:\n7,3\n' >corpus/netflix
    gzip <ratings.csv >corpus/gzip
    iconv -t UTF-16 ratings.csv >corpus/utf16
    printf 'user_id::item::stars\r\n"a ""b"""::x::-1.5e1\r\n' >corpus/fancy
    ;;
esac
"$build/tests/fuzz_$target" corpus -max_total_time="${2:-600}" -timeout=20 \
    -artifact_prefix="$build/" -print_final_stats=1

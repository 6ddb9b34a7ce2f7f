#!/usr/bin/env bash
# Usage: datasets/get-movielens.sh [ml-latest-small|ml-100k|ml-1m|ml-10m|ml-25m|ml-32m]
# Downloads a MovieLens set from GroupLens into this folder. Its README gives the terms of use.
set -euo pipefail
cd "$(dirname "$0")"

name=${1:-ml-latest-small}
case $name in
ml-latest-small | ml-100k | ml-1m | ml-10m | ml-25m | ml-32m) ;;
*)
    sed -n '2s/^# //p' "$(basename "$0")" >&2
    exit 2
    ;;
esac

trap 'rm -f "$name.part"' EXIT
curl --fail --location --output "$name.part" "https://files.grouplens.org/datasets/movielens/$name.zip"
mv "$name.part" "$name.zip"
echo "Saved. To train on it: build/cofi train $PWD/$name.zip -o movies.model"

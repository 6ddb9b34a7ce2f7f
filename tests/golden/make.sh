#!/usr/bin/env bash
# Writes the golden files of a new format version into a new FOLDER. Those of a released version
# are never made again: they stand for what users have on their disks.
set -euo pipefail
folder=${1:?usage: make.sh FOLDER}
build=$(realpath "$(dirname "$0")/../../build")
PATH=$build:$build/tests:$PATH
mkdir "$folder" "$folder"/{inputs,stores,finished,stopped,answers}
cd "$folder"

cofi synth --users 40 --items 24 --ratings 500 |
    awk -F, -v OFS=, 'NR == 1 { print; print >"inputs/new.csv"; next }
        { $1 = $1 % 2 ? $1 : "lectrice-é-" $1 }
        NR % 10 && $1 != 7 { print; next }
        { print >"inputs/new.csv" }' >inputs/stars.csv
awk -F, -v OFS=, 'NR > 1 { $3 = $3 > 3 } 1' inputs/stars.csv >inputs/likes.csv
seq 20 | awk 'BEGIN { print "item,title" } { print $1 ",\"Film " $1 ", The (2001)\"" }' >inputs/titles.csv
cofi convert inputs/stars.csv --names inputs/titles.csv -o stores/stars

# Several pages of ids, and a tile with too many values for a codebook.
awk 'BEGIN { print "user,item,rating"
    for (n = 0; n < 2400; n++) printf "%0100d,1,%s\n", n, n / 8 }' | cofi convert - -o stores/long

usual=(--rank 4 --kernel baseline)
cofi train stores/stars -o finished/sgd "${usual[@]}" --validate inputs/new.csv
cofi train stores/stars -o finished/item-mean "${usual[@]}" --model item-mean --solver als
cofi train inputs/likes.csv -o finished/logistic "${usual[@]}" --loss logistic
for solver in bayes ials; do
    cofi train stores/stars -o finished/$solver "${usual[@]}" --solver $solver
done
cofi update finished/sgd inputs/new.csv -o finished/updated

# Kills the command ever later, until it leaves a checkpoint in the fifth epoch. Where the solver
# allows, that is in the middle of the epoch.
stop() {
    local model=stopped/$1 position=$2 change=0
    shift 2
    until [[ -d $model ]] && tr -d ' \n' <"$model/manifest.json" |
        grep -q "\"newest\":{[^}]*}[^}]*\"epoch\":4,\"position\":$position"; do
        rm -rf "$model" stopped/.*-partial
        [[ -z ${replaced:-} ]] || cp -r "$replaced" "$model"
        if FAULT="kill $((++change))" cofi-faulty "$@" -o "$model" --epochs 8 --force --quiet \
            --checkpoint-every 1e-9; then
            echo "$model finished before it could be stopped"
            exit 1
        fi 2>/dev/null
    done
}
stop sgd 0 train stores/stars "${usual[@]}"
stop patient 0 train stores/stars "${usual[@]}" --holdout 0.2 --patience 6
stop warm 0 train stores/stars "${usual[@]}" --init finished/sgd
stop update 0 update finished/sgd inputs/new.csv
replaced=finished/ials stop replacing 0 train stores/stars "${usual[@]}"
for solver in gd cg bpr; do
    stop $solver 0 train stores/stars "${usual[@]}" --solver $solver
done
for solver in als ials bayes; do
    stop $solver '[1-9]' train stores/stars "${usual[@]}" --solver $solver
done

for store in stores/*; do
    cofi export "$store" | LC_ALL=C sort | cksum >"answers/${store/\//-}.cksum"
done
for model in finished/* stopped/*; do
    answers=answers/${model/\//-}
    cofi info "$model" --json >"$answers.json"
    cofi predict "$model" inputs/new.csv -o "$answers.csv"
    [[ $model == stopped/* ]] || continue
    cp -r "$model" resumed
    cofi resume resumed --quiet
    cofi predict resumed inputs/new.csv -o "$answers-resumed.csv"
    rm -r resumed
done

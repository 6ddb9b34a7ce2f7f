#!/usr/bin/env bash
# Usage: tools/manual.sh PROGRAM PAGE
# Writes the man page from the program's own help.
set -euo pipefail
cofi=$1 page=$2

# With these, argp wraps nothing, and puts an option's help on the line after it.
export ARGP_HELP_FMT=rmargin=9999,opt-doc-col=1,no-dup-args-note

all_help() {
    "$cofi" --help
    for command in $("$cofi" --help | awk '/^  [a-z]/ { print $1 }'); do
        "$cofi" "$command" --help
    done
}

all_help | awk -v version="$("$cofi" --version)" -f "$(dirname "$0")/manual.awk" >"$page.part"
mv "$page.part" "$page"

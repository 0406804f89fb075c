# shellcheck shell=bash
# What the benchmarks of speed and scale share. They are given the build folder, and work in a
# scratch folder. Times are of the whole process, and the least of $REPEATS runs.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$(cd "$1/bin" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

orrery-cc -O2 -o patterns "$here/patterns.c"

# measure REPEATS COMMAND...: prints the least seconds, and the peak KiB of that run.
measure() {
    local repeats=${REPEATS:-$1}
    shift
    for _ in $(seq "$repeats"); do
        rm -rf out
        /usr/bin/time -o usage -f '%e %M' "$@" >log 2>&1 || { cat log >&2 && exit 1; }
        cat usage
    done | sort -n | sed -n 1p
}

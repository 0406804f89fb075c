#!/usr/bin/env bash
# speed.sh BUILD_FOLDER: one MPI source under Orrery and under stock smpirun, on one platform file.
# Times are of the whole process, and the least of $REPEATS runs.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$1/bin" && pwd)
repeats=${REPEATS:-1}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"$bin/orrery-cc" -O2 -o for-orrery "$here/patterns.c"
smpicc -O2 -o for-smpi "$here/patterns.c"
seq -f 'node%.0f' 0 4095 >hosts

# Prints the least seconds, and the peak KiB of that run.
measure() {
    for _ in $(seq "$repeats"); do
        /usr/bin/time -o usage -f '%e %M' "$@" >log 2>&1 || { cat log >&2 && exit 1; }
        cat usage
    done | sort -n | sed -n 1p
}

compare() {
    local title=$1 ranks=$2 ours theirs
    shift 2
    ours=$(measure "$bin/orrery" exec -p "$here/torus.xml" -s mpi-host -n "$ranks" -- ./for-orrery "$@")
    theirs=$(measure smpirun -np "$ranks" -platform "$here/torus.xml" -hostfile hosts \
        --cfg=smpi/simulate-computation:no ./for-smpi "$@")
    echo "$ours $theirs" | awk -v title="$title" \
        '{ printf "%-42s %8.2f %6d %8.2f %6d %7.1fx\n", title, $1, $2 / 1024, $3, $4 / 1024, $3 / $1 }'
}

printf '%-42s %8s %6s %8s %6s %8s\n' '' 'Orrery s' MiB 'SMPI s' MiB faster
compare 'ping-pong, 1 M messages of 8 B' 2 pingpong 1000000
compare 'dissemination, 100 rounds, 1,024 ranks' 1024 dissemination 100
compare 'stepwise all-to-all, 64 KiB, 256 ranks' 256 alltoall 65536

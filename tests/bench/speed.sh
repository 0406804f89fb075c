#!/usr/bin/env bash
# speed.sh BUILD_FOLDER: one MPI source under Orrery and under stock smpirun, on one platform file.
# shellcheck source=tests/bench/common.sh
source "$(dirname "$0")/common.sh"

smpicc -O2 -o for-smpi "$here/patterns.c"
seq -f 'node%.0f' 0 4095 >hosts

# row NAME "SECONDS KIB" SMPI_SECONDS MESSAGES
row() {
    echo "$2" | awk -v name="$1" -v theirs="$3" -v messages="$4" \
        '{ printf "  %-12s %8.2f %6d %7.1fx %11.0f\n", name, $1, $2 / 1024, theirs / $1, messages / $1 }'
}

# compare TITLE MESSAGES RANKS ARGUMENT...
compare() {
    local title=$1 messages=$2 ranks=$3 stack ours theirs
    shift 3
    printf '%s\n  %-12s %8s %6s %8s %11s\n' "$title" '' seconds MiB faster messages/s
    theirs=$(measure 3 smpirun -np "$ranks" -platform "$here/torus.xml" -hostfile hosts \
        --cfg=smpi/simulate-computation:no ./for-smpi "$@")
    row 'stock SMPI' "$theirs" "${theirs% *}" "$messages"
    for stack in mpi-host mpi-offload mpi-shmem mpi-t3d; do
        ours=$(measure 3 orrery exec -p "$here/torus.xml" -s "$stack" -n "$ranks" -- ./patterns "$@")
        row "$stack" "$ours" "${theirs% *}" "$messages"
    done
}

compare 'Ping-pong, 1 M messages of 8 B' 1000000 2 pingpong 1000000
compare 'Dissemination, 100 rounds, 1,024 ranks' 1024000 1024 dissemination 100
compare 'Stepwise all-to-all, 64 KiB, 256 ranks' 65280 256 alltoall 65536

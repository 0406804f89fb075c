#!/usr/bin/env bash
# compute.sh BUILD_FOLDER: the counted and measured CPU models against native timing.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
bin=$(cd "$1/bin" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

gcc -O2 -o native "$here/kernels.c" -lm
"$bin/orrery-cc" -O2 -o counted "$here/kernels.c"
"$bin/orrery-cc" -O2 --no-count -o plain "$here/kernels.c"
emulate=("$bin/orrery" exec -p t3e -n 1 --set cpu.speed=1Gflop/s --set cpu.host_speed=1Gflop/s)

# Prints the kernel's own seconds and the whole process's, each the least of three runs.
measure() {
    for _ in 1 2 3; do
        /usr/bin/time -o wall -f %e "$@" 2>/dev/null | cut -d' ' -f1 >own
        echo "$(<own) $(<wall)"
    done | awk 'NR == 1 || $1 < own { own = $1 } NR == 1 || $2 < wall { wall = $2 } END { print own, wall }'
}

# At 1 Gflop/s, counted seconds are thousands of millions of operations.
for kernel in matmul stencil sort chase libm; do
    echo "$kernel $(measure ./native $kernel) $(measure "${emulate[@]}" ./counted $kernel)" \
        "$(measure "${emulate[@]}" --set cpu.model=measured ./counted $kernel)" \
        "$(measure "${emulate[@]}" --set cpu.model=measured ./plain $kernel)"
done | awk '
    { name[NR] = $1; native[NR] = $2; slower[NR] = $5 / $3; counted[NR] = $4; measured[NR] = $6
      plain[NR] = $8; logs += log($4 / $2) }
    END {
        speed = exp(logs / NR)
        printf "%-8s %9s %10s %7s %8s %9s %11s\n", "kernel", "native s", "slow-down", "Gop/s", "counted", "measured", "--no-count"
        for (i = 1; i <= NR; i++)
            printf "%-8s %9.2f %9.1fx %7.2f %+7.0f%% %+8.0f%% %+10.0f%%\n", name[i], native[i], slower[i],
                counted[i] / native[i], 100 * (counted[i] / speed / native[i] - 1), 100 * (measured[i] / native[i] - 1),
                100 * (plain[i] / native[i] - 1)
        printf "Errors are against native time; that of counted is with cpu.speed fitted: %.2f Gflop/s.\n", speed
    }'

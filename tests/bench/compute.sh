#!/usr/bin/env bash
# compute.sh BUILD_FOLDER: the counted model against native timing, on a platform measured here.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
PATH=$(cd "$1/bin" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

orrery calibrate --here -o here.xml >/dev/null
gcc -O3 -march=native -o native "$here/kernels.c" -lm
orrery-cc -O3 -march=native -o emulated "$here/kernels.c"

# run KERNEL WAY COMMAND...: prints those two, its seconds and checksum, and the CPU's seconds.
run() {
    /usr/bin/time -o usage -f '%U %S' "${@:3}" "$1" >printed 2>log || { cat log >&2 && exit 1; }
    echo "$1 $2 $(<printed) $(<usage)"
}

# A kernel's five native runs are far apart, so that no slow spell of the host falls on them all.
for round in 1 2 3 4 5; do
    for kernel in $(./native); do
        run "$kernel" native ./native
        ((round > 2)) || run "$kernel" emulated orrery exec -p here.xml -n 1 ./emulated
    done
done | awk '
    function least(table, value) {
        if (!(($1, $2) in table) || value < table[$1, $2]) table[$1, $2] = value
    }
    !($1 in sum) { name[++count] = $1; sum[$1] = $4 }
    $4 != sum[$1] { print $1 " computed " $4 ", not " sum[$1]; failed = 1 }
    { least(own, $3); least(cpu, $5 + $6) }
    END {
        printf "%-10s %9s %11s %6s %10s\n", "kernel", "native s", "emulated s", "error", "slow-down"
        for (i = 1; i <= count; i++) {
            k = name[i]
            error = own[k, "emulated"] / own[k, "native"] - 1
            slower = cpu[k, "emulated"] / cpu[k, "native"]
            errors += error < 0 ? -error : error
            logs += log(slower)
            printf "%-10s %9.3f %11.3f %+5.0f%% %9.1fx\n", k, own[k, "native"], own[k, "emulated"], 100 * error, slower
        }
        printf "The mean error is %.0f%%, and the geometric mean of the slow-down %.1fx.\n", 100 * errors / count, exp(logs / count)
        exit failed
    }'

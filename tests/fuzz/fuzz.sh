#!/usr/bin/env bash
# fuzz.sh BUILD NAME SECONDS: runs one target in BUILD/scratch/NAME, which keeps the corpus and the findings.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$1 name=$2 end=$((SECONDS + $3))
mkdir -p "$build/scratch/$name/corpus"
cd "$build/scratch/$name"

# Each distinct line of the input becomes a seed.
seed_lines() {
    sort -u | awk '{ file = "corpus/seed-" NR; printf "%s", $0 >file; close(file) }'
}

longest=4096
case $name in
units)
    longest=64
    grep -ohP '(value|bw|lat|speed|topo_parameters)="\K[^"]{1,20}(?=")' "$root"/platforms/*.xml | seed_lines
    ;;
expression)
    longest=256
    grep -rohP '\$\{[^}]*\}' "$root/scenarios" "$root/docs" "$root/tests/unit" | seed_lines
    ;;
scenario) cp "$root"/scenarios/{.,*}/*.yaml corpus ;;
platform) cp "$root"/platforms/*.xml corpus && longest=8192 ;;
overlay) cp "$root"/reports/published/*.csv corpus ;;
esac
[[ ! -d $root/tests/fuzz/seeds/$name ]] || cp "$root/tests/fuzz/seeds/$name"/* corpus

# The arena frees nothing, so each round is a fresh process. G_SLICE shows GLib's blocks to the sanitizer.
export G_SLICE=always-malloc ASAN_OPTIONS=detect_leaks=0:malloc_context_size=0:${ASAN_OPTIONS:-}
: >log
while ((SECONDS < end)); do
    "$build/bin/${name}_fuzz" corpus -max_total_time=$((end - SECONDS < 60 ? end - SECONDS : 60)) \
        -max_len=$longest -timeout=30 -rss_limit_mb=6000 -malloc_limit_mb=1000 </dev/null 2>>log || {
        tail -n 50 log
        echo "$name: found a fault; the input and the log are in $PWD" >&2
        exit 1
    }
done
awk -v name="$name" '$2 == "DONE" { runs += substr($1, 2); edges = $4 }
    END { printf "%s: no fault in %d executions, which covered %d edges\n", name, runs, edges }' log

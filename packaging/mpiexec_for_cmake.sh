#!/bin/sh
# The mpiexec that CMake's FindMPI finds while Orrery is on the PATH. FindMPI takes it whatever the
# compilers are, so a program that was not built for Orrery goes to the real MPI's launcher.
orrery=$(dirname "$0")/../orrery-mpiexec
for word; do
    [ -f "$word" ] || word=$(command -v -- "$word")
    if [ -f "$word" ] && readelf --dynamic -- "$word" 2>/dev/null | grep -q 'NEEDED.*\[liborrery'; then
        exec "$orrery" "$@"
    fi
done
# This script may be on the PATH too, as may another installation's.
set -f
IFS=:
for name in mpiexec mpirun; do
    for folder in $PATH; do
        launcher=${folder:-.}/$name
        if [ -f "$launcher" ] && [ -x "$launcher" ] && ! grep -qs '^orrery=.*orrery-mpiexec$' "$launcher"; then
            exec "$launcher" "$@"
        fi
    done
done
exec "$orrery" "$@"

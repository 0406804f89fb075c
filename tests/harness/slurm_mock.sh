#!/bin/sh
# Stands in for each of Slurm's commands, under its name. The local cluster is "here", and jobs go
# to $MOCK_CLUSTER. Each call is added to the file "calls".
# A task runs at once, unless $MOCK_STATUS is the state and reason that it is to keep.
name=${0##*/}
echo "$name $*" >>calls
clusters=${SLURM_CLUSTERS:-here}
indices=
for word; do
    case $word in
    --clusters=*) clusters=${word#*=} ;;
    --array=*) indices=${word#*=} ;;
    esac
done

is_asked() {
    echo "$clusters" | grep -qw -e "$MOCK_CLUSTER" -e all
}

case $name in
scontrol)
    case $clusters in
    *,*) exit 1 ;;
    here) printf 'ClusterName = here\nMaxArraySize = 1001\n' ;;
    *) printf 'ClusterName = %s\nMaxArraySize = 2\n' "$clusters" ;;
    esac
    ;;
sbatch)
    case $* in *--test-only*) exit 0 ;; esac
    while [ "${1#-}" != "$1" ]; do shift; done
    job=$(grep -c '^sbatch' calls)
    for index in $(echo "$indices" | tr , ' '); do
        [ -n "$MOCK_STATUS" ] || SLURM_ARRAY_TASK_ID=$index sh "$@"
        echo "${job}_$index ${MOCK_STATUS:-COMPLETED None}" >>queue
    done
    echo "${MOCK_ANSWER:-$job;$MOCK_CLUSTER}"
    ;;
squeue)
    [ "$clusters" = here ] || echo "CLUSTER: $clusters"
    if is_asked && [ -e queue ]; then cat queue; fi
    ;;
scancel)
    if is_asked; then : >queue; fi
    ;;
esac

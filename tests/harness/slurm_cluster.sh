#!/usr/bin/env bash
# A Slurm of one node on loopback, with everything in FOLDER. It prints "ready" or why it cannot
# start, and ends with its standard input, so that it never outlives the test.
# Usage: slurm_cluster.sh FOLDER CONTROLLER_PORT NODE_PORT
set -euo pipefail

folder=$1
export SLURM_CONF=$folder/slurm.conf PATH=$PATH:/usr/sbin
daemons=()

stop() {
    trap '' TERM INT PIPE
    if [[ -e $folder/ready ]]; then
        scancel --user "$(id -u)" || true
        for _ in {1..50}; do
            [[ -n $(squeue --noheader) ]] || break
            sleep 0.1
        done
    fi
    ((${#daemons[@]} == 0)) || kill -KILL "${daemons[@]}" || true
    wait
    rm -rf "$folder"
} 2>/dev/null
trap stop EXIT

start() {
    "$@" </dev/null >>"$folder/daemons.log" 2>&1 &
    daemons+=($!)
}

# await WHAT COMMAND...
await() {
    local what=$1 deadline=$((SECONDS + 60))
    shift
    until "$@" 2>/dev/null; do
        if ((SECONDS > deadline)) || (($(jobs -rp | wc -l) < ${#daemons[@]})); then
            echo "$what did not start: $(tail -n 3 "$folder/daemons.log" | tr '\n' ' ')"
            exit 1
        fi
        sleep 0.1
    done
}

is_idle() {
    [[ $(sinfo --noheader --partition main --format %t) == idle ]]
}

for program in munged slurmctld slurmd sbatch; do
    if ! command -v "$program" >/dev/null; then
        echo "there is no $program; './dev install-slurm' installs it"
        exit 1
    fi
done

mkdir "$folder/state" "$folder/spool"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$2
SlurmdPort=$3
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=16 RealMemory=4096
PartitionName=main Nodes=node Default=YES
PartitionName=other Nodes=node
END

(umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
start munged --foreground --force --socket "$folder/munge.socket" --key-file "$folder/munge.key" \
    --pid-file "$folder/munge.pid" --seed-file "$folder/munge.seed"
await munged test -S "$folder/munge.socket"
start slurmctld -D
await slurmctld test -e "$folder/state/clustername"
start slurmd -D -N node
await Slurm is_idle
touch "$folder/ready"
echo ready
read -r || true

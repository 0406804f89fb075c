#!/bin/sh
# One task of 'orrery run --on slurm'. Paths come as arguments, so no shell ever reads them as code.
# Usage: slurm_task.sh FIRST_SHARD SHARDS LOG_FOLDER COMMAND...
shard=$(($1 + SLURM_ARRAY_TASK_ID))
shards=$2
logs=$3
shift 3
exec "$@" --shard "$shard/$shards" >>"$logs/$shard.log" 2>&1

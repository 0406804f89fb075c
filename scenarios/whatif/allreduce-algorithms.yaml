version: 1
title: Which allreduce is best?
description: >
  Recursive doubling sends the fewest messages, and so wins for short vectors. Rabenseifner's
  algorithm and the ring send the fewest bytes, and so win for long ones.

platform: [t3e, qsnet2]
app: collective
ranks: 32
params:
  op: allreduce
  bytes: {from: 256, to: 1MiB, times: 4}
set:
  mpi.allreduce: [recursive-doubling, rabenseifner, ring]

figures:
  - name: allreduce
    title: Allreduce on 32 ranks
    x: bytes
    xlabel: vector size
    y: latency
    panels: platform
    log: xy

expect:
  - claim: Recursive doubling wins at 256 bytes
    metric: latency
    where: {bytes: 256}
    order: {mpi.allreduce: [recursive-doubling, rabenseifner, ring]}
  - claim: Rabenseifner beats recursive doubling at 1 MiB
    metric: latency
    where: {bytes: 1MiB}
    order: {mpi.allreduce: [rabenseifner, recursive-doubling]}

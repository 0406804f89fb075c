version: 1
title: 128 x 1 or 16 x 8?
description: >
  One problem on the 256 cores of two nodes, divided into ranks and OpenMP threads in six ways. More
  ranks have more faces to swap and more terms to sum. More threads take longer to fork and join, and
  stand idle while their master thread communicates. The program is examples/diffusion.c, a stencil
  on a cube of size^3 points that checks its own answer. For your own code, put its path in place of
  that name, and change the arguments and metrics.

platform: dragonfly
program: diffusion
args: ${size} ${steps}
params: {size: [32, 128], steps: 2}
cases:
  - {name: 128 x 1, threads: 1}
  - {name: 32 x 4, threads: 4}      # a rank for each L3 cache
  - {name: 16 x 8, threads: 8}
  - {name: 8 x 16, threads: 16}     # for each memory domain
  - {name: 2 x 64, threads: 64}     # for each socket
  - {name: 1 x 128, threads: 128}
ranks: ${256 / threads}
ppn: ${128 / threads}
metrics:
  step: {regex: '^step: ([0-9.]+)', unit: us}
  update: {regex: '^update: ([0-9.]+)', unit: us}
  halo: {regex: '^halo: ([0-9.]+)', unit: us}
  allreduce: {regex: '^allreduce: ([0-9.]+)', unit: us}

figures:
  - name: step
    title: A step of a 3D stencil on two nodes of 128 cores
    caption: The mean over the ranks. The update includes the threads' fork, reduction and join.
    x: name
    y: [update, halo, allreduce]
    xlabel: ranks x threads on each node
    ylabel: time of a step

expect:
  # Pure MPI's halos fill node.bandwidth, which is assumed. At twice the value it catches up with 16 x 8.
  - claim: On the large cube, 16 x 8 beats pure MPI, which beats one rank a node
    metric: step
    where: {size: 128}
    order: {threads: [8, 1, 128]}
  - claim: On the small cube, one rank a node takes over twice as long as pure MPI
    metric: step
    where: {size: 32}
    ratio: {of: {threads: 128}, to: {threads: 1}}
    min: 2
  - claim: The same update takes longer in a larger team
    metric: update
    order: {threads: [4, 16, 64, 128]}
  - claim: The allreduce takes longer among more ranks
    metric: allreduce
    order: {threads: [128, 8, 1]}

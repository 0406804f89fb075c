version: 1
title: Which upgrade should we buy?
description: >
  A solver with many short messages and one with few long ones, on today's network and on three
  upgrades. Neither the CPUs' speed nor that of the NIC on offer is known well, so each gain comes
  with the range that those leave. For your own code, put your calibrated platform and your program
  in place of these.

platform: infiniband
app: [cg, ft]
ranks: 32
ppn: 4
params: {class: s, mode: skeleton}
variants:
  today: {}
  half latency: {net.latency: x0.5}
  double bandwidth: {net.bandwidth: x2}
  offload NIC: {stack: mpi-offload}
uncertainty:
  cpu.speed: [x0.7, x1.5]
  offload.packet_time: [x0.25, x2]

figures:
  - {name: gain, title: Time saved by each upgrade, x: app, y: elapsed, series: variant, gain: today}

expect:
  - claim: CG gains more from latency than from bandwidth
    metric: elapsed
    where: {app: cg}
    order: {variant: [half latency, double bandwidth, today]}

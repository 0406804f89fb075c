version: 1
title: The shipped platforms against their published figures
description: >
  Each platform was fitted to these figures, so agreement shows only that the fit holds. None of
  them is a prediction. The AP3000 has no published measurement to compare with.

platform: [t3e, qsnet, qsnet2]
app: pingpong
params: {bytes: [8, 4MiB], iterations: 2}

figures:
  - {name: latency, title: Latency of 8 bytes, where: {bytes: 8}, x: platform, y: latency}
  - {name: bandwidth, title: Bandwidth at 4 MiB, where: {bytes: 4MiB}, x: platform, y: bandwidth}

expect:
  - &latency
    claim: T3E MPI latency
    metric: latency
    where: {platform: t3e, bytes: 8}
    value: 9us
    within: 5%
    source: Ames Laboratory, MP_Lite pages
    basis: calibrated
  - <<: *latency
    claim: T3E MPI bandwidth
    metric: bandwidth
    where: {platform: t3e, bytes: 4MiB}
    value: 300MB/s
  - <<: *latency
    claim: QsNet MPI latency
    where: {platform: qsnet, bytes: 8}
    value: 5us
    source: Wikipedia, QsNet
  - <<: *latency
    claim: QsNet bandwidth
    metric: bandwidth
    where: {platform: qsnet, bytes: 4MiB}
    value: 335MB/s
    source: Los Alamos, Quadrics Interconnect
  - <<: *latency
    claim: QsNetII MPI latency
    where: {platform: qsnet2, bytes: 8}
    value: 1.26us
    source: Wikipedia, Quadrics
  - <<: *latency
    claim: QsNetII MPI bandwidth
    metric: bandwidth
    where: {platform: qsnet2, bytes: 4MiB}
    value: 912MB/s
    source: Wikipedia, Quadrics

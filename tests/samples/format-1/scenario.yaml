version: 1
title: A sample of format 1
platform: platform.xml
stack: mpi-host
experiments:
  - name: kept
    app: pingpong
    cases: [{ranks: 2, peer: 1}]
    params:
      bytes: {from: 8, to: 1KiB, times: 128}
      iterations: ${2 * ranks}
    variants:
      today: {}
      slower: {set: {net.latency: x2}}
    baseline: today
figures:
  - name: kept
    x: bytes
    y: latency
    overlay: {file: points.csv, label: An overlay, citation: Points made up for this sample}
expect:
  - {metric: latency, order: {variant: [today, slower]}}

version: 1
title: Does a faster network help?
description: >
  Halving latency helps short messages and doubling bandwidth helps long ones. Where the curves
  cross, the two are worth the same. Faster links alone do nothing, because the NIC is narrower.

platform: qsnet
app: pingpong
params:
  bytes: {from: 8, to: 1MiB, times: 2}
  iterations: 2
variants:
  today: {}
  half latency: {set: {net.latency: x0.5}}
  double bandwidth: {set: {net.bandwidth: x2}}
  faster links only: {set: {link.bandwidth: x2}}

figures:
  - name: gain
    title: Latency after each upgrade
    x: bytes
    xlabel: message size
    y: latency
    series: variant
    ratio: today
    crossovers: true

expect:
  - claim: Faster links alone gain under 1%
    metric: latency
    ratio: {of: {variant: faster links only}, to: {variant: today}}
    min: 0.99
  - claim: Twice the bandwidth halves the time of a long message
    metric: latency
    where: {bytes: 1MiB}
    ratio: {of: {variant: double bandwidth}, to: {variant: today}}
    value: 0.5
    within: 2%

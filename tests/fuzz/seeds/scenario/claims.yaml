platform: t3e
app: pingpong
params: &sizes {bytes: [8, {from: 1KiB, to: 2KiB, times: 2}]}
variants:
  today: {}
  wider: {params: {<<: *sizes, iterations: "${bytes / 8}"}, set: {link: {bandwidth: x2}}}
uncertainty: {nic.latency: 10%}
figures:
  - {x: bytes, y: latency, series: variant, ratio: today, log: xy, crossovers: true}
  - {x: bytes, y: latency, overlay: {file: sandia-overhead-send.csv, column: overhead, citation: Sandia}}
expect:
  - {metric: latency, order: {variant: [wider, today]}, for: some, assumes: {link.latency: [x2]}}
  - {metric: latency, ratio: {of: {variant: wider}, to: {variant: today}}, max: 1.1}
  - {metric: latency, where: {bytes: 8}, published: 9us, within: 10%, source: Ames, basis: predicted}

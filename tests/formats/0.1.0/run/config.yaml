name: experiment
about: ""
seed: 0
seeds: 1
study: {kind: episodes}
world:
  kind: minecraft-tools
  blocks: [sand, stone, oak_log]
  tries: 4
  shuffle: false
  reward: best
  noise: 0.2
policy: {kind: bandit, relation: tool, selector: thrifty, epsilon: 0.1, temperature: 0.1, ceiling: 1.0, rate: null, discount: 0.0,
  priors: null, consult: null, percept: true}
memory: {}
budget: {}
loop: {worlds: 1, isolate: false, deadline: 30.0, checkpoint_seconds: 30.0}
trace: first
conditions:
  default: {}

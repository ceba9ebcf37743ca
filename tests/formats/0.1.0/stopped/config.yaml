name: experiment
about: ""
seed: 0
seeds: 1
study: {kind: episodes}
memory: {}
budget: {}
loop: {checkpoint_seconds: 0, worlds: 1, isolate: false, deadline: 30.0}
trace: none
conditions:
  bandit:
    world:
      kind: minecraft-tools
      blocks: [sand, stone, oak_log]
      tries: 4
      shuffle: false
      reward: best
      noise: 0.2
    policy: {kind: bandit, relation: tool, selector: thrifty, epsilon: 0.1, temperature: 0.1, ceiling: 1.0, rate: null, discount: 0.0,
      priors: null, consult: null, percept: true}
  primed:
    world:
      kind: minecraft-maze
      sections: 1
      width: 5
      kinds: [arch, comb, deep_pond, hill, lava, pillar, pond, short_wall, swamp, tall_wall]
    policy: {kind: primed, relation: subgoal, rehearsals: 0}
    budget: {train: 3}
  talker:
    world: {kind: formats-cupboard}
    policy: {kind: formats-talker, options: null, knowledge: null}
    budget: {train: 3}
  shakg:
    world: {kind: formats-cupboard}
    policy:
      kind: shakg
      valid_actions: offered
      shape: {word: 2, high: 3, low: 2, node: 2}
      device: cpu
      priors: memory
      relation: null
      consult: null
      attention: stacked
      graphs: all
      load: null
    budget: {train: 3}
  drrn:
    world: {kind: formats-cupboard}
    policy:
      kind: drrn
      valid_actions: offered
      shape: {word: 2, high: 3, low: 2, node: 2}
      device: cpu
      load: null
    budget: {train: 3}
  tdqn:
    world: {kind: formats-cupboard}
    policy:
      kind: tdqn
      valid_actions: offered
      shape: {word: 2, high: 3, low: 2, node: 2}
      device: cpu
      epsilon: 0.5
      supervision: 0.5
      load: null
    budget: {train: 3}
  sceneit:
    world: {kind: formats-cupboard}
    policy: {kind: sceneit, hidden: 2, device: cpu, pictures: null, text: gru, meanings: sentence-transformers/all-MiniLM-L6-v2,
      priors: memory, phrases: 12, load: null}
    budget: {train: 3}

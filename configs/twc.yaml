about: >-
  TextWorld Commonsense: the agent trains on one level's five games, and plays each test game once. It needs
  `cogagent data twc`. world.level is easy, medium or hard. world.test is valid, a folder of games, or unseen for
  things that training never met. `unprimed` is the same agent with no idea of which things go together.

seeds: 5
study: {kind: held-out}
world: {kind: twc, level: hard}
policy: {kind: commonsense}
budget: {train: 40}

conditions:
  agent:
  unprimed:
    policy: {primed: false}
  random:
    policy: {kind: random}
    budget: {train: 0}

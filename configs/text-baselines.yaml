about: >-
  The agents that SHA-KG's paper compares it with, made of the same parts, in short runs. KG-A2C is SHA-KG without
  attention or sub-graphs. DRRN and `random` choose among the valid actions; the others only learn to predict them.

study: {kind: text-games}
world: {kind: jericho-games, game: detective, valid_steps: 100, patience: 50}
policy: {kind: shakg, priors: none}
loop: {worlds: 32}
budget: {steps: 100000}

conditions:
  plain:
  kg-a2c:
    policy: {attention: none, shape: {node: 50}}
  drrn:
    policy: {kind: drrn}
  tdqn:
    policy: {kind: tdqn}
  random:
    policy: {kind: random}
    world: {valid_actions: recalled}
    loop: {worlds: 1}
    budget: {train: 100}

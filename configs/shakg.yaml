about: >-
  SHA-KG learns one text game in a short run: the paper's took 3 to 32 million commands. `primed` takes priors from the
  associative memory, `plain` is the paper's agent, and `shuffled` gets the same priors on other choices. `random` picks
  among the valid actions. world.game is a name, a path, or a list of them.

study: {kind: text-games}
world: {kind: jericho-games, game: zork1, valid_steps: 100, patience: 50}
policy: {kind: shakg, device: auto}
loop: {worlds: 32}
budget: {steps: 100000, test: 10}

conditions:
  primed:
  plain:
    policy: {priors: none}
  shuffled:
    policy: {priors: shuffled}
  random:
    policy: {kind: random}
    world: {valid_actions: recalled}
    loop: {worlds: 1}
    budget: {train: 100}

about: >-
  The explorer learns one text game, then plays 10 game seeds that it has never seen. `unprimed` is the same agent
  with uniform priors. `random` picks among the valid actions; it does not learn, so it plays only the 100 episodes
  that are scored. world.game is a name, a path, or a list of them.

study: {kind: text-games}
world: {kind: jericho-games, game: zork1, valid_steps: 100, patience: 50}
policy: {kind: explorer}
budget: {steps: 500000, test: 10}

conditions:
  agent:
  unprimed:
    policy: {primed: false}
  random:
    policy: {kind: random}
    world: {valid_actions: fast}
    budget: {train: 100}

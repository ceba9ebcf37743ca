about: An agent of our own beside the explorer, on five games with three seeds.

seeds: 3
study: {kind: text-games}
world: {kind: jericho-games, game: [detective, enchanter, ludicorp, zork1, zork3], patience: 50}
budget: {steps: 2000, test: 3}

conditions:
  curious:
    policy: {kind: curious, options: {epsilon: 0.1}}
    world: {valid_actions: fast}
  explorer:
    policy: {kind: explorer}

about: >-
  A short run of SceneIT on the eight Jericho games of its paper, with one agent for each game. It needs
  `cogagent data jericho mulberry`. If no generator is cached or named, one is trained first.

study: {kind: text-games}
world:
  kind: jericho-games
  game: [detective, enchanter, inhumane, karn, snacktime, spellbrkr, zork1, zork3]
  valid_actions: recalled
  valid_steps: 100
  patience: 10
policy: {kind: sceneit, pictures: {album: mulberry}, phrases: 8, training: {rollout: 16, rate: 0.003}}
budget: {steps: 20000}
loop: {worlds: 16, checkpoint_seconds: 120}

conditions:
  sceneit: {policy: {pictures: {source: imagined, tuned: true}}}
  text: {policy: {pictures: {source: none}}}
  random-pictures: {policy: {pictures: {source: retrieved, shuffled: true}}}

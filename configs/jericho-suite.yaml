about: >-
  The explorer learns each of SHA-KG's 20 games from nothing, with one set of settings. The report sets its scores
  beside the published ones. For your own games, give names or paths: 'world.game=[zork1, my/story.z5]'.

study: {kind: text-games}
world:
  kind: jericho-games
  game: [acorncourt, balances, detective, dragon, enchanter, inhumane, jewel, library, ludicorp, pentari,
         reverb, sorcerer, spellbrkr, spirit, temple, tryst205, zenon, zork1, zork3, ztuu]
  valid_steps: 100
  patience: 50
policy: {kind: explorer}
budget: {steps: 500000, test: 10}

conditions:
  agent:

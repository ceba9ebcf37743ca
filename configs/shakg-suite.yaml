about: >-
  SHA-KG, primed by a memory that starts empty, learns each of the paper's 20 games in a short run. The report sets
  its scores beside the published ones, which took 3 to 32 million commands a game.

study: {kind: text-games}
world:
  kind: jericho-games
  game: [acorncourt, balances, detective, dragon, enchanter, inhumane, jewel, library, ludicorp, pentari,
         reverb, sorcerer, spellbrkr, spirit, temple, tryst205, zenon, zork1, zork3, ztuu]
  valid_steps: 100
  patience: 50
policy: {kind: shakg, device: auto}
loop: {worlds: 32}
budget: {steps: 50000, test: 10}

conditions:
  primed:

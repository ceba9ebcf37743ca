about: >-
  Instance-based choice between a sure 3 and a gamble that pays 4 four times in five.
  Blending gives the rare loss little weight, so the model comes to prefer the gamble.
study:
  kind: participants
  participants: 500
  measures:
    risky: {label: Share of risky choices, share: response, among: risky, by: block}

world:
  kind: task
  blocks: 10
  repeats: 10
  draw:
    gamble: {4: 0.8, 0: 0.2}
  payoff: {safe: 3, risky: $gamble}
  screens: [{until: response}]

policy: {kind: instances, default_utility: 4.8, noise: 0.25, decay: 0.5}

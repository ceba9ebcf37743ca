about: >-
  The ablations of SHA-KG's paper, in short runs and without priors. The first three change the attention, and the
  last three the division of the graph into sub-graphs.

study: {kind: text-games}
world: {kind: jericho-games, game: detective, valid_steps: 100, patience: 50}
policy: {kind: shakg, priors: none, device: auto}
loop: {worlds: 32}
budget: {steps: 100000}

conditions:
  plain:
  no-grouped-attention:
    policy: {attention: ungrouped}
  no-high-level:
    policy: {attention: no-high}
  no-low-level:
    policy: {attention: no-low}
  no-relational-awareness:
    policy: {graphs: no-relational}
  no-temporal-awareness:
    policy: {graphs: no-temporal}
  no-history:
    policy: {graphs: no-history}

about: >-
  The priming paper's second study: train on 5% of the expert's decisions, with features redrawn at random. Either the
  training data or the test data are mutated.

seeds: 5
study: {kind: noise, decisions: 1500, folds: 20, rates: [0.1, 0.2, 0.3, 0.4, 0.5], reported: 0.2}
world: {kind: minecraft-maze, sections: 20, width: 5}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}

conditions:
  priming:
    policy: {relation: subgoal_counts, rehearsals: 0}
    memory: {rule: counts, pairs: false, al: 30}  # the best of nine values from 0.1 to 1,000
  agent:
  tree:
    policy: {kind: tree}

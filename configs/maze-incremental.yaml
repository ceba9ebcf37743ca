about: >-
  The priming paper's first study: accuracy on the expert's decisions as the training data grow. `agent` rehearses its
  lessons after each increment, while `priming` and the Hoeffding tree see each lesson once.

seeds: 5
study: {kind: incremental, decisions: 1500, folds: 10, increments: 10}
world: {kind: minecraft-maze, sections: 20, width: 5}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}

conditions:
  priming:
    policy: {relation: subgoal_counts, rehearsals: 0}
    memory: {rule: counts, pairs: false, al: 30}  # the best of nine values from 0.1 to 1,000
  agent:
  hoeffding:
    policy: {kind: hoeffding}

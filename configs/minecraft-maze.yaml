about: >-
  Learn from the expert on 30 courses, then play 200 new ones alone. `priming` is the rule of Roberts and Hiatt;
  `agent` is the same memory, learning from its errors with pairs of cues and rehearsal; `blank` is the agent with an
  empty memory; `tree` is a decision tree. All the learners get the same lessons.

seeds: 3
world: {kind: minecraft-maze, sections: 20, width: 5}
budget: {train: 30, test: 200}
policy: {kind: primed, rehearsals: 4000}
memory: {rule: error, pairs: true}

conditions:
  priming:
    policy: {relation: subgoal_counts, rehearsals: 0}
    memory: {rule: counts, pairs: false, al: 30}  # the best of nine values from 0.1 to 1,000
  agent:
  blank:
    budget: {train: 0}
    memory: {load: null}
  tree:
    policy: {kind: tree}
  expert:
    policy: {kind: expert}
    budget: {train: 0}

about: >-
  An ACT-R model runs the maze. It watches the expert on 30 courses, then plays 200 new ones by retrieving a past
  choice at each step. The blocks in view spread activation to the choices through the learned associative memory.

seeds: 3
world: {kind: minecraft-maze, sections: 20, width: 5}
budget: {train: 30, test: 200}
memory: {rule: error, pairs: true}

policy:
  kind: rules
  associations: {relation: subgoal, taught: choice, rehearsals: 4000}
  parameters:
    percept-activation: 24    # 1 for each block in view
    rt: -1000                 # some choice always comes to mind
    le: 0                     # and takes lf seconds to do so
    lf: 0.05
    declarative-num-finsts: 5
  goal: {step: recall}
  rules:
    recall:
      if:
        goal: {step: recall}
      then:
        goal: {step: act}
        retrieve: {choice: not nil, recently-retrieved: reset}
    act:
      if:
        goal: {step: act}
        retrieval: {choice: $subgoal}
      then:
        goal: {step: check}
        do: $subgoal
    go-on:
      if:
        goal: {step: check}
        manual: [free, not failed]
      then:
        goal: {step: recall}
    think-again:    # that subgoal is not possible here
      if:
        goal: {step: check}
        manual: failed
      then:
        goal: {step: act}
        retrieve: {choice: not nil, recently-retrieved: no}

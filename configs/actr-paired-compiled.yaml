about: >-
  The paired-associate task, done by following instructions held in memory. Production compilation turns them into
  rules; add policy.parameters.epl=no to see the model without it. Human data from Anderson (1981).
study:
  kind: participants
  participants: 200
  measures:
    latency:
      label: Seconds to a correct answer
      mean: rt
      by: block
      where: {correct: 1}
      empty: 0    # nobody is right in the first pass
      human: [0, 2.158, 1.967, 1.762, 1.68, 1.552, 1.467, 1.402]
    accuracy:
      label: Share correct
      mean: correct
      by: block
      human: [0, 0.526, 0.667, 0.798, 0.887, 0.924, 0.958, 0.954]

world:
  kind: task
  trials:
    columns: [word, digit]
    rows: [[acorn, 0], [barge, 1], [cloud, 2], [drum, 3], [elbow, 4], [fern, 5], [glove, 6], [harp, 7], [inch, 8],
           [jewel, 9], [kite, 0], [lemon, 1], [moth, 2], [nest, 3], [oven, 4], [pearl, 5], [quilt, 6], [rope, 7],
           [sled, 8], [torch, 9]]
  blocks: 8
  shuffle: yes
  answer: $digit
  screens:
    - {show: {word: $word}, duration: 5}
    - {show: {digit: $digit}, duration: 5}

policy:
  kind: rules
  parameters: {bll: 0.5, rt: -2, lf: 0.4, ans: 0.5, press-time: 0.31, epl: yes, ul: yes, iu: 5, egs: 0.1}
  facts:
    instructions:
      base: 1
      columns: [instruction, do, next]
      rows:
        - [see-word, read, probe]
        - [probe, recall, respond]
        - [respond, type, see-digit]
        - [see-digit, read, study]
        - [study, memorise, see-word]
  goal: {step: see-word, state: ready, answer: nil}
  rules:
    fetch:
      if:
        goal: {step: $step, state: ready}
      then:
        goal: {state: following}
        retrieve: {instruction: $step}
    fetch-again:
      if:
        goal: {state: following}
        retrieval: failed
      then:
        goal: {state: ready}
    read:
      if:
        goal: {state: following}
        retrieval: {do: read, next: $next}
        screen: new
      then:
        goal: {step: $next, state: ready}
        look: all
    recall:
      if:
        goal: {state: following}
        retrieval: {do: recall, next: $next}
        visual: {word: $word}
      then:
        goal: {step: $next, state: recalling}
        imagine: {word: $word}
        retrieve: {word: $word}
    recalled:
      if:
        goal: {state: recalling}
        retrieval: {digit: $digit}
      then:
        goal: {state: ready, answer: $digit}
    forgotten:
      if:
        goal: {state: recalling}
        retrieval: failed
      then:
        goal: {state: ready, answer: nil}
    type:
      reward: 20
      if:
        goal: {state: following, answer: $digit}
        retrieval: {do: type, next: $next}
      then:
        goal: {step: $next, state: ready}
        press: $digit
    pass:
      if:
        goal: {state: following, answer: nil}
        retrieval: {do: type, next: $next}
      then:
        goal: {step: $next, state: ready}
    memorise:
      reward: 20
      if:
        goal: {state: following}
        retrieval: {do: memorise, next: $next}
        visual: {digit: $digit}
        imaginal: {}
      then:
        goal: {step: $next, state: ready}
        imaginal: {digit: $digit}
        clear: imaginal

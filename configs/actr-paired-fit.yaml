about: >-
  actr-paired with rehearsal, and its threshold, latency factor and noise fitted. After studying a pair, the model
  tries once to retrieve it. Human data from Anderson (1981), as the ACT-R tutorial gives them.
study:
  kind: fit
  free: {rt: [-2, -0.8], lf: [0.3, 1], ans: [0.2, 0.7]}
  sample: 200
  evaluations: 50
  participants: 1000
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
      weight: 4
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
  parameters: {bll: 0.5, rt: -2, lf: 0.4, ans: 0.5, press-time: 0.31}
  rules:
    read:
      if:
        screen: new
      then:
        look: all
    recall:
      if:
        visual: {word: $word}
      then:
        imagine: {word: $word}
        retrieve: {word: $word}
    answer:
      if:
        retrieval: {digit: $digit}
        imaginal: {}
      then:
        keep: imaginal
        press: $digit
    study:
      if:
        visual: {digit: $digit}
        imaginal: {word: $word}
      then:
        imaginal: {digit: $digit}
        clear: imaginal    # which stores the pair, or strengthens it
        retrieve: {word: $word}
    rehearse:
      if:
        retrieval: {}
        imaginal: [empty, free]
      then:
        clear: retrieval    # one more reference

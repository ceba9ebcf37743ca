about: >-
  Alphabet arithmetic, in which counting gives way to recall with practice. The model judges sums such as a + 2 = c.
  Human data from the control group of Zbrodoff (1995), as the ACT-R tutorial gives them.
study:
  kind: participants
  participants: 200
  measures:
    time:
      label: Seconds to a correct answer
      mean: rt
      by: [block, addend]
      where: {correct: 1}
      human: [[1.84, 2.46, 2.82], [1.21, 1.45, 1.42], [1.14, 1.21, 1.17]]

world:
  kind: task
  trials:
    columns: [letter, addend, claim, answer]
    rows: [[a, 2, c, k], [d, 2, f, k], [b, 3, e, k], [e, 3, h, k], [c, 4, g, k], [f, 4, j, k],
           [a, 2, d, d], [d, 2, g, d], [b, 3, f, d], [e, 3, i, d], [c, 4, h, d], [f, 4, k, d]]
  blocks: 3
  repeats: 16
  shuffle: yes
  screens: [{show: {letter: $letter, addend: $addend, claim: $claim}}]

policy:
  kind: rules
  parameters: {bll: 0.5, rt: 1.0, lf: 0.4, ans: 0.5, press-time: 0.26, speech-time: 0.25}
  facts:
    alphabet:
      base: 10
      columns: [before, after]
      rows: [[a, b], [b, c], [c, d], [d, e], [e, f], [f, g], [g, h], [h, i], [i, j], [j, k], [k, l]]
  goal: {step: read, claim: nil, count: nil}
  rules:
    find-letter:
      duration: 0.1
      if:
        goal: {step: read}
        screen: new
      then:
        look: letter
    read-letter:
      if:
        visual: {letter: $letter}
      then:
        imagine: {letter: $letter}
        look: addend
    read-addend:
      if:
        visual: {addend: $addend}
        imaginal: {}
      then:
        imaginal: {addend: $addend}
        look: claim
    recall:
      if:
        goal: {step: read}
        visual: {claim: $claim}
        imaginal: {letter: $letter, addend: $addend}
      then:
        keep: imaginal
        goal: {step: recall, claim: $claim}
        retrieve: {letter: $letter, addend: $addend}
    recalled-true:    # both buffers hold the fact as they empty, so it gains two references
      if:
        goal: {step: recall, claim: $sum}
        retrieval: {sum: $sum}
        imaginal: {}
      then:
        imaginal: {sum: $sum}
        clear: imaginal
        goal: {step: read}
        press: k
    recalled-false:
      if:
        goal: {step: recall, claim: not $sum}
        retrieval: {sum: $sum}
        imaginal: {}
      then:
        imaginal: {sum: $sum}
        clear: imaginal
        goal: {step: read}
        press: d
    start-counting:
      if:
        goal: {step: recall}
        retrieval: failed
        imaginal: {letter: $letter}
      then:
        goal: {step: next-letter, count: 0}
        imaginal: {sum: $letter}
        subvocalize: $letter
        retrieve: {before: $letter}
    next-letter:
      if:
        goal: {step: next-letter}
        retrieval: {after: $letter}
        imaginal: {}
      then:
        goal: {step: next-number}
        imaginal: {sum: $letter}
        subvocalize: $letter
    next-number:
      if:
        goal: {step: next-number, count: $count}
        imaginal: {sum: $letter}
      then:
        keep: imaginal
        goal: {step: compare, count: $count + 1}
        subvocalize: $count + 1
    count-on:
      if:
        goal: {step: compare, count: $count}
        imaginal: {addend: above $count, sum: $letter}
      then:
        keep: imaginal
        goal: {step: next-letter}
        retrieve: {before: $letter}
    counted-true:
      if:
        goal: {step: compare, count: $addend, claim: $sum}
        imaginal: {addend: $addend, sum: $sum}
        vocal: free
      then:
        goal: {step: read}
        press: k
    counted-false:
      if:
        goal: {step: compare, count: $addend, claim: not $sum}
        imaginal: {addend: $addend, sum: $sum}
        vocal: free
      then:
        goal: {step: read}
        press: d

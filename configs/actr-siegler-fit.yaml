about: >-
  actr-siegler with ratio similarity and guessing, and three parameters fitted. A child who recalls nothing either
  gives up or says the number after the second addend. Human data from Siegler and Shrager (1984), as the ACT-R
  tutorial gives them.
study:
  kind: fit
  free: {rt: [-1, 0.5], ans: [0.1, 1], mp: [1, 10]}
  sample: 1500
  evaluations: 50
  participants: 10000
  measures:
    answers:
      label: Share of answers
      share: response
      among: [0, 1, 2, 3, 4, 5, 6, 7, 8, other]
      by: problem
      human:
        1+1: [0, 0.05, 0.86, 0, 0.02, 0, 0.02, 0, 0, 0.06]
        1+2: [0, 0.04, 0.07, 0.75, 0.04, 0, 0.02, 0, 0, 0.09]
        1+3: [0, 0.02, 0, 0.10, 0.75, 0.05, 0.01, 0.03, 0, 0.06]
        2+2: [0.02, 0, 0.04, 0.05, 0.80, 0.04, 0, 0.05, 0, 0]
        2+3: [0, 0, 0.07, 0.09, 0.25, 0.45, 0.08, 0.01, 0.01, 0.06]
        3+3: [0.04, 0, 0, 0.05, 0.21, 0.09, 0.48, 0, 0.02, 0.11]

world:
  kind: task
  trials:
    columns: [problem, a, b, answer]
    rows: [[1+1, 1, 1, 2], [1+2, 1, 2, 3], [1+3, 1, 3, 4], [2+2, 2, 2, 4], [2+3, 2, 3, 5], [3+3, 3, 3, 6]]
  fresh: yes
  screens: [{show: {a: $a, b: $b}}]

policy:
  kind: rules
  parameters: {rt: -0.45, ans: 0.5, mp: 5, er: yes}
  similarities:
    numbers: -abs($x - $y) / max($x, $y)
  facts:
    small-sums:    # met more often
      base: 0.65
      columns: [a, b, sum]
      rows: [[0, 0, 0], [0, 1, 1], [0, 2, 2], [0, 3, 3], [0, 4, 4], [1, 0, 1], [1, 1, 2], [1, 2, 3], [1, 3, 4],
             [2, 0, 2], [2, 1, 3], [2, 2, 4], [3, 0, 3], [3, 1, 4], [4, 0, 4]]
    large-sums:
      columns: [a, b, sum]
      rows: [[0, 5, 5], [1, 4, 5], [1, 5, 6], [2, 3, 5], [2, 4, 6], [2, 5, 7], [3, 2, 5], [3, 3, 6], [3, 4, 7],
             [3, 5, 8], [4, 1, 5], [4, 2, 6], [4, 3, 7], [4, 4, 8], [4, 5, 9], [5, 0, 5], [5, 1, 6], [5, 2, 7],
             [5, 3, 8], [5, 4, 9]]
  rules:
    read:
      if:
        screen: new
      then:
        look: all
    recall:
      if:
        visual: {a: $a, b: $b}
        retrieval: [empty, free, not failed]
      then:
        keep: visual
        retrieve: {a: $a, b: $b}
    answer:
      if:
        visual: {}
        retrieval: {sum: $sum}
      then:
        say: $sum
    give-up:
      if:
        visual: {}
        retrieval: failed
      then:
        say: unsure
    count-on:
      if:
        visual: {b: $b}
        retrieval: failed
      then:
        say: $b + 1

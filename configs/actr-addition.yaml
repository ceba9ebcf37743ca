about: Add five and two by counting up, one step of the sum for each step of a counter.
study:
  kind: participants
  participants: 1
  measures:
    seconds: {mean: rt}

world:
  kind: task
  trials: [{a: five, b: two, answer: seven}]
  screens: [{goal: {a: $a, b: $b}, until: finish}]

policy:
  kind: rules
  parameters: {lf: 0.05}
  facts:
    numbers:
      columns: [number, next]
      rows: [[zero, one], [one, two], [two, three], [three, four], [four, five], [five, six],
             [six, seven], [seven, eight], [eight, nine], [nine, ten], [ten, nil]]
  rules:
    initialize-addition:
      if:
        goal: {a: $a, sum: nil}
      then:
        goal: {sum: $a, count: zero, next: sum}
        retrieve: {number: $a}
    increment-sum:
      if:
        goal: {next: sum, sum: $sum, count: $count, b: not $count}
        retrieval: {number: $sum, next: $larger}
      then:
        goal: {sum: $larger, next: count}
        retrieve: {number: $count}
    increment-count:
      if:
        goal: {next: count, sum: $sum, count: $count}
        retrieval: {number: $count, next: $larger}
      then:
        goal: {count: $larger, next: sum}
        retrieve: {number: $sum}
    terminate-addition:
      if:
        goal: {sum: $sum, count: $count, b: $count}
        retrieval: {number: $sum}
      then:
        goal: {count: nil}
        output: $sum
        finish: yes

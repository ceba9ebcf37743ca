about: Count from two to four by recalling what follows each number. The first model of the ACT-R tutorial.
study:
  kind: participants
  participants: 1
  measures:
    seconds: {mean: rt}

world:
  kind: task
  trials: [{start: two, end: four}]
  screens: [{goal: {start: $start, end: $end}, until: finish}]

policy:
  kind: rules
  parameters: {lf: 0.05}
  facts:
    numbers:
      columns: [number, next]
      rows: [[one, two], [two, three], [three, four], [four, five], [five, six]]
  rules:
    start:
      if:
        goal: {start: $start, current: nil}
      then:
        goal: {current: $start}
        retrieve: {number: $start}
    increment:
      if:
        goal: {current: $number, end: not $number}
        retrieval: {number: $number, next: $next}
      then:
        output: $number
        goal: {current: $next}
        retrieve: {number: $next}
    stop:
      if:
        goal: {current: $number, end: $number}
        retrieval: {number: $number}
      then:
        output: $number
        clear: goal
        finish: yes

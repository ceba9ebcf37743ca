about: >-
  The sticks task with the strategy retrieved from memory, and three parameters fitted. A strategy is more active the
  more it has been used and has worked, and the better it suits the look of the problem. Human data from Lovett and
  Anderson (1996), as the ACT-R tutorial gives them.
study:
  kind: fit
  free: {ans: [0.05, 1], mp: [0.5, 10], bias: [-0.1, 0.1]}
  sample: 400
  evaluations: 50
  participants: 2000
  measures:
    percent:
      label: Percent who start by overshooting
      mean: overshoot
      scale: 100
      by: trial
      human: [20, 67, 20, 47, 87, 20, 80, 93, 83, 13, 29, 27, 80, 73, 53]

world:
  kind: sticks
  problems:
    columns: [a, b, c, target]
    rows: [[15, 250, 55, 125], [10, 155, 22, 101], [14, 200, 37, 112], [22, 200, 32, 114], [10, 243, 37, 159],
           [22, 175, 40, 73], [15, 250, 49, 137], [10, 179, 32, 105], [20, 213, 42, 104], [14, 237, 51, 116],
           [12, 149, 30, 72], [14, 237, 51, 121], [22, 200, 32, 114], [14, 200, 37, 112], [15, 250, 55, 125]]

policy:
  kind: rules
  # A strategy always comes to mind, in lf seconds. A press stands for moving the mouse and clicking.
  parameters: {bll: 0.5, rt: -100, le: 0, lf: 0.1, ans: 0.2, mp: 2, press-time: 1.1}
  constants: {bias: 0}    # towards overshooting
  similarities: {numbers: -abs($x - $y)}
  facts:
    strategies:
      references: 4    # both have been used a few times before
      created: -600
      columns: [strategy, stick, suits, instead-of]
      rows: [[over, b, 1, under], [under, c, 0, over]]
  goal: {strategy: nil, failed: nil}
  rules:
    read:
      if:
        screen: new
      then:
        look: all
    consider:    # near 1 when b comes much nearer to the target than c does
      if:
        goal: {strategy: nil, failed: nil}
        visual: {current: 0, b: $b, c: $c, target: $target}
      then:
        retrieve: {suits: ($target - $c) / ($b - $c) + $bias}
    switch:
      if:
        goal: {strategy: nil, failed: $failed}
        visual: {current: 0}
      then:
        retrieve: {instead-of: exactly $failed}
    begin:
      if:
        goal: {strategy: nil}
        retrieval: {strategy: $strategy, stick: $stick}
      then:
        goal: {strategy: $strategy}
        press: $stick
    use-c:
      if:
        goal: {strategy: not nil}
        visual: {current: $current, c: $c, target: $target}
        test: $c <= abs($target - $current)
      then:
        press: c
    use-a:
      if:
        goal: {strategy: not nil}
        visual: {current: $current, a: $a, c: $c, target: $target}
        test: [$a <= abs($target - $current), $c > abs($target - $current)]
      then:
        press: a
    start-again:
      if:
        goal: {strategy: $strategy}
        visual: {current: [$current, not $target], a: $a, target: $target}
        test: $a > abs($target - $current)
      then:
        goal: {strategy: nil, failed: $strategy}
        press: reset
    done:
      if:
        goal: {strategy: $strategy}
        visual: {current: $target, target: $target}
      then:
        goal: {strategy: worked}
        retrieve: {strategy: exactly $strategy}
    remember:    # the strategy that worked gains a reference
      if:
        goal: {strategy: worked}
        retrieval: {}
      then:
        goal: {strategy: nil, failed: nil}

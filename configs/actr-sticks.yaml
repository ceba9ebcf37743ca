about: >-
  Build a stick of a given length, by overshooting or by undershooting. The choice follows both the look of the
  problem and past success. Human data from Lovett and Anderson (1996), as the ACT-R tutorial gives them.
study:
  kind: participants
  participants: 1000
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
  parameters: {ul: yes, egs: 3, press-time: 1.1}    # a press stands for moving the mouse and clicking
  constants: {margin: 25, plain: 10, fitting: 13, solved: 20}
  goal: {strategy: nil, failed: nil}
  rules:
    read:
      if:
        screen: new
      then:
        look: all
    decide-over:    # b comes clearly nearer to the target than c does
      utility: $fitting
      if:
        goal: {strategy: nil, failed: nil}
        visual: {current: 0, b: $b, c: $c, target: $target}
        test: $b - $target < $target - $c - $margin
      then: &overshoot
        goal: {strategy: over}
        press: b
    decide-under:
      utility: $fitting
      if:
        goal: {strategy: nil, failed: nil}
        visual: {current: 0, b: $b, c: $c, target: $target}
        test: $target - $c < $b - $target - $margin
      then: &undershoot
        goal: {strategy: under}
        press: c
    force-over:
      utility: $plain
      if:
        goal: {strategy: nil, failed: nil}
        visual: {current: 0}
      then: *overshoot
    force-under:
      utility: $plain
      if:
        goal: {strategy: nil, failed: nil}
        visual: {current: 0}
      then: *undershoot
    switch-to-over:    # after a failure there is no choice to make, so the four rules above earn nothing from it
      if:
        goal: {strategy: nil, failed: under}
        visual: {current: 0}
      then: *overshoot
    switch-to-under:
      if:
        goal: {strategy: nil, failed: over}
        visual: {current: 0}
      then: *undershoot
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
      reward: 0
      if:
        goal: {strategy: $strategy}
        visual: {current: [$current, not $target], a: $a, target: $target}
        test: $a > abs($target - $current)
      then:
        goal: {strategy: nil, failed: $strategy}
        press: reset
    done:
      reward: $solved
      if:
        goal: {}
        visual: {current: $target, target: $target}
      then:
        goal: {strategy: nil, failed: nil}

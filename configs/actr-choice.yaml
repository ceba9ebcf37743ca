about: >-
  Guess a coin that comes up heads nine times in ten. Utility learning gives probability matching. Human data from
  Friedman et al. (1964), as the ACT-R tutorial gives them.
study:
  kind: participants
  participants: 4000
  measures:
    heads:
      label: Share of guesses that are heads
      share: response
      among: heads
      by: block
      human: [0.664, 0.778, 0.804, 0.818]

world:
  kind: task
  blocks: 4
  repeats: 12
  draw:
    coin: {heads: 0.9, tails: 0.1}
  answer: $coin
  screens:
    - {show: {prompt: choose}}
    - {show: {coin: $coin}, duration: 1}

policy:
  kind: rules
  parameters: {ul: yes, egs: 0.4, time-cost: 0}
  goal: {guess: nil}
  rules:
    read:
      if:
        screen: new
      then:
        look: all
    guess-heads:
      if:
        goal: {}
        visual: {prompt: choose}
      then:
        goal: {guess: heads}
        press: heads
    guess-tails:
      if:
        goal: {}
        visual: {prompt: choose}
      then:
        goal: {guess: tails}
        press: tails
    right:
      reward: 1
      if:
        goal: {guess: $side}
        visual: {coin: $side}
      then:
        goal: {guess: nil}
    wrong:
      reward: 0
      if:
        goal: {guess: $side}
        visual: {coin: [not nil, not $side]}
      then:
        goal: {guess: nil}

about: >-
  The Brown-Peterson task: see three letters, be kept from rehearsing them, and recall them after a delay. The model's
  trace decays meanwhile. people.csv is invented.

world:
  kind: task
  trials: [{letters: CHJ}, {letters: MXP}]
  factors: {delay: [3, 9, 18]}
  repeats: 2
  shuffle: yes
  fresh: yes
  answer: $letters
  screens:
    - {show: {letters: $letters}, duration: 1}
    - {duration: $delay}
    - {show: {prompt: recall}, duration: 10, until: response}

policy:
  kind: rules
  parameters: {bll: 0.5, ans: 0.3}
  rules:
    attend:
      if: {screen: new}
      then: {look: all}
    encode:
      if: {visual: {letters: $letters}}
      then: {imagine: {letters: $letters}}
    store:
      if: {imaginal: {letters: not nil}}
      then: {clear: imaginal}
    recall:
      if: {visual: {prompt: recall}}
      then: {retrieve: {letters: not nil}}
    answer:
      if: {retrieval: {letters: $letters}}
      then: {say: $letters}
    give-up:
      if: {retrieval: failed}
      then: {say: pass, clear: retrieval}

study:
  kind: fit
  data:
    file: people.csv
    columns: {participant: Subject, delay: Delay (s), rt: RT (ms), correct: Recalled}
    scale: {rt: 0.001}
  free: {rt: [-2, 0], lf: [0.1, 1.5]}
  sample: 50
  evaluations: 30
  participants: 500
  measures:
    recall: {mean: correct, by: delay, label: Share recalled}
    time: {mean: rt, by: delay, where: {correct: 1, rt: below 6}, label: Seconds to a correct answer}

about: >-
  actr-fan with its latency factor, latency exponent and key press time fitted. Human data from Anderson (1974), as
  the ACT-R tutorial gives them.
study:
  kind: fit
  free: {lf: [0.1, 1.5], le: [0.5, 6], press-time: [0.1, 0.7]}
  sample: 1    # the model has no noise
  evaluations: 150
  participants: 1
  measures:
    time:
      label: Seconds to answer
      mean: rt
      by: [probe, place-fan, person-fan]
      where: {correct: 1}
      human:
        target: [[1.11, 1.17, 1.22], [1.17, 1.20, 1.22], [1.15, 1.23, 1.36]]
        foil: [[1.20, 1.22, 1.26], [1.25, 1.36, 1.29], [1.26, 1.47, 1.47]]

world:
  kind: task
  trials:
    columns: [person, place, probe, place-fan, person-fan, answer]
    rows:
      - [lawyer, store, target, 1, 1, k]
      - [captain, cave, target, 1, 2, k]
      - [hippie, church, target, 1, 3, k]
      - [debutante, bank, target, 2, 1, k]
      - [earl, castle, target, 2, 2, k]
      - [hippie, bank, target, 2, 3, k]
      - [fireman, park, target, 3, 1, k]
      - [captain, park, target, 3, 2, k]
      - [hippie, park, target, 3, 3, k]
      - [fireman, store, foil, 1, 1, d]
      - [captain, store, foil, 1, 2, d]
      - [giant, store, foil, 1, 3, d]
      - [fireman, bank, foil, 2, 1, d]
      - [captain, bank, foil, 2, 2, d]
      - [giant, bank, foil, 2, 3, d]
      - [lawyer, park, foil, 3, 1, d]
      - [earl, park, foil, 3, 2, d]
      - [giant, park, foil, 3, 3, d]
  factors: {cue: [person, place]}    # each probe is run once with each as the retrieval cue
  fresh: yes
  screens: [{show: {person: $person, place: $place}, goal: {cue: $cue, step: read}}]

policy:
  kind: rules
  parameters: {lf: 0.63, mas: 1.6}
  facts:
    studied:
      columns: [person, place]
      rows: [[hippie, park], [hippie, church], [hippie, bank], [captain, park], [captain, cave], [debutante, bank],
             [fireman, park], [giant, beach], [giant, castle], [giant, dungeon], [earl, castle], [earl, forest],
             [lawyer, store]]
  rules:
    find-person:
      duration: 0.15    # finding the word on the screen
      if:
        goal: {step: read}
        screen: new
      then:
        look: person
    find-place:
      if:
        visual: {person: $person}
      then:
        imagine: {person: $person}
        look: place
    note-place:
      if:
        goal: {step: read}
        visual: {place: $place}
        imaginal: {}
      then:
        imaginal: {place: $place}
        goal: {step: recall}
    recall-by-person:    # the person and the place in the imaginal buffer both spread activation
      if:
        goal: {step: recall, cue: person}
        imaginal: {person: $person}
      then:
        keep: imaginal
        goal: {step: judge}
        retrieve: {person: $person}
    recall-by-place:
      if:
        goal: {step: recall, cue: place}
        imaginal: {place: $place}
      then:
        keep: imaginal
        goal: {step: judge}
        retrieve: {place: $place}
    yes:
      if:
        imaginal: {person: $person, place: $place}
        retrieval: {person: $person, place: $place}
      then:
        press: k
    other-person:
      if:
        imaginal: {person: $person}
        retrieval: {person: not $person}
      then:
        press: d
    other-place:
      if:
        imaginal: {place: $place}
        retrieval: {place: not $place}
      then:
        press: d
    nothing-recalled:
      if:
        imaginal: {}
        retrieval: failed
      then:
        press: d

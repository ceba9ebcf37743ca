about: >-
  Follow category links in memory to decide whether a canary is a bird, an animal or a fish.
study:
  kind: participants
  participants: 1
  measures:
    accuracy: {mean: correct}
    time: {mean: rt, by: category, label: Seconds to answer}

world:
  kind: task
  trials:
    columns: [object, category, answer]
    rows: [[canary, bird, yes], [canary, animal, yes], [canary, fish, no]]
  fresh: yes
  screens: [{goal: {object: $object, category: $category}, until: finish}]

policy:
  kind: rules
  parameters: {lf: 0.05}
  facts:
    links:
      columns: [member, kind]
      rows: [[shark, fish], [salmon, fish], [fish, animal], [canary, bird], [ostrich, bird], [bird, animal]]
  rules:
    initial-retrieve:
      if:
        goal: {object: $object, judgement: nil}
      then:
        goal: {judgement: pending}
        retrieve: {member: $object}
    direct-verify:
      if:
        goal: {category: $category, judgement: pending}
        retrieval: {kind: $category}
      then:
        goal: {judgement: yes}
        output: yes
        finish: yes
    chain-category:
      if:
        goal: {category: not $kind, judgement: pending}
        retrieval: {kind: $kind}
      then:
        goal: {object: $kind}
        retrieve: {member: $kind}
    fail:
      if:
        goal: {judgement: pending}
        retrieval: failed
      then:
        goal: {judgement: no}
        output: no
        finish: yes

about: Recall (123)(456)(789) in order. Partial matching confuses nearby positions, and marks stop repeats.
study:
  kind: participants
  participants: 4000
  measures:
    perfect: {mean: correct, label: Share of perfect recalls}
    length: {mean: length, label: Items recalled}
    position:
      label: Share correct
      mean: [correct_1, correct_2, correct_3, correct_4, correct_5, correct_6, correct_7, correct_8, correct_9]

world:
  kind: task
  answer: [1, 2, 3, 4, 5, 6, 7, 8, 9]

policy:
  kind: rules
  parameters: {rt: -0.5, ans: 0.15, mp: 1, declarative-num-finsts: 15, declarative-finst-span: 20}
  similarities:
    pairs: [[1, 2, -0.5], [2, 3, -0.5]]
  facts:
    groups:
      columns: [group, place]
      rows: [[low, 1], [middle, 2], [high, 3]]
    items:
      columns: [item, in, position]
      rows: [[1, low, 1], [2, low, 2], [3, low, 3],
             [4, middle, 1], [5, middle, 2], [6, middle, 3],
             [7, high, 1], [8, high, 2], [9, high, 3]]
  goal: {at-group: 0, at-item: nil, within: nil}
  rules:
    first-group:
      if:
        goal: {at-group: 0}
      then:
        goal: {at-group: 1}
        retrieve: {place: 1}
    first-item:
      if:
        goal: {}
        retrieval: {group: $group}
      then:
        goal: {within: $group, at-item: 1}
        retrieve: {in: $group, position: 1, recently-retrieved: no}
    next-item:
      if:
        goal: {within: $group, at-item: [$position, at most 3]}
        retrieval: {item: $item}
      then:
        output: $item
        goal: {at-item: $position + 1}
        retrieve: {in: $group, position: $position + 1, recently-retrieved: no}
    next-group:
      if:
        goal: {at-group: [$place, below 3]}
        retrieval: failed
      then:
        goal: {at-group: $place + 1}
        retrieve: {place: $place + 1}
    lose-the-place:    # a group has no fourth item
      if:
        goal: {at-item: 4}
        retrieval: {item: not nil}
      then:
        finish: yes
    end:
      if:
        goal: {at-group: 3}
        retrieval: failed
      then:
        finish: yes

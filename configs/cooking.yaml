about: >-
  TextWorld's cooking games, with three ingredients in six rooms: 20 to train on, and 20 to be tested on whose foods
  are all new. They are made on first use, in about a minute. `sceneit` needs `cogagent data mulberry`, and trains a
  generator first if none is cached. Its settings are under conditions.sceneit.policy.pictures.

seeds: 5
study: {kind: held-out}
world: {kind: cooking}
policy: {kind: commonsense}
budget: {train: 100}

conditions:
  agent:
  text:
    policy: {kind: sceneit}
  sceneit:
    policy: {kind: sceneit, pictures: {album: mulberry, source: imagined, tuned: true}}
  random:
    policy: {kind: random}
    budget: {train: 0}
